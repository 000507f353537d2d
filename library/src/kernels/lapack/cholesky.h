/* Cholesky of a block of order at most ORDER <= 64, whose rows the lanes keep in registers.
 *
 * Needs ORDER and triangle_index(), as tile/substitute.h does. Each finished column goes to the triangle in
 * shared memory, from where the lanes read it for their updates. Rows past the order hold garbage, which can
 * only flow to later such rows. */
#ifndef CHOLESKY_H
#define CHOLESKY_H

#include "kernels/tile/substitute.h"

/* The root of a pivot, from its reciprocal root and one Newton step. */
DEVICE real root_from(real pivot, real reciprocal)
{
    const real root = pivot * reciprocal;
    return reciprocal == 0 ? pivot : fused(fused(-root, root, pivot), reciprocal / 2, root);
}

/* Past order 32 the lanes hold the last 32 rows, and some also one of the short rows above those. */
enum { ROWS = ORDER > 32 ? 2 : 1, FIRST_ROW = ROWS == 1 ? 0 : ORDER - 64 };

DEVICE int row_of(int lane, int r)
{
    return FIRST_ROW + 32 * r + lane;
}

DEVICE bool reaches_column(int r, int column)
{
    return column <= row_of(31, r);
}

/* Takes the finished column k, of which the lane has `l`, from the columns to its right. */
DEVICE void update_rows(number x[ROWS][ORDER], const number l[ROWS], const number *triangle, int k)
{
    UNROLL
    for (int e = 0; e < ORDER * ROWS; e++) {
        const int j = e / ROWS, r = e % ROWS;
        if (j > k && reaches_column(r, j))
            x[r][j] = multiply_add(negate(l[r]), conjugate_if(true, triangle[triangle_index(j, k)]), x[r][j]);
    }
    finish_step(x[ROWS - 1], k);
}

/* In place. All lanes of the warp call this, in groups of `lanes`, and one with no row only keeps the others
 * company. Returns the place, from 1, of the first pivot that is not positive, or 0. */
DEVICE int factor_triangle(number *triangle, int order, int lane, int lanes)
{
    number x[ROWS][ORDER], l[ROWS];
    real own_pivot[ROWS], own_reciprocal[ROWS];
    UNROLL
    for (int r = 0; r < ROWS; r++) {
        const int row = row_of(lane, r);
        own_pivot[r] = own_reciprocal[r] = 1;
        UNROLL
        for (int j = 0; j < ORDER; j++)
            x[r][j] = reaches_column(r, j) && j <= row && row < order ? triangle[triangle_index(row, j)]
                                                                      : make_number(0, 0);
    }
    int failed = 0;
    real pivot = shuffle_real(x[0][0].part[RE], -FIRST_ROW, lanes);
    UNROLL
    for (int k = 0; k < ORDER; k++) {
        if (k >= order) pivot = 1;
        if (!(pivot > 0) && !failed) failed = k + 1;
        const real reciprocal = reciprocal_root(pivot);
        UNROLL
        for (int r = 0; r < ROWS; r++) {
            if (row_of(lane, r) == k) own_pivot[r] = pivot, own_reciprocal[r] = reciprocal;
            l[r] = rescale(x[r][k], reciprocal);
        }
        if (k == ORDER - 1 || (k >= 32 && !warp_any(k + 1 < order))) break;
        /* The next pivot needs only its own lane's values, so it need not wait for shared memory. */
        const int next = (k + 1 - FIRST_ROW) / 32;
        pivot =
            shuffle_real(multiply_add(negate(l[next]), conjugate_if(true, l[next]), x[next][k + 1]).part[RE],
                         (k + 1 - FIRST_ROW) % 32, lanes);
        UNROLL
        for (int r = 0; r < ROWS; r++)
            if (reaches_column(r, k) && row_of(lane, r) > k && row_of(lane, r) < ORDER)
                triangle[triangle_index(row_of(lane, r), k)] = l[r];
        warp_sync();
        update_rows(x, l, triangle, k);
    }
    UNROLL
    for (int r = 0; r < ROWS; r++) {
        const int row = row_of(lane, r);
        if (row >= 0 && row < ORDER)
            triangle[triangle_index(row, row)] = make_number(root_from(own_pivot[r], own_reciprocal[r]), 0);
    }
    return failed;
}

#endif
