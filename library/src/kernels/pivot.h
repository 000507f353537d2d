/* Division by a diagonal element, as two multiplications. A true division in each step of a substitution
 * nearly doubles its time, and a bare reciprocal overflows for a subnormal pivot and loses bits for a huge
 * one. So a power of two first brings an extreme pivot towards 1, but never past it: the dividend, scaled
 * alike, then leaves the range only if the quotient does.
 *
 * A real reciprocal is kept as the sum of two numbers, so that 49 / 49 is 1. They have the same sign, so that
 * an infinite dividend stays one. */

#ifndef EXACT
#define EXACT 1
#endif

struct pivot {
    number inverse; /* of the scaled element */
    real scale;
#if !IS_COMPLEX && EXACT
    real rest_of_inverse;
#endif
};

DEVICE real magnitude(real x)
{
    return x < 0 ? -x : x;
}

DEVICE struct pivot make_pivot(number element)
{
    const real far = (real)(IS_DOUBLE ? 0x1p512 : 0x1p60);
    const bool mostly_real = !(magnitude(element.part[IM]) > magnitude(element.part[RE]));
    const real size = magnitude(mostly_real ? element.part[RE] : element.part[IM]);
    struct pivot pivot;
    pivot.scale = size < 1 / far ? far : size > far ? 1 / far : 1;
    element = rescale(element, pivot.scale);

    /* Smith's formula, which squares nothing. */
    const real major = mostly_real ? element.part[RE] : element.part[IM];
    const real minor = mostly_real ? element.part[IM] : element.part[RE];
    const real ratio = IS_COMPLEX ? minor / major : 0;
    const real inverse = 1 / (IS_COMPLEX ? fused(minor, ratio, major) : major);
    pivot.inverse =
        mostly_real ? make_number(inverse, -ratio * inverse) : make_number(ratio * inverse, -inverse);
#if !IS_COMPLEX && EXACT
    const real smaller = inverse * (real)(1 - (IS_DOUBLE ? 0x1p-51 : 0x1p-22));
    const real rest = fused(-major, smaller, 1) * inverse;
    pivot.inverse = make_number(smaller, 0);
    pivot.rest_of_inverse = rest == rest ? rest : inverse; /* which is NaN for a pivot of 0 or Inf */
#endif
    return pivot;
}

DEVICE number divide(number x, struct pivot pivot)
{
    x = rescale(x, pivot.scale);
#if !IS_COMPLEX && EXACT
    return multiply_add(x, pivot.inverse, rescale(x, pivot.rest_of_inverse));
#else
    return multiply(x, pivot.inverse);
#endif
}
