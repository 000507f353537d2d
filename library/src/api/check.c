#include "api/check.h"

#include <inttypes.h>
#include <math.h>

#include "api/description.h"
#include "api/error.h"

static shoal_status refuse(shoal_status status, const struct call *call, const struct argument *argument,
                           const char *rule)
{
    return fail(status, "%s: %s is %" PRId64 ", and must %s", function_name(call).text, argument->name,
                get_integer(call, argument), rule);
}

static shoal_status check_option(const struct call *call, const struct argument *argument)
{
    static const struct {
        int64_t first, last;
        const char *rule;
    } valid[] = {
        [ARG_SIDE] = {shoal_side_left, shoal_side_right, "be shoal_side_left or _right"},
        [ARG_FILL] = {shoal_fill_upper, shoal_fill_lower, "be shoal_fill_upper or _lower"},
        [ARG_OPERATION] = {shoal_operation_none, shoal_operation_conjugate_transpose,
                           "be shoal_operation_none, _transpose or _conjugate_transpose"},
        [ARG_DIAGONAL] = {shoal_diagonal_non_unit, shoal_diagonal_unit,
                          "be shoal_diagonal_non_unit or _unit"},
    };
    const int64_t value = get_integer(call, argument);
    if (value >= valid[argument->kind].first && value <= valid[argument->kind].last)
        return shoal_status_success;
    return refuse(shoal_status_invalid_value, call, argument, valid[argument->kind].rule);
}

static shoal_status check_at_least(const struct call *call, const struct argument *argument, int64_t least)
{
    const int64_t value = get_integer(call, argument);
    if (value >= least) return shoal_status_success;
    return fail(shoal_status_invalid_size, "%s: %s is %" PRId64 ", and must be at least %" PRId64,
                function_name(call).text, argument->name, value, least);
}

/* Level 3 accepts 0 for a matrix with no rows, and level 2 does not. */
static int64_t least_leading_dimension(const struct shape shapes[], int operand)
{
    const int64_t rows = shapes[operand].rows.value;
    return rows == 0 && shapes[1].form == VECTOR ? 1 : rows;
}

static shoal_status check_argument(const struct call *call, const struct argument *argument,
                                   const struct shape shapes[])
{
    if (is_option(argument)) return check_option(call, argument);
    if (is_extent(argument) && call->layout == VBATCHED) return shoal_status_success;
    switch (argument->kind) {
    case ARG_SIZE:
    case ARG_BATCH_COUNT: return check_at_least(call, argument, 0);
    case ARG_LEADING:
        return check_at_least(call, argument, least_leading_dimension(shapes, argument->operand));
    case ARG_INCREMENT:
        if (get_integer(call, argument) != 0) return shoal_status_success;
        return refuse(shoal_status_invalid_size, call, argument, "be positive or negative");
    case ARG_BLOCK:
        if (call->block == 32 || call->block == 64 || call->block == 128) return shoal_status_success;
        return refuse(shoal_status_invalid_size, call, argument, "be 32, 64 or 128");
    default: return shoal_status_success;
    }
}

/* Once this has passed, no offset and no count of tiles overflows. Doubles are exact enough to tell. */
static shoal_status check_span(const struct call *call, int index, const struct shape *shape)
{
    const struct operand *operand = &call->operands[index];
    const double rows = (double)shape->rows.value, columns = (double)shape->columns.value;
    const double problems = (double)call->batch_count, limit = 0x1p63 / (double)type_size(call->type);
    const double span = rows + fabs((double)operand->ld.value) * (columns - 1) +
                        fabs((double)operand->stride) * (problems - 1);
    const double written = shape->written ? rows * columns * problems : 0;
    if (rows * columns == 0 || (span < limit && written < limit)) return shoal_status_success;
    return fail(shoal_status_invalid_size, "%s: %s spans more than 2^63 bytes", function_name(call).text,
                operand_argument(call, index, ARG_DATA)->name);
}

