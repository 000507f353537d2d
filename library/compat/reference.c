#include "reference.h"

#include <stdio.h>
#include <string.h>

struct call blas_signature(const struct call *call)
{
    struct call listed = *call;
    if (call->routine == TRMM) listed.routine = TRSM;
    return listed;
}

static struct extent extent_of(const struct call *call, const struct argument *argument)
{
    return (struct extent){get_integer(call, argument), get_pointer(call, argument)};
}

/* Branch-free loops, because a variable-size call has an entry for each of very many problems. */
static bool is_any_below(struct extent values, struct extent bounds, int64_t least, int64_t count)
{
    if (!values.each) return values.value < bounds.value || values.value < least;
    const int32_t *each_bound = bounds.each ? bounds.each : values.each;
    int found = 0;
    for (int64_t i = 0; i < count; i++)
        found |= (values.each[i] < each_bound[i]) | (values.each[i] < (int32_t)least);
    return found;
}

static bool is_any_zero(struct extent values, int64_t count)
{
    if (!values.each) return values.value == 0;
    int found = 0;
    for (int64_t i = 0; i < count; i++)
        found |= values.each[i] == 0;
    return found;
}

static bool is_bad(const struct call *call, const struct argument *argument, int least_ld)
{
    const int64_t count = call->batch_count;
    if (is_option(argument)) return !is_valid_option(call, argument->kind, get_integer(call, argument));
    if (argument->kind == ARG_BATCH_COUNT) return count < 0;
    if (!is_extent(argument) || (call->layout == VBATCHED && count <= 0)) return false;

    const struct extent values = extent_of(call, argument);
    if (argument->kind == ARG_INCREMENT) return !has_quirk(call, ANY_INCREMENT) && is_any_zero(values, count);
    if (argument->kind == ARG_SIZE) return is_any_below(values, (struct extent){0}, 0, count);
    return is_any_below(values, operand_shape(call, argument->operand).rows, least_ld, count);
}

const struct argument *first_bad_argument(const struct call *call, int least_ld)
{
    if (describe(call)->rules == LEVEL_1) return NULL;
    FOR_EACH_ARGUMENT (argument, call)
        if (is_bad(call, argument, least_ld)) return argument;
    return NULL;
}

int parameter_number(const struct call *call, const struct argument *argument)
{
    int place = 0;
    for (int i = argument ? argument_index(call, argument) : -1; i >= 0; i--)
        place += describe(call)->arguments[i]->kind != ARG_STRIDE;
    return place;
}

int blas_first_bad_parameter(const struct call *call, int least_ld)
{
    const struct call listed = blas_signature(call);
    return parameter_number(&listed, first_bad_argument(&listed, least_ld));
}

shoal_status blas_run(shoal_handle handle, const struct call *call)
{
    struct call whole = *call;
    if (call->routine == TRMM) whole.operands[2] = call->operands[1];
    return invoke(handle, &whole);
}

struct call without_pivots(const struct call *call)
{
    static const enum routine routines[ROUTINE_COUNT] = {
        [GETRF] = GETRF_NPVT, [GETRS] = GETRS_NPVT, [GETRI_OUTOFPLACE] = GETRI_NPVT_OUTOFPLACE};
    struct call shorter = *call;
    shorter.routine = routines[call->routine];
    for (int i = PIVOTS_OPERAND; i < MAX_OPERANDS; i++)
        shorter.operands[i] = i + 1 < MAX_OPERANDS ? call->operands[i + 1] : (struct operand){0};
    return shorter;
}

struct blas_name blas_name(const struct call *call)
{
    struct blas_name name;
    const char *ours = descriptions[call->routine][PLAIN].typed_names[call->type];
    snprintf(name.text, sizeof name.text, "%-6.*s", (int)strcspn(ours, "_"), ours);
    for (char *letter = name.text; *letter; letter++)
        if (*letter >= 'a') *letter += 'A' - 'a';
    return name;
}
