/* Arithmetic on `number`, the element type that IS_DOUBLE and IS_COMPLEX select. A kernel with NARROW_BYTES
 * computes in a wider type than its operands have: see element.h. */
#ifndef NUMBER_H
#define NUMBER_H

#include "kernels/device/dialect.h"

#if IS_DOUBLE
typedef double real;
#elif NARROW_BYTES == 1
typedef int32_t real;
#else
typedef float real;
#endif

/* In a real type IM is RE, so code for imaginary parts compiles, under `if (IS_COMPLEX)`. */
enum { PARTS = 1 + IS_COMPLEX, RE = 0, IM = PARTS - 1 };

typedef struct ALIGNED(PARTS * sizeof(real)) {
    real part[PARTS];
} number;

enum { IS_INTEGER = NARROW_BYTES == 1 };
enum { PER_16_BYTES = 16 / sizeof(number) };

DEVICE int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* Takes the last digit, in base `count`, off an index. Division is slow, and most indices have one digit. */
DEVICE int64_t take_digit(int64_t *index, int64_t count)
{
    if (count == 1) return 0;
    const int64_t whole = *index;
    *index = whole < count ? 0 : (int64_t)((uint64_t)whole / (uint64_t)count);
    return whole - *index * count;
}

DEVICE real magnitude(real x)
{
    return x < 0 ? -x : x;
}

DEVICE real absolute_sum(number x)
{
    return IS_COMPLEX ? magnitude(x.part[RE]) + magnitude(x.part[IM]) : magnitude(x.part[RE]);
}

DEVICE number make_number(real re, real im)
{
    number x;
    x.part[IM] = im;
    x.part[RE] = re;
    return x;
}

DEVICE bool is_zero(number x)
{
    return x.part[RE] == 0 && x.part[IM] == 0;
}

DEVICE bool is_one(number x)
{
    return x.part[RE] == 1 && (!IS_COMPLEX || x.part[IM] == 0);
}

DEVICE number conjugate_if(bool wanted, number x)
{
    if (IS_INTEGER) return x;
    const real im = x.part[IM];
    return make_number(x.part[RE], IS_DOUBLE ? (real)flip_sign_f64(im, wanted) : wanted ? -im : im);
}

/* Integers wrap around. */
DEVICE real fused(real a, real b, real c)
{
    if (IS_INTEGER) return (real)((uint32_t)a * (uint32_t)b + (uint32_t)c);
    return IS_DOUBLE ? (real)fused_f64((double)a, (double)b, (double)c)
                     : (real)fused_f32((float)a, (float)b, (float)c);
}

DEVICE number add(number a, number b)
{
    if (IS_INTEGER) return make_number(fused(a.part[RE], 1, b.part[RE]), 0);
    return make_number(a.part[RE] + b.part[RE], a.part[IM] + b.part[IM]);
}

DEVICE number negate(number x)
{
    return make_number(-x.part[RE], -x.part[IM]);
}

DEVICE number rescale(number x, real factor)
{
    if (IS_INTEGER) return make_number(fused(x.part[RE], factor, 0), 0);
    return make_number(x.part[RE] * factor, x.part[IM] * factor);
}

/* a b + c */
DEVICE number multiply_add(number a, number b, number c)
{
    const real re = fused(a.part[RE], b.part[RE], c.part[RE]);
    if (!IS_COMPLEX) return make_number(re, 0);
    return make_number(fused(-a.part[IM], b.part[IM], re),
                       fused(a.part[IM], b.part[RE], fused(a.part[RE], b.part[IM], c.part[IM])));
}

DEVICE number multiply(number a, number b)
{
    const number partial = rescale(b, a.part[RE]);
    if (!IS_COMPLEX) return partial;
    return make_number(fused(-a.part[IM], b.part[IM], partial.part[RE]),
                       fused(a.part[IM], b.part[RE], partial.part[IM]));
}

DEVICE real square_root(real x)
{
    return IS_DOUBLE ? (real)sqrt_f64((double)x) : (real)sqrt_f32((float)x);
}

DEVICE real reciprocal_root(real x)
{
    return IS_DOUBLE ? (real)rsqrt_f64((double)x) : (real)rsqrt_f32((float)x);
}

/* A real factor multiplies the parts alone, so an Inf in one does not make a NaN of the other. */
DEVICE number scaled(number factor, number x)
{
    return IS_COMPLEX && factor.part[IM] == 0 ? rescale(x, factor.part[RE]) : multiply(factor, x);
}

DEVICE real shuffle_xor_real(real x, int mask)
{
    return IS_DOUBLE ? (real)shuffle_xor_f64(x, mask) : (real)shuffle_xor_f32((float)x, mask);
}

DEVICE real shuffle_real(real x, int lane, int width)
{
    return IS_DOUBLE ? (real)shuffle_f64(x, lane, width) : (real)shuffle_f32((float)x, lane, width);
}

DEVICE number shuffle(number x, int lane, int width)
{
    UNROLL
    for (int p = 0; p < PARTS; p++)
        x.part[p] = shuffle_real(x.part[p], lane, width);
    return x;
}

DEVICE number shuffle_xor(number x, int mask)
{
    UNROLL
    for (int p = 0; p < PARTS; p++)
        x.part[p] = shuffle_xor_real(x.part[p], mask);
    return x;
}

/* Among the caller's `lanes` <= 32. */
DEVICE int group_max(int x, int lanes)
{
    if (HAS_WARP_MAX && lanes == 32) return warp_max(x);
    UNROLL
    for (int mask = 1; mask < 32; mask *= 2) {
        const int other = mask < lanes ? shuffle_xor_i32(x, mask) : x;
        if (other > x) x = other;
    }
    return x;
}

#endif
