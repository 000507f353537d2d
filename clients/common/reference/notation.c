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

struct equation update(struct factor output, double complex alpha, struct factor a, struct factor b,
                       double complex beta)
{
    struct factor old = output;
    old.is_after = false;
    return (struct equation){{{-1, 1, {output}}, {alpha, 2, {a, b}}, {beta, 1, {old}}}};
}

/* The right side is stated as its transpose, so that `a` always comes first. */
static struct factor on_side(shoal_side side, struct factor factor)
{
    return side == shoal_side_right ? transpose_of(factor) : factor;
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
