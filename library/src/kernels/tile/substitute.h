/* Forward substitution, and multiplication by a triangle, on one column that a thread holds in registers.
 *
 * Needs ORDER, and triangle_index(row, column), which finds an element of the lower triangle in shared
 * memory. All lanes read the same element at once, so that costs one broadcast. The inner loops have constant
 * bounds, or some compilers unroll them only partly and leave x in memory. */
#ifndef SUBSTITUTE_H
#define SUBSTITUTE_H

#include "kernels/device/divide.h"

/* Ends step k. Without this, clang puts off the arithmetic of several steps, and spills its operands. */
DEVICE void finish_step(number x[ORDER], int k)
{
    UNROLL
    for (int e = 0; e < ORDER * PARTS; e++)
        if (e / PARTS > k) COMPUTE_NOW(x[e / PARTS].part[e % PARTS]);
}

DEVICE void substitute(number x[ORDER], const number *triangle, const struct divisor *divisors)
{
    UNROLL
    for (int k = 0; k < ORDER; k++) {
        x[k] = divide(x[k], divisors[k]);
        UNROLL
        for (int i = 0; i < ORDER; i++)
            if (i > k) x[i] = multiply_add(triangle[triangle_index(i, k)], negate(x[k]), x[i]);
        finish_step(x, k);
    }
}

DEVICE void multiply_by_triangle(number x[ORDER], const number *triangle)
{
    UNROLL
    for (int k = ORDER - 1; k >= 0; k--) {
        UNROLL
        for (int i = 0; i < ORDER; i++)
            if (i > k) x[i] = multiply_add(triangle[triangle_index(i, k)], x[k], x[i]);
        x[k] = multiply(triangle[triangle_index(k, k)], x[k]);
        finish_step(x, k);
    }
}

#endif
