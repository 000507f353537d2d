#include <math.h>

#include "reference/notation.h"

struct reference define_gemm(const struct instance *instance)
{
    enum { A, B, C };
    const struct call *call = &instance->call;
    const int64_t m = call->m.value, n = call->n.value, k = call->k.value;
    return (struct reference){
        .operands = {operated(call, call->trans_a, m, k), operated(call, call->trans_b, k, n),
                     general(call, m, n)},
        .is_empty = m == 0 || n == 0,
        .equation = update(after(C), instance->alpha, op(call->trans_a, before(A)),
                           op(call->trans_b, before(B)), instance->beta),
        .flops = 2 * complex_cost(call) * (double)m * (double)n * fmax(1, (double)k),
        .has_one_error_column = true,
        .raises_short_distances = true,
    };
}

struct reference define_trsm(const struct instance *instance)
{
    enum { A, B, X };
    const struct call *call = &instance->call;
    const int64_t m = call->m.value, n = call->n.value, order = call->side == shoal_side_left ? m : n;
    return (struct reference){
        .operands = {triangle(call, order), general(call, m, n), general(call, m, n)},
        .is_empty = m == 0 || n == 0,
        .equation = solution(call->side, op(call->trans_a, before(A)), after(call->routine == TRSM ? B : X),
                             instance->alpha, before(B)),
        .flops = complex_cost(call) * (double)m * (double)n * (double)order,
    };
}

struct reference define_trmm(const struct instance *instance)
{
    enum { A, B, C };
    const struct call *call = &instance->call;
    struct reference reference = define_trsm(instance);
    reference.equation =
        product(call->side, op(call->trans_a, before(A)), after(C), instance->alpha, before(B));
    return reference;
}
