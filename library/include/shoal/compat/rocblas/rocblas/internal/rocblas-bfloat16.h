/* bfloat16. In C++ it converts to and from float, and so has float's arithmetic. */
#ifndef SHOAL_COMPAT_ROCBLAS_BFLOAT16_H
#define SHOAL_COMPAT_ROCBLAS_BFLOAT16_H

#include "../../../../types.h"

#ifdef __cplusplus
#if defined(__HIP__) || defined(__CUDACC__)
#define SHOAL_BFLOAT16_MEMBER __attribute__((host, device))
#else
#define SHOAL_BFLOAT16_MEMBER
#endif

struct rocblas_bfloat16 {
    uint16_t data;

    rocblas_bfloat16() = default;

    /* To the nearest, and ties to even. */
    SHOAL_BFLOAT16_MEMBER rocblas_bfloat16(float x)
    {
        uint32_t bits;
        __builtin_memcpy(&bits, &x, sizeof bits);
        data = uint16_t((x != x ? bits | 0x400000 : bits + 0x7fff + (bits >> 16 & 1)) >> 16);
    }

    SHOAL_BFLOAT16_MEMBER operator float() const
    {
        const uint32_t bits = uint32_t(data) << 16;
        float x;
        __builtin_memcpy(&x, &bits, sizeof x);
        return x;
    }

    /* clang-format off */
    SHOAL_BFLOAT16_MEMBER rocblas_bfloat16 &operator+=(float x) { return *this = *this + x; }
    SHOAL_BFLOAT16_MEMBER rocblas_bfloat16 &operator-=(float x) { return *this = *this - x; }
    SHOAL_BFLOAT16_MEMBER rocblas_bfloat16 &operator*=(float x) { return *this = *this * x; }
    SHOAL_BFLOAT16_MEMBER rocblas_bfloat16 &operator/=(float x) { return *this = *this / x; }
    /* clang-format on */
};
#undef SHOAL_BFLOAT16_MEMBER
#else
typedef shoal_bfloat16 rocblas_bfloat16;
#endif

#endif
