/* Cholesky of a block of order at most ORDER, with a lane for each row, in registers.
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

/* In place. All lanes of the warp call this, in groups of `lanes`, and one with a `row` of ORDER or more only
 * keeps the others company. Returns the place, from 1, of the first pivot that is not positive, or 0. */
DEVICE int factor_triangle(number *triangle, int order, int row, int lanes)
{
    number x[ORDER];
    UNROLL
    for (int j = 0; j < ORDER; j++)
        x[j] = j <= row && row < order ? triangle[triangle_index(row, j)] : make_number(0, 0);
    int failed = 0;
    real pivot = shuffle_real(x[0].part[RE], 0, lanes), own_pivot = 1, own_reciprocal = 1;
    UNROLL
    for (int k = 0; k < ORDER; k++) {
        if (k >= order) pivot = 1;
        if (!(pivot > 0) && !failed) failed = k + 1;
        const real reciprocal = reciprocal_root(pivot);
        if (row == k) own_pivot = pivot, own_reciprocal = reciprocal;
        if (k == ORDER - 1) break;
        const number l = rescale(x[k], reciprocal);
        /* The next pivot needs only its own lane's values, so it need not wait for shared memory. */
        pivot = shuffle_real(multiply_add(negate(l), conjugate_if(true, l), x[k + 1]).part[RE], k + 1, lanes);
        if (row > k && row < ORDER) triangle[triangle_index(row, k)] = l;
        warp_sync();
        UNROLL
        for (int j = 0; j < ORDER; j++)
            if (j > k)
                x[j] = multiply_add(negate(l), conjugate_if(true, triangle[triangle_index(j, k)]), x[j]);
        finish_step(x, k);
    }
    if (row < ORDER)
        triangle[triangle_index(row, row)] = make_number(root_from(own_pivot, own_reciprocal), 0);
    return failed;
}

#endif
