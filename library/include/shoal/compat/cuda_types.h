/* The CUDA types that cuBLAS's and MAGMA's headers bring with them: the toolkit's if it is on the include
 * path, and otherwise look-alikes. */
#ifndef SHOAL_COMPAT_CUDA_TYPES_H
#define SHOAL_COMPAT_CUDA_TYPES_H

#if __has_include(<cuComplex.h>) && !defined(__HIP__) && !defined(__HIP_PLATFORM_AMD__)
#include <cuComplex.h>
#include <cuda_runtime.h>
#else
#define SHOAL_CUDA_LOOK_ALIKES
#include "../types.h"
#include "complex_arithmetic.h"

typedef struct CUstream_st *cudaStream_t;
typedef shoal_float_complex cuFloatComplex, cuComplex;
typedef shoal_double_complex cuDoubleComplex;

SHOAL_COMPLEX_ARITHMETIC(cu, cuFloatComplex, float, f)
SHOAL_COMPLEX_ARITHMETIC(cu, cuDoubleComplex, double, )
#define make_cuComplex make_cuFloatComplex
#endif

#endif
