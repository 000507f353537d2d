/* The CUDA types that cuBLAS's and MAGMA's headers bring with them: the toolkit's if it is on the include
 * path, and otherwise look-alikes. */
#ifndef SHOAL_COMPAT_CUDA_TYPES_H
#define SHOAL_COMPAT_CUDA_TYPES_H

#if __has_include(<cuComplex.h>) && !defined(__HIP__) && !defined(__HIP_PLATFORM_AMD__)
#include <cuComplex.h>
#include <cuda_runtime.h>
#else
#include "../types.h"

typedef struct CUstream_st *cudaStream_t;
typedef shoal_float_complex cuFloatComplex, cuComplex;
typedef shoal_double_complex cuDoubleComplex;

#define SHOAL_COMPLEX_PARTS(complex, real, real_part, imaginary_part) \
    static inline complex make_##complex(real x, real y)              \
    {                                                                 \
        const complex z = {x, y};                                     \
        return z;                                                     \
    }                                                                 \
    static inline real real_part(complex z)                           \
    {                                                                 \
        return z.x;                                                   \
    }                                                                 \
    static inline real imaginary_part(complex z)                      \
    {                                                                 \
        return z.y;                                                   \
    }

SHOAL_COMPLEX_PARTS(cuFloatComplex, float, cuCrealf, cuCimagf)
SHOAL_COMPLEX_PARTS(cuDoubleComplex, double, cuCreal, cuCimag)
#undef SHOAL_COMPLEX_PARTS
#define make_cuComplex make_cuFloatComplex
#endif

#endif
