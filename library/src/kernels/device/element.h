/* Elements in device memory. They are numbers, unless the kernel is narrow: then it widens what it loads, and
 * rounds what it stores. */
#ifndef ELEMENT_H
#define ELEMENT_H

#include "kernels/abi/half.h"
#include "kernels/abi/job.h"
#include "kernels/device/number.h"

enum { IS_NARROW = NARROW_BYTES > 0 };

/* A `loaded` element is in a register, and yet to be widened, since that would wait for the load. */
#if NARROW_BYTES == 0
typedef number stored;
typedef number loaded;
#elif NARROW_BYTES == 1
typedef uint8_t stored;
typedef uint32_t loaded;
#elif NARROW_BYTES == 2
typedef uint16_t stored;
typedef uint32_t loaded;
#else
typedef uint32_t stored;
typedef uint32_t loaded;
#endif

/* PACKING stored elements take the room of a number. */
enum { STORED_BYTES = sizeof(stored), PACKING = sizeof(number) / STORED_BYTES };

/* It ignores the bits above the element's. */
DEVICE number widen(loaded x)
{
#if NARROW_BYTES == 0
    return x;
#elif NARROW_BYTES == 1
    return make_number((int8_t)x, 0);
#else
    return make_number(TYPE == TYPE_H   ? widen_f16(x)
                       : TYPE == TYPE_B ? float_of_bfloat16(x)
                                        : float_with_bits(x),
                       0);
#endif
}

DEVICE stored stored_bits(loaded x)
{
    return x;
}

/* A number, or in a narrow type the bits of PACKING elements that lie `step` apart. */
DEVICE number word_of(const loaded *elements, int step)
{
#if NARROW_BYTES == 0
    (void)step;
    return *elements;
#else
    uint32_t bits = 0;
    UNROLL
    for (int i = 0; i < PACKING; i++)
        bits |= elements[i * step] << i * 8 * NARROW_BYTES;
    number word = make_number(0, 0);
    __builtin_memcpy(&word, &bits, sizeof bits);
    return word;
#endif
}

/* Only the 16-bit types are ever narrow outputs. */
DEVICE stored narrow(number x)
{
#if NARROW_BYTES == 0
    return x;
#else
    return (stored)(TYPE == TYPE_H ? narrow_f32((float)x.part[RE]) : bfloat16_of_float((float)x.part[RE]));
#endif
}

/* These give zero, with no access, where it is not wanted. */
DEVICE number load_number_if(bool wanted, const number *from)
{
    number x = make_number(0, 0);
    ASSUME_GLOBAL(from);
    if (wanted) x = load_global(from);
    return x;
}

DEVICE loaded load_if(bool wanted, const stored *from)
{
#if NARROW_BYTES == 0
    return load_number_if(wanted, from);
#else
    ASSUME_GLOBAL(from);
    return wanted ? load_global(from) : 0;
#endif
}

/* Whether the elements of `c` and `out` are numbers, in a job with this function. */
DEVICE bool has_wide_output(int function)
{
    return NARROW_BYTES != 2 || function & WIDE_OUTPUT;
}

DEVICE number load_output(int function, const stored *from)
{
    return has_wide_output(function) ? *(const number *)from : widen(*from);
}

DEVICE number load_output_if(bool wanted, int function, const stored *from)
{
    return has_wide_output(function) ? load_number_if(wanted, (const number *)from)
                                     : widen(load_if(wanted, from));
}

DEVICE void store_output(int function, stored *to, number x)
{
    if (has_wide_output(function))
        *(number *)to = x;
    else
        *to = narrow(x);
}

#endif
