#include "reference/notation.h"

struct reference define_axpy(const struct instance *instance)
{
    enum { X, Y };
    const struct call *call = &instance->call;
    const int64_t n = call->n.value;
    const struct factor x = transpose_of(before(X)), y = transpose_of(before(Y));
    return (struct reference){
        .operands = {vector(call, n), vector(call, n)},
        .is_empty = n <= 0,
        .equation = {{{-1, 1, {transpose_of(after(Y))}}, {instance->alpha, 1, {x}}, {1, 1, {y}}}},
        .flops = 2 * complex_cost(call) * (double)n,
        .counts_bytes = true,
        .elements_moved = 3 * (double)n,
    };
}

struct reference define_dot(const struct instance *instance)
{
    enum { X, Y, SUM };
    const struct call *call = &instance->call;
    const int64_t n = call->n.value;
    const struct factor x = {X, .conjugated = call->routine == DOTC};
    return (struct reference){
        .operands = {vector(call, n), vector(call, n), vector(call, 1)},
        .is_empty = n <= 0,
        .equation = update(after(SUM), 1, x, transpose_of(before(Y)), 0),
        .flops = 2 * complex_cost(call) * (double)n,
        .counts_bytes = true,
        .elements_moved = 2 * (double)n,
    };
}
