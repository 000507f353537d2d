#include <math.h>
#include <string.h>

#include "reference/notation.h"

/* As the name says: the second letter is b for a band and p for a packed triangle. */
static struct stored_matrix stored_as_named(const struct call *call, struct stored_matrix triangle)
{
    const char storage = routine_name(call)[1];
    return storage == 'b'   ? in_band(triangle, call->k.value, call->k.value)
           : storage == 'p' ? packed(triangle)
                            : triangle;
}

struct reference define_gemv(const struct instance *instance)
{
    enum { A, X, Y };
    const struct call *call = &instance->call;
    const int64_t m = call->m.value, n = call->n.value;
    const int64_t outputs = call->trans_a == shoal_operation_none ? m : n, terms = m + n - outputs;
    const struct stored_matrix dense = general(call, m, n);
    const struct stored_matrix a =
        call->routine == GBMV ? in_band(dense, call->kl.value, call->ku.value) : dense;
    const double elements = count_elements(&a);
    return (struct reference){
        .operands = {a, vector(call, terms),
                     widened_if(call->routine == GEMV_WIDE_OUTPUT, vector(call, outputs))},
        .is_empty = m == 0 || n == 0,
        .equations[0] = update(transpose_of(after(Y)), instance->alpha, op(call->trans_a, before(A)),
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
        .equations[0] = update(after(A), instance->alpha, transpose_of(before(X)), y, 1),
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
    const struct stored_matrix a = stored_as_named(call, triangle(call, call->n.value));
    return (struct reference){
        .operands = {a, vector(call, call->n.value)},
        .is_empty = n == 0,
        .equations[0] = solution(shoal_side_left, op(call->trans_a, before(A)), transpose_of(after(X)), 1,
                                 transpose_of(before(X))),
        .flops = complex_cost(call) * (2 * count_elements(&a) - n),
    };
}

struct reference define_trmv(const struct instance *instance)
{
    enum { A, X };
    struct reference reference = define_trsv(instance);
    reference.equations[0] = product(shoal_side_left, op(instance->call.trans_a, before(A)),
                                     transpose_of(after(X)), 1, transpose_of(before(X)));
    reference.counts_bytes = reference.has_one_error_column = true;
    reference.elements_moved = count_elements(&reference.operands[A]) + 2 * (double)instance->call.n.value;
    return reference;
}

struct reference define_symv(const struct instance *instance)
{
    enum { A, X, Y };
    const struct call *call = &instance->call;
    const int64_t n = call->n.value;
    const struct stored_matrix a = stored_as_named(call, symmetric(call, n, is_hermitian(call), false));
    return (struct reference){
        .operands = {a, vector(call, n), vector(call, n)},
        .is_empty = n == 0,
        .equations[0] = update(transpose_of(after(Y)), instance->alpha, before(A), transpose_of(before(X)),
                               instance->beta),
        .flops = 4 * complex_cost(call) * count_elements(&a),
        .counts_bytes = true,
        .elements_moved = count_elements(&a) + 3 * (double)n,
    };
}

struct reference define_syr(const struct instance *instance)
{
    enum { X, Y };
    const struct call *call = &instance->call;
    const int64_t n = call->n.value;
    const int rank = strchr(routine_name(call), '2') ? 2 : 1;
    const struct factor x = transpose_of(before(X)), y = transpose_of(before(Y));
    struct reference reference = {
        .operands = {vector(call, n), vector(call, n)},
        .is_empty = n == 0,
        .equations[0] = rank == 2
                            ? two_sided_update(after(rank), instance->alpha, x, y, 1, is_hermitian(call))
                            : update(after(rank), instance->alpha, x, adjoint_if(is_hermitian(call), x), 1),
        .flops = rank * complex_cost(call) * (double)n * ((double)n + 2),
        .counts_bytes = true,
        .elements_moved = (double)n * ((double)n + 1 + rank),
    };
    reference.operands[rank] = stored_as_named(call, symmetric(call, n, is_hermitian(call), true));
    return reference;
}
