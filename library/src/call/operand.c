#include "call/operand.h"

/* The field that gives the dimension in this call. */
static size_t field_of(const struct call *call, struct dimension dimension)
{
    if (dimension.option == NO_FIELD) return dimension.size;
    const int option = *(const int *)((const char *)call + dimension.option);
    return option == shoal_side_left || option == shoal_operation_none ? dimension.size : dimension.other;
}

struct form stored_diagonals(const struct call *call, int operand)
{
    const struct operand_description *description = describe_operand(call, operand);
    const bool is_band = description->storage == BAND;
    if (description->structure == GENERAL || description->structure == VECTOR)
        return (struct form){.below = is_band ? call->kl.value : ALL_DIAGONALS,
                             .above = is_band ? call->ku.value : ALL_DIAGONALS};
    const int64_t width = is_band ? call->k.value : ALL_DIAGONALS;
    return call->uplo == shoal_fill_upper ? (struct form){.above = width} : (struct form){.below = width};
}

/* The arguments may not have been checked yet, and the checks refuse what is this large. */
static struct extent saturated(double estimate, uint64_t exact)
{
    return (struct extent){.value = estimate < 0x1p62 ? (int64_t)exact : INT64_MAX};
}

struct shape operand_shape(const struct call *call, int operand)
{
    const struct operand_description *description = describe_operand(call, operand);
    struct shape shape = {size_at(call, field_of(call, description->rows)),
                          size_at(call, field_of(call, description->columns)), description->structure,
                          description->storage, element_type(call, description->element)};
    if (shape.structure == PARAMETERS) shape.rows.value = description->length;
    if (shape.structure == PIVOTS) {
        if (shape.columns.value < shape.rows.value) shape.rows = shape.columns;
        shape.columns = (struct extent){.value = 1};
    }
    if (shape.storage == BAND) {
        const struct form band = stored_diagonals(call, operand);
        shape.rows =
            saturated((double)band.below + (double)band.above, (uint64_t)band.below + band.above + 1);
    }
    if (shape.storage == PACKED) {
        const uint64_t order = (uint64_t)shape.rows.value;
        shape.rows = saturated((double)order * (double)order, order * (order + 1) / 2);
        shape.columns.value = 1;
    }
    return shape;
}

const struct argument *rows_argument(const struct call *call, int operand)
{
    return argument_at(call, field_of(call, describe_operand(call, operand)->rows));
}

int result_operand(const struct call *call)
{
    const int last = operand_count(call) - 1;
    return describe_operand(call, last)->structure == PER_PROBLEM ? last : -1;
}

bool is_empty_problem(const struct call *call, int64_t problem)
{
    const size_t *fields = describe(call)->empty_if_zero;
    if (has_quirk(call, EMPTY_UNLESS_FORWARD) && entry_of(call->operands[0].ld, problem) <= 0) return true;
    return entry_of(size_at(call, fields[0]), problem) <= 0 ||
           entry_of(size_at(call, fields[1]), problem) <= 0;
}

bool is_empty(const struct call *call)
{
    const size_t *fields = describe(call)->empty_if_zero;
    if (call->batch_count <= 0 || call->layout == VBATCHED) return call->batch_count <= 0;
    if (has_quirk(call, EMPTY_UNLESS_FORWARD) && call->operands[0].ld.value <= 0) return true;
    return size_at(call, fields[0]).value <= 0 || size_at(call, fields[1]).value <= 0;
}

struct extent product_length(const struct call *call)
{
    return size_at(call, describe(call)->no_product_if_zero);
}

struct scaling known_scaling(const struct call *call, shoal_pointer_mode mode)
{
    const bool has_terms = call->layout == VBATCHED || product_length(call).value > 0;
    if (mode == shoal_pointer_mode_device) return (struct scaling){.has_product = has_terms};
    if (call->routine == ROTM && call->layout == PLAIN) /* whose flag of -2 is its alpha of 0 */
        return (struct scaling){.has_product = !scalar_is(call->type, call->operands[2].data, -2)};
    return (struct scaling){.has_product = has_terms && !scalar_is(alpha_type(call), call->alpha, 0),
                            .beta_is_zero = scalar_is(beta_type(call), call->beta, 0),
                            .beta_is_one = scalar_is(beta_type(call), call->beta, 1)};
}

bool writes_anything(const struct call *call, struct scaling scaling)
{
    return operand_access(call, describe(call)->output, scaling).writes;
}

bool is_in_place(const struct call *call)
{
    const struct description *description = describe(call);
    return description->reused >= 0 &&
           call->operands[description->reused].data == call->operands[description->output].data;
}
