/* Half and bfloat16, as their 16 bits. Conversions to them round to the nearest, and ties to even. */
#pragma once

#include "kernels/abi/portable.h"

HOST_DEVICE float float_with_bits(uint32_t bits)
{
    float x;
    __builtin_memcpy(&x, &bits, sizeof x);
    return x;
}

HOST_DEVICE uint32_t bits_of_float(float x)
{
    uint32_t bits;
    __builtin_memcpy(&bits, &x, sizeof bits);
    return bits;
}

HOST_DEVICE float float_of_bfloat16(uint32_t bits)
{
    return float_with_bits(bits << 16);
}

HOST_DEVICE uint16_t bfloat16_of_float(float x)
{
    const uint32_t bits = bits_of_float(x);
    return (uint16_t)((x != x ? bits | 0x400000 : bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}

/* GPUs have instructions for these two. */
enum { HALF_BIAS_GAP = (127 - 15) << 23 };

static inline float float_of_half(uint32_t bits)
{
    const uint32_t size = bits & 0x7fff, sign = (bits & 0x8000) << 16;
    if (size < 0x400) return float_with_bits(sign | bits_of_float((float)size * 0x1p-24F));
    return float_with_bits(sign | ((size << 13) + (size < 0x7c00 ? HALF_BIAS_GAP : 2 * HALF_BIAS_GAP)));
}

static inline uint16_t half_of_float(float x)
{
    const uint32_t size = bits_of_float(x) & 0x7fffffff, sign = bits_of_float(x) >> 31 << 15;
    const float absolute = float_with_bits(size);
    if (!(absolute < 65520)) return (uint16_t)(sign | (x != x ? 0x7e00 : 0x7c00));
    /* The last place of a float near 0.5 is that of a subnormal half. */
    if (absolute < 0x1p-14F) return (uint16_t)(sign | (bits_of_float(absolute + 0.5F) - bits_of_float(0.5F)));
    return (uint16_t)(sign | (size - HALF_BIAS_GAP + 0xfff + (size >> 13 & 1)) >> 13);
}
