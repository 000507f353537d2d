/* getrs as two triangular solves, in place on `out`. The first is with the lower triangle of `a`.
 *
 *   BY_LU           the second is with its upper triangle. If `unit`, the first is L, and the swaps in `b`
 * come before it. Otherwise `a` is transposed, so the second is L^T and the swaps are undone last.
 *   BY_CHOLESKY     the second is with the adjoint of the first
 *   INVERSE_BY_LU   as BY_LU, with the identity for the right-hand side */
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

DEVICE bool has_swaps(const struct piece *piece, bool first)
{
    return piece->b.origin && piece->unit == first;
}

#endif
