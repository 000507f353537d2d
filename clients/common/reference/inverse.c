#include "reference/notation.h"

reference_function define_trsm;

static double inversion_flops(const struct call *call, int64_t order)
{
    return (is_complex(call->type) ? 8.0 : 1.0) / 3 * (double)order * (double)order * (double)order;
}

static struct stored_matrix inverted_blocks(const struct call *call, int64_t order)
{
    struct stored_matrix blocks = triangle(call, order);
    blocks.has_unit_diagonal = false;
    blocks.block = call->block;
    blocks.storage = STACKED_BLOCKS;
    return blocks;
}

struct reference define_trtri(const struct instance *instance)
{
    enum { A, INVERSE };
    const struct call *call = &instance->call;
    struct reference reference = {
        .operands = {triangle(call, call->n.value), triangle(call, call->n.value)},
        .is_empty = call->n.value == 0,
        .equations[0] = {{{-1, 2, {before(A), after(INVERSE)}}, {.weight = 1}}},
        .flops = inversion_flops(call, call->n.value),
    };
    reference.operands[INVERSE].has_unit_diagonal &= instance->in_place;
    return reference;
}

struct reference define_trtri_diag(const struct instance *instance)
{
    enum { A, INVERSES };
    const struct call *call = &instance->call;
    struct reference reference = define_trtri(instance);
    reference.operands[A].block = call->block;
    reference.operands[INVERSES] = inverted_blocks(call, call->n.value);
    if (call->block <= 0) return reference;
    const int64_t whole_blocks = call->n.value / call->block;
    reference.flops = (double)whole_blocks * inversion_flops(call, call->block) +
                      inversion_flops(call, call->n.value % call->block);
    return reference;
}

struct reference define_trsm_inv(const struct instance *instance)
{
    enum { A, INVERSES, B, X };
    const struct call *call = &instance->call;
    struct reference reference = define_trsm(instance);
    struct stored_matrix *operands = reference.operands;
    operands[X] = operands[B];
    operands[INVERSES] = inverted_blocks(call, operands[A].rows);
    operands[A].block = call->block;
    operands[A].lacks_diagonal_blocks = true;
    reference.equations[0] =
        solution(call->side, op(call->trans_a, before(A)), after(X), instance->alpha, before(B));
    return reference;
}
