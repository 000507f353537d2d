#include <math.h>
#include <string.h>

#include "reference/notation.h"

struct reference define_gemm(const struct instance *instance)
{
    enum { A, B, C, D };
    const struct call *call = &instance->call;
    const bool has_d = strstr(routine_name(call), "_ex");
    const bool is_triangle = call->routine == GEMMT;
    const int64_t n = call->n.value, m = is_triangle ? n : call->m.value, k = call->k.value;
    const struct stored_matrix c =
        is_triangle ? triangle(call, n)
                    : widened_if(call->routine == GEMM_EX_WIDE_OUTPUT, general(call, m, n));
    struct equation equation = update(after(C), instance->alpha, op(call->trans_a, before(A)),
                                      op(call->trans_b, before(B)), instance->beta);
    if (has_d) equation.terms[0].factors[0] = after(D);
    return (struct reference){
        .operands = {operated(call, call->trans_a, m, k), operated(call, call->trans_b, k, n), c, c},
        .is_empty = m == 0 || n == 0,
        .equations[0] = equation,
        .flops = 2 * complex_cost(call) * count_elements(&c) * fmax(1, (double)k),
        .has_one_error_column = true,
        .raises_short_distances = !is_triangle,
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
        .equations[0] = solution(call->side, op(call->trans_a, before(A)),
                                 after(call->routine == TRSM ? B : X), instance->alpha, before(B)),
        .flops = complex_cost(call) * (double)m * (double)n * (double)order,
    };
}

struct reference define_trmm(const struct instance *instance)
{
    enum { A, B, C };
    const struct call *call = &instance->call;
    struct reference reference = define_trsm(instance);
    reference.equations[0] =
        product(call->side, op(call->trans_a, before(A)), after(C), instance->alpha, before(B));
    return reference;
}

struct reference define_symm(const struct instance *instance)
{
    enum { A, B, C };
    const struct call *call = &instance->call;
    const shoal_side side = call->side;
    const int64_t m = call->m.value, n = call->n.value, order = side == shoal_side_left ? m : n;
    return (struct reference){
        .operands = {symmetric(call, order, is_hermitian(call), false), general(call, m, n),
                     general(call, m, n)},
        .is_empty = m == 0 || n == 0,
        .equations[0] = update(on_side(side, after(C)), instance->alpha, on_side(side, before(A)),
                               on_side(side, before(B)), instance->beta),
        .flops = 2 * complex_cost(call) * (double)m * (double)n * (double)order,
    };
}

struct reference define_syrk(const struct instance *instance)
{
    const struct call *call = &instance->call;
    const int64_t n = call->n.value, k = call->k.value;
    const int b = call->routine != SYRK && call->routine != HERK, c = b + 1;
    struct reference reference = {
        .operands = {operated(call, call->trans_a, n, k), operated(call, call->trans_a, n, k)},
        .is_empty = n == 0,
        .equations[0] = update(after(c), instance->alpha, op(call->trans_a, before(0)),
                               adjoint_if(is_hermitian(call), op(call->trans_a, before(b))), instance->beta),
        .flops = complex_cost(call) * (double)n * ((double)n + (strchr(routine_name(call), 'x') != NULL)) *
                 (double)k,
    };
    reference.operands[c] = symmetric(call, n, is_hermitian(call), true);
    return reference;
}

struct reference define_syr2k(const struct instance *instance)
{
    enum { A, B, C };
    const struct call *call = &instance->call;
    struct reference reference = define_syrk(instance);
    reference.equations[0] =
        two_sided_update(after(C), instance->alpha, op(call->trans_a, before(A)),
                         op(call->trans_a, before(B)), instance->beta, is_hermitian(call));
    reference.flops *= 2;
    return reference;
}

struct reference define_geam(const struct instance *instance)
{
    enum { A, B, C };
    const struct call *call = &instance->call;
    const int64_t m = call->m.value, n = call->n.value;
    return (struct reference){
        .operands = {operated(call, call->trans_a, m, n), operated(call, call->trans_b, m, n),
                     general(call, m, n)},
        .is_empty = m == 0 || n == 0,
        .equations[0] = {{{-1, 1, {after(C)}},
                          {instance->alpha, 1, {op(call->trans_a, before(A))}},
                          {instance->beta, 1, {op(call->trans_b, before(B))}}}},
        .flops = (is_complex(call->type) ? 14 : 3) * (double)m * (double)n,
    };
}

struct reference define_dgmm(const struct instance *instance)
{
    enum { A, X, C };
    const struct call *call = &instance->call;
    const int64_t m = call->m.value, n = call->n.value, order = call->side == shoal_side_left ? m : n;
    return (struct reference){
        .operands = {general(call, m, n), in_band(general(call, order, order), 0, 0), general(call, m, n)},
        .is_empty = m == 0 || n == 0,
        .equations[0] = product(call->side, before(X), after(C), 1, before(A)),
        .flops = (is_complex(call->type) ? 6 : 1) * (double)m * (double)n,
    };
}
