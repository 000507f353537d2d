#include "read/trace_fields.h"

#include "layers/format.h"
#include "read/text.h"

/* The comma in a complex scalar, (re,im), separates nothing. */
void split_fields(char *text, struct fields *fields)
{
    while (text && fields->count < MAX_FIELDS) {
        char *comma = strchr(*text == '(' ? strchrnul(text, ')') : text, ',');
        if (comma) *comma++ = '\0';
        fields->field[fields->count++] = trim(text);
        text = comma;
    }
}

int traced_argument_count(const struct call *call)
{
    return describe(call)->argument_count - (result_operand(call) >= 0);
}

void remove_field(struct fields *fields, int place)
{
    fields->count--;
    memmove(&fields->field[place], &fields->field[place + 1], (fields->count - place) * sizeof(char *));
}

static void insert_gap(struct fields *fields, int place)
{
    memmove(&fields->field[place + 1], &fields->field[place], (fields->count - place) * sizeof(char *));
    fields->field[place] = NULL;
    fields->count++;
}

/* Strided trmv and tpmv end with: x, incx, stride_A, incx, stride_x, batch_count. */
static void reorder_strides(struct fields *fields)
{
    const int x = fields->count - 6;
    fields->field[x + 1] = fields->field[x];
    fields->field[x] = fields->field[x + 2];
    remove_field(fields, x + 2);
}

enum { AFTER_ALPHA = 3 }; /* in a symmetric update */

static bool has_stray_zero(const struct call *call, const struct fields *fields)
{
    const enum routine r = call->routine;
    return call->layout == BATCHED &&
           (r == HER || r == HER2 || r == HPR || r == HPR2 || r == SPR || r == SPR2 || r == SYR2) &&
           fields->count == traced_argument_count(call) && strcmp(fields->field[AFTER_ALPHA], "0") == 0 &&
           starts_with(fields->field[AFTER_ALPHA + 1], "0x");
}

static bool is_left_out(const struct function *function, const struct call *call,
                        const struct argument *argument)
{
    const bool is_of_output = argument->operand == describe(call)->output;
    switch (call->routine) {
    case TRMM: return is_of_output && !function->out_of_place; /* it had no C before ROCm 6.0 */
    case SYR: return argument->kind == ARG_STRIDE;
    case HPR:
    case HPR2: return argument->kind == ARG_STRIDE && is_of_output;
    default: return false;
    }
}

static bool insert_gaps(const struct function *function, const struct call *call, struct fields *fields)
{
    int gaps = 0;
    FOR_EACH_ARGUMENT (argument, call)
        gaps += is_left_out(function, call, argument);
    if (gaps == 0 || fields->count + gaps != traced_argument_count(call)) return false;
    FOR_EACH_ARGUMENT (argument, call)
        if (is_left_out(function, call, argument)) insert_gap(fields, argument_index(call, argument));
    return true;
}

const char *mend_rocblas_fields(const struct function *function, struct fields *fields)
{
    const struct call call = bare_call(function);
    if ((call.routine == TRMV || call.routine == TPMV) && call.layout == STRIDED &&
        fields->count == traced_argument_count(&call) + 1)
        reorder_strides(fields);
    if (has_stray_zero(&call, fields)) {
        remove_field(fields, AFTER_ALPHA);
        insert_gap(fields, fields->count);
        return "a batch of one, where rocBLAS's trace has no batch count";
    }
    const bool lacks_strides = insert_gaps(function, &call, fields) && call.routine != TRMM;
    return lacks_strides ? "tight strides, where rocBLAS's trace has none" : NULL;
}
