/* getrs as two triangular solves, in place on `out`. The first is with the lower triangle of `a`.
 *
 *   BY_LU           the second is with its upper triangle. If `unit`, the first is L, and the swaps in `b`
 *                   come before it. Otherwise `a` is transposed, so the second is L^T and the swaps are
 *                   undone last.
 *   BY_CHOLESKY     the second is with the adjoint of the first
 *   INVERSE_BY_LU   as BY_LU, with the identity for the right-hand side, unless U is singular */
#ifndef TWO_TRIANGLES_H
#define TWO_TRIANGLES_H

#include "kernels/schedule/piece.h"

/* Solve 0 or 1. The second is read backwards, which makes it lower too. */
DEVICE struct piece triangular_solve(const struct piece *piece, int which)
{
    struct piece solve = *piece;
    if (which == 0) return solve;
    if ((piece->function & FUNCTION_BITS) == BY_CHOLESKY) {
        solve.a = transposed(solve.a);
        solve.a.conjugated = !solve.a.conjugated;
    } else {
        solve.unit = !solve.unit;
    }
    reverse(&solve.a, solve.m, true);
    reverse(&solve.out, solve.m, false);
    return solve;
}

DEVICE bool inverts(const struct piece *piece)
{
    return (piece->function & FUNCTION_BITS) == INVERSE_BY_LU;
}

/* Of an inverse: info is the place of the first zero on the diagonal. A lane looks at one element. */
DEVICE bool report_if_singular(const struct piece *piece, int lane, int lanes)
{
    const bool looks = inverts(piece) && lane < piece->m;
    const bool is_singular = looks && is_zero(load_if(looks, element(&piece->a, lane, lane)));
    const int from_end = group_max(is_singular ? lanes - lane : 0, lanes);
    if (looks && lane == 0) store_index(piece->info, 0, piece->function, from_end ? lanes - from_end + 1 : 0);
    return from_end > 0;
}

DEVICE bool has_swaps(const struct piece *piece, bool first)
{
    return piece->b.origin && piece->unit == first;
}

#endif
