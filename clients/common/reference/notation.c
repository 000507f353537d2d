#include "reference/notation.h"

struct stored_matrix general(const struct call *call, int64_t rows, int64_t columns)
{
    return (struct stored_matrix){call->type, rows, columns, .below = rows, .above = columns};
}

struct stored_matrix vector(const struct call *call, int64_t length)
{
    return general(call, 1, length);
}

struct stored_matrix operated(const struct call *call, shoal_operation operation, int64_t rows,
                              int64_t columns)
{
    const int64_t stored_rows = operation == shoal_operation_none ? rows : columns;
    return general(call, stored_rows, rows + columns - stored_rows);
}

struct stored_matrix triangle(const struct call *call, int64_t order)
{
    struct stored_matrix matrix = general(call, order, order);
    *(call->uplo == shoal_fill_upper ? &matrix.below : &matrix.above) = 0;
    matrix.is_triangle = true;
    matrix.has_unit_diagonal = call->diag == shoal_diagonal_unit;
    return matrix;
}

struct stored_matrix symmetric(const struct call *call, int64_t order, bool is_hermitian, bool is_output)
{
    struct stored_matrix matrix = triangle(call, order);
    matrix.has_real_diagonal = is_hermitian;
    matrix.is_mirrored = !is_output;
    return matrix;
}

struct stored_matrix in_band(struct stored_matrix matrix, int64_t below, int64_t above)
{
    matrix.storage = BAND_STORAGE;
    if (matrix.below || !matrix.is_triangle) matrix.below = below;
    if (matrix.above || !matrix.is_triangle) matrix.above = above;
    return matrix;
}

struct equation update(struct factor output, double complex alpha, struct factor a, struct factor b,
                       double complex beta)
{
    struct factor old = output;
    old.is_after = false;
    return (struct equation){{{-1, 1, {output}}, {alpha, 2, {a, b}}, {beta, 1, {old}}}};
}

struct equation two_sided_update(struct factor output, double complex alpha, struct factor a, struct factor b,
                                 double complex beta, bool is_hermitian)
{
    struct equation equation = update(output, alpha, a, adjoint_if(is_hermitian, b), beta);
    equation.terms[3] =
        (struct term){is_hermitian ? conj(alpha) : alpha, 2, {b, adjoint_if(is_hermitian, a)}};
    return equation;
}

struct equation product(shoal_side side, struct factor a, struct factor x, double complex alpha,
                        struct factor b)
{
    return update(on_side(side, x), alpha, on_side(side, a), on_side(side, b), 0);
}

struct equation solution(shoal_side side, struct factor a, struct factor x, double complex alpha,
                         struct factor b)
{
    if (alpha == 0) return product(side, a, x, 0, b);
    return (struct equation){{{-1, 2, {on_side(side, a), on_side(side, x)}}, {alpha, 1, {on_side(side, b)}}}};
}
