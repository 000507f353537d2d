/* The CUDA types that cuBLAS's and MAGMA's headers bring with them: the toolkit's if it is on the include
 * path, and otherwise look-alikes. */
#ifndef SHOAL_COMPAT_CUDA_TYPES_H
#define SHOAL_COMPAT_CUDA_TYPES_H

#if __has_include(<cuComplex.h>) && !defined(__HIP__) && !defined(__HIP_PLATFORM_AMD__)
#include <cuComplex.h>
#include <cuda_runtime.h>
#else
#include <math.h>

#include "../types.h"

typedef struct CUstream_st *cudaStream_t;
typedef shoal_float_complex cuFloatComplex, cuComplex;
typedef shoal_double_complex cuDoubleComplex;

#ifdef __HIP__
#define SHOAL_INLINE __attribute__((host, device)) static inline
#else
#define SHOAL_INLINE static inline
#endif

/* The names of the float functions end in f. */
#define SHOAL_COMPLEX_ARITHMETIC(complex, real, f)                                                     \
    SHOAL_INLINE complex make_##complex(real x, real y)                                                \
    {                                                                                                  \
        const complex z = {x, y};                                                                      \
        return z;                                                                                      \
    }                                                                                                  \
    SHOAL_INLINE real cuCreal##f(complex a)                                                            \
    {                                                                                                  \
        return a.x;                                                                                    \
    }                                                                                                  \
    SHOAL_INLINE real cuCimag##f(complex a)                                                            \
    {                                                                                                  \
        return a.y;                                                                                    \
    }                                                                                                  \
    SHOAL_INLINE real cuCabs##f(complex a)                                                             \
    {                                                                                                  \
        return hypot##f(a.x, a.y);                                                                     \
    }                                                                                                  \
    SHOAL_INLINE complex cuConj##f(complex a)                                                          \
    {                                                                                                  \
        return make_##complex(a.x, -a.y);                                                              \
    }                                                                                                  \
    SHOAL_INLINE complex cuCadd##f(complex a, complex b)                                               \
    {                                                                                                  \
        return make_##complex(a.x + b.x, a.y + b.y);                                                   \
    }                                                                                                  \
    SHOAL_INLINE complex cuCsub##f(complex a, complex b)                                               \
    {                                                                                                  \
        return make_##complex(a.x - b.x, a.y - b.y);                                                   \
    }                                                                                                  \
    SHOAL_INLINE complex cuCmul##f(complex a, complex b)                                               \
    {                                                                                                  \
        return make_##complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);                           \
    }                                                                                                  \
    SHOAL_INLINE complex cuCdiv##f(complex a, complex b)                                               \
    {                                                                                                  \
        const real scale = fmax##f(fabs##f(b.x), fabs##f(b.y)), c = b.x / scale, d = b.y / scale;      \
        const real norm = c * c + d * d;                                                               \
        return make_##complex((a.x * c + a.y * d) / norm / scale, (a.y * c - a.x * d) / norm / scale); \
    }

SHOAL_COMPLEX_ARITHMETIC(cuFloatComplex, float, f)
SHOAL_COMPLEX_ARITHMETIC(cuDoubleComplex, double, )
#undef SHOAL_COMPLEX_ARITHMETIC
#undef SHOAL_INLINE
#define make_cuComplex make_cuFloatComplex
#endif

#endif
