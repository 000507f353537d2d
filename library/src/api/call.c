#include "api/call.h"

#include "api/description.h"

size_t type_size(enum type type)
{
    static const size_t sizes[TYPE_COUNT] = {4, 8, 8, 16};
    return sizes[type];
}

int operand_count(const struct call *call)
{
    return describe(call)->operand_count;
}

static struct shape general(struct extent rows, struct extent columns, shoal_operation operation)
{
    const bool transposed = operation != shoal_operation_none;
    return (struct shape){.rows = transposed ? columns : rows, .columns = transposed ? rows : columns};
}

static struct shape vector(struct extent length)
{
    return (struct shape){.rows = {.value = 1}, .columns = length, .form = VECTOR};
}

static struct shape triangle(struct extent order)
{
    return (struct shape){.rows = order, .columns = order, .form = TRIANGLE};
}

static struct shape inverted_blocks(int64_t block, struct extent order)
{
    return (struct shape){.rows = {.value = block}, .columns = order, .form = INVERTED_BLOCKS};
}

static struct shape stored_shape(const struct call *call, int operand)
{
    const struct extent m = call->m, n = call->n, k = call->k;
    const struct extent order = call->side == shoal_side_left ? m : n;
    switch (call->routine) {
    case GEMV:
        if (operand > 0) return vector((operand == 1) == (call->trans_a == shoal_operation_none) ? n : m);
        break;
    case GER:
    case GERU:
    case GERC:
        if (operand < 2) return vector(operand == 0 ? m : n);
        break;
    case GEMM:
        if (operand < 2) return operand == 0 ? general(m, k, call->trans_a) : general(k, n, call->trans_b);
        break;
    case TRSV:
    case TRMV: return operand == 0 ? triangle(n) : vector(n);
    case TRTRI: return triangle(n);
    case TRTRI_DIAG: return operand == 0 ? triangle(n) : inverted_blocks(call->block, n);
    default:
        if (operand == 0) return triangle(order);
        if (operand == 1 && call->routine == TRSM_INV) return inverted_blocks(call->block, order);
    }
    return general(m, n, shoal_operation_none);
}

struct shape operand_shape(const struct call *call, int operand)
{
    const struct description *description = describe(call);
    const bool has_separate_output = description->reused >= 0 || call->routine == TRTRI_DIAG;
    struct shape shape = stored_shape(call, operand);
    shape.written = operand == description->output;
    shape.read = !shape.written || !has_separate_output;
    return shape;
}

bool is_empty(const struct call *call)
{
    if (call->batch_count == 0 || call->layout == VBATCHED) return call->batch_count == 0;
    return call->n.value == 0 || (takes_m(call) && call->m.value == 0);
}

bool is_in_place(const struct call *call)
{
    const struct description *description = describe(call);
    return description->reused >= 0 &&
           call->operands[description->reused].data == call->operands[description->output].data;
}

struct scalar read_scalar(enum type type, const void *scalar)
{
    const float *floats = scalar;
    const double *doubles = scalar;
    switch (type) {
    case TYPE_S: return (struct scalar){.re = floats[0]};
    case TYPE_D: return (struct scalar){.re = doubles[0]};
    case TYPE_C: return (struct scalar){.re = floats[0], .im = floats[1]};
    default: return (struct scalar){.re = doubles[0], .im = doubles[1]};
    }
}

bool scalar_is(enum type type, const void *scalar, double value)
{
    if (!scalar) return false;
    const struct scalar read = read_scalar(type, scalar);
    return read.re == value && read.im == 0;
}

int32_t largest_entry(const int32_t *entries, int64_t count)
{
    int32_t most = 0;
    for (int64_t i = 0; i < count; i++)
        most = entries[i] > most ? entries[i] : most;
    return most;
}
