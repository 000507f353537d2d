#include "call/operand.h"

/* The field that gives the dimension in this call. */
static size_t field_of(const struct call *call, struct dimension dimension)
{
    if (dimension.option == NO_FIELD) return dimension.size;
    const int option = *(const int *)((const char *)call + dimension.option);
    return option == shoal_side_left || option == shoal_operation_none ? dimension.size : dimension.other;
}

struct shape operand_shape(const struct call *call, int operand)
{
    const struct operand_description *description = describe_operand(call, operand);
    return (struct shape){size_at(call, field_of(call, description->rows)),
                          size_at(call, field_of(call, description->columns)), description->structure,
                          element_type(call, description->element)};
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
    return entry_of(size_at(call, fields[0]), problem) <= 0 ||
           entry_of(size_at(call, fields[1]), problem) <= 0;
}

bool is_empty(const struct call *call)
{
    const size_t *fields = describe(call)->empty_if_zero;
    if (call->batch_count <= 0 || call->layout == VBATCHED) return call->batch_count <= 0;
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
