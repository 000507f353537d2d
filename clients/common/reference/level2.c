#include <math.h>

#include "reference/notation.h"

struct reference define_gemv(const struct instance *instance)
{
    enum { A, X, Y };
    const struct call *call = &instance->call;
    const int64_t m = call->m.value, n = call->n.value;
    const int64_t outputs = call->trans_a == shoal_operation_none ? m : n, terms = m + n - outputs;
    const double elements = (double)m * (double)n;
    return (struct reference){
        .operands = {general(call, m, n), vector(call, terms), vector(call, outputs)},
        .is_empty = m == 0 || n == 0,
        .equation = update(transpose_of(after(Y)), instance->alpha, op(call->trans_a, before(A)),
                           transpose_of(before(X)), instance->beta),
        .flops = 2 * complex_cost(call) * elements + (is_complex(call->type) ? 6 : 2) * (double)outputs,
        .counts_bytes = true,
        .elements_moved = elements + 2 * (double)terms,
    };
}

struct reference define_ger(const struct instance *instance)
{
    enum { X, Y, A };
    const struct call *call = &instance->call;
    const double m = (double)call->m.value, n = (double)call->n.value;
    const struct factor y = {Y, .conjugated = call->routine == GERC};
    return (struct reference){
        .operands = {vector(call, call->m.value), vector(call, call->n.value),
                     general(call, call->m.value, call->n.value)},
        .is_empty = m == 0 || n == 0,
        .equation = update(after(A), instance->alpha, transpose_of(before(X)), y, 1),
        .flops = 2 * complex_cost(call) * m * n + (is_complex(call->type) ? 6 : 1) * fmin(m, n),
        .counts_bytes = true,
        .elements_moved = m * n + m + n,
    };
}

struct reference define_trsv(const struct instance *instance)
{
    enum { A, X };
    const struct call *call = &instance->call;
    const double n = (double)call->n.value;
    return (struct reference){
        .operands = {triangle(call, call->n.value), vector(call, call->n.value)},
        .is_empty = n == 0,
        .equation = solution(shoal_side_left, op(call->trans_a, before(A)), transpose_of(after(X)), 1,
                             transpose_of(before(X))),
        .flops = complex_cost(call) * n * n,
    };
}

struct reference define_trmv(const struct instance *instance)
{
    enum { A, X };
    struct reference reference = define_trsv(instance);
    reference.equation = product(shoal_side_left, op(instance->call.trans_a, before(A)),
                                 transpose_of(after(X)), 1, transpose_of(before(X)));
    reference.counts_bytes = reference.has_one_error_column = true;
    reference.elements_moved = count_elements(&reference.operands[A]) + 2 * (double)instance->call.n.value;
    return reference;
}
