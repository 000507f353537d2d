/* Division by a diagonal element, as two multiplications. A true division in each step of a substitution
 * nearly doubles its time, and a bare reciprocal overflows for a subnormal divisor and loses bits for a huge
 * one. So a power of two first brings an extreme divisor towards 1, but never past it: the dividend, scaled
 * alike, then leaves the range only if the quotient does. */
#ifndef DIVIDE_H
#define DIVIDE_H

#include "kernels/device/number.h"

struct divisor {
    number inverse; /* of the scaled element */
    real scale;
};

/* A real element has the ratio 0 / major, and dividing zero takes a slow path. The branch around it repays
 * itself only if such elements are common. */
DEVICE struct divisor scaled_inverse(number element, bool is_often_real)
{
    const real far = (real)(IS_DOUBLE ? 0x1p512 : IS_INTEGER ? 1 : 0x1p60);
    const bool mostly_real = !(magnitude(element.part[IM]) > magnitude(element.part[RE]));
    const real size = magnitude(mostly_real ? element.part[RE] : element.part[IM]);
    struct divisor divisor;
    divisor.scale = size < 1 / far ? far : size > far ? 1 / far : 1;
    element = rescale(element, divisor.scale);

    /* Smith's formula, which squares nothing. */
    const real major = mostly_real ? element.part[RE] : element.part[IM];
    const real minor = mostly_real ? element.part[IM] : element.part[RE];
    const real ratio = IS_COMPLEX && !(is_often_real && minor == 0) ? minor / major : 0;
    const real inverse = 1 / (IS_COMPLEX ? fused(minor, ratio, major) : major);
    divisor.inverse =
        mostly_real ? make_number(inverse, -ratio * inverse) : make_number(ratio * inverse, -inverse);
    return divisor;
}

/* Of a triangle's diagonal, which is real in a unit triangle and in a Cholesky factor. */
DEVICE struct divisor make_divisor(number element)
{
    return scaled_inverse(element, true);
}

DEVICE number divide(number x, struct divisor divisor)
{
    return multiply(rescale(x, divisor.scale), divisor.inverse);
}

#endif
