/* The arithmetic behind the MAGMA_C_ and MAGMA_Z_ macros. */
#ifndef SHOAL_COMPAT_MAGMA_COMPLEX_H
#define SHOAL_COMPAT_MAGMA_COMPLEX_H

#include <math.h>

#include "magma_types.h"

#if defined(__HIP__) || defined(__CUDACC__)
#define SHOAL_INLINE __attribute__((host, device)) static inline
#else
#define SHOAL_INLINE static inline
#endif

#define SHOAL_COMPLEX_ARITHMETIC(prefix, complex, real)                                                    \
    SHOAL_INLINE complex prefix##make(double x, double y)                                                  \
    {                                                                                                      \
        const complex z = {(real)x, (real)y};                                                              \
        return z;                                                                                          \
    }                                                                                                      \
    SHOAL_INLINE complex prefix##add(complex a, complex b)                                                 \
    {                                                                                                      \
        return prefix##make(a.x + b.x, a.y + b.y);                                                         \
    }                                                                                                      \
    SHOAL_INLINE complex prefix##negate(complex a)                                                         \
    {                                                                                                      \
        return prefix##make(-a.x, -a.y);                                                                   \
    }                                                                                                      \
    SHOAL_INLINE complex prefix##conj(complex a)                                                           \
    {                                                                                                      \
        return prefix##make(a.x, -a.y);                                                                    \
    }                                                                                                      \
    SHOAL_INLINE complex prefix##mul(complex a, complex b)                                                 \
    {                                                                                                      \
        return prefix##make((double)a.x * b.x - (double)a.y * b.y, (double)a.x * b.y + (double)a.y * b.x); \
    }                                                                                                      \
    SHOAL_INLINE complex prefix##div(complex a, complex b)                                                 \
    {                                                                                                      \
        const double scale = fmax(fabs(b.x), fabs(b.y)), c = b.x / scale, d = b.y / scale;                 \
        const double norm = c * c + d * d;                                                                 \
        return prefix##make((a.x * c + a.y * d) / norm / scale, (a.y * c - a.x * d) / norm / scale);       \
    }                                                                                                      \
    SHOAL_INLINE real prefix##abs(complex a)                                                               \
    {                                                                                                      \
        return (real)hypot(a.x, a.y);                                                                      \
    }                                                                                                      \
    SHOAL_INLINE real prefix##abs1(complex a)                                                              \
    {                                                                                                      \
        return (real)(fabs(a.x) + fabs(a.y));                                                              \
    }                                                                                                      \
    SHOAL_INLINE bool prefix##equal(complex a, complex b)                                                  \
    {                                                                                                      \
        return a.x == b.x && a.y == b.y;                                                                   \
    }

SHOAL_COMPLEX_ARITHMETIC(shoal_magma_c_, magmaFloatComplex, float)
SHOAL_COMPLEX_ARITHMETIC(shoal_magma_z_, magmaDoubleComplex, double)
#undef SHOAL_COMPLEX_ARITHMETIC
#undef SHOAL_INLINE

#endif