/* A signature has its options first and then its sizes, which is the order of the rules too. */
shoal_status check_arguments(const struct call *call)
{
    struct shape shapes[MAX_OPERANDS] = {0};
    for (int operand = 0; operand < operand_count(call); operand++)
        shapes[operand] = operand_shape(call, operand);
    FOR_EACH_ARGUMENT (argument, call)
        TRY(check_argument(call, argument, shapes));
    if (call->layout == VBATCHED || is_empty(call)) return shoal_status_success;

    const int output = describe(call)->output;
    if (call->layout == STRIDED && call->batch_count > 1 && call->operands[output].stride == 0)
        return refuse(shoal_status_invalid_size, call, operand_argument(call, output, ARG_STRIDE),
                      "keep the problems' outputs apart");
    for (int operand = 0; operand < operand_count(call); operand++)
        TRY(check_span(call, operand, &shapes[operand]));
    return shoal_status_success;
}

static bool is_known_to_be(const struct call *call, shoal_pointer_mode mode, const void *scalar, double value)
{
    return mode == shoal_pointer_mode_host && scalar_is(call->type, scalar, value);
}

/* What the host can tell of a call from its sizes and scalars. */
struct needs {
    bool alpha, output;
    bool inputs, perhaps_inputs; /* a device alpha may turn out to be 0 */
};

static struct needs needs_of(const struct call *call, shoal_pointer_mode mode)
{
    const bool no_terms = call->routine == GEMM && call->layout != VBATCHED && call->k.value == 0;
    const bool no_product = no_terms || is_known_to_be(call, mode, call->alpha, 0);
    const bool accumulates = is_rank_one_update(call) || is_known_to_be(call, mode, call->beta, 1);
    const bool alpha_is_unknown = call->alpha && mode == shoal_pointer_mode_device;
    return (struct needs){.alpha = !no_terms,
                          .perhaps_inputs = !no_product,
                          .inputs = !no_product && !alpha_is_unknown,
                          .output = !(no_product && accumulates)};
}

static bool is_required(const struct call *call, const struct argument *argument, struct needs needs)
{
    if (argument->kind == ARG_SCALAR) return needs.alpha || argument->offset != offsetof(struct call, alpha);
    if (argument->kind == ARG_DATA)
        return argument->operand == describe(call)->output ? needs.output : needs.inputs;
    return is_extent(argument) && call->layout == VBATCHED;
}

static shoal_status check_alignment(const struct call *call, int operand, struct needs needs)
{
    const bool indirect = call->layout == BATCHED || call->layout == VBATCHED;
    const size_t alignment = indirect ? sizeof(void *) : type_size(call->type);
    const bool used = operand == describe(call)->output ? needs.output : needs.perhaps_inputs;
    const void *data = call->operands[operand].data;
    if (!used || ((uintptr_t)data & (alignment - 1)) == 0) return shoal_status_success;
    return fail(shoal_status_invalid_pointer, "%s: %s is %p, and must be aligned to %zu bytes",
                function_name(call).text, operand_argument(call, operand, ARG_DATA)->name, data, alignment);
}

static shoal_status check_in_place(const struct call *call)
{
    if (!is_in_place(call)) return shoal_status_success;
    const int input = describe(call)->reused, output = describe(call)->output;
    if (call->operands[input].ld.value == call->operands[output].ld.value) return shoal_status_success;
    return fail(shoal_status_invalid_value,
                "%s: %s is %" PRId64 ", and must equal %s, %" PRId64 ", to work in place",
                function_name(call).text, operand_argument(call, output, ARG_LEADING)->name,
                call->operands[output].ld.value, operand_argument(call, input, ARG_LEADING)->name,
                call->operands[input].ld.value);
}

shoal_status check_call(const struct call *call, shoal_pointer_mode mode)
{
    TRY(check_arguments(call));
    if (is_empty(call)) return shoal_status_success;

    const struct needs needs = needs_of(call, mode);
    FOR_EACH_ARGUMENT (argument, call)
        if (is_required(call, argument, needs) && !get_pointer(call, argument))
            return check_pointer(NULL, function_name(call).text, argument->name);
    TRY(check_in_place(call));
    for (int operand = 0; operand < operand_count(call); operand++)
        TRY(check_alignment(call, operand, needs));

    /* A variable-size call that changes nothing still has its entries checked. */
    const bool has_entries = call->layout == VBATCHED && call->operands[describe(call)->output].data;
    return needs.output || has_entries ? shoal_status_continue : shoal_status_success;
}
