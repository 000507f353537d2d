/* hipBLAS 2's types or, with HIPBLAS_V2 defined, those of hipBLAS 3. */
#ifndef SHOAL_COMPAT_HIPBLAS_TYPES_H
#define SHOAL_COMPAT_HIPBLAS_TYPES_H

#include "../../complex_class.h"
#include "../../hip_types.h"
#include "../../symbol.h"

/* hipBLAS brings HIP's host functions along. A hip build installs none of ours. */
#if defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_HCC__) || defined(__HIP__) || \
    defined(SHOAL_HIP_ON_NVIDIA)
#include <hip/hip_runtime_api.h>

#include <hip/hip_complex.h>
#include <hip/library_types.h>
#else
#include "../../hip_numbers.h"
#if __has_include("../hip/hip_runtime_api.h")
#include "../hip/hip_runtime_api.h"
#endif
#endif

/* It is a shoal_handle, and so a rocblas_handle. */
typedef void *hipblasHandle_t;
typedef int64_t hipblasStride;

#ifdef HIPBLAS_USE_HIP_HALF
#include <hip/hip_fp16.h>
typedef __half hipblasHalf;
#else
typedef uint16_t hipblasHalf;
#endif
typedef shoal_bfloat16 hipblasBfloat16;

SHOAL_COMPLEX_CLASS(hipblasComplex, float);
SHOAL_COMPLEX_CLASS(hipblasDoubleComplex, double);

typedef enum {
    HIPBLAS_STATUS_SUCCESS = 0,
    HIPBLAS_STATUS_NOT_INITIALIZED = 1,
    HIPBLAS_STATUS_ALLOC_FAILED = 2,
    HIPBLAS_STATUS_INVALID_VALUE = 3,
    HIPBLAS_STATUS_MAPPING_ERROR = 4,
    HIPBLAS_STATUS_EXECUTION_FAILED = 5,
    HIPBLAS_STATUS_INTERNAL_ERROR = 6,
    HIPBLAS_STATUS_NOT_SUPPORTED = 7,
    HIPBLAS_STATUS_ARCH_MISMATCH = 8,
    HIPBLAS_STATUS_HANDLE_IS_NULLPTR = 9,
    HIPBLAS_STATUS_INVALID_ENUM = 10,
    HIPBLAS_STATUS_UNKNOWN = 11
} hipblasStatus_t;

typedef enum {
    HIPBLAS_SIDE_LEFT = shoal_side_left,
    HIPBLAS_SIDE_RIGHT = shoal_side_right,
    HIPBLAS_SIDE_BOTH = shoal_side_both
} hipblasSideMode_t;

typedef enum {
    HIPBLAS_FILL_MODE_UPPER = shoal_fill_upper,
    HIPBLAS_FILL_MODE_LOWER = shoal_fill_lower,
    HIPBLAS_FILL_MODE_FULL = shoal_fill_full
} hipblasFillMode_t;

typedef enum {
    HIPBLAS_OP_N = shoal_operation_none,
    HIPBLAS_OP_T = shoal_operation_transpose,
    HIPBLAS_OP_C = shoal_operation_conjugate_transpose
} hipblasOperation_t;

typedef enum {
    HIPBLAS_DIAG_NON_UNIT = shoal_diagonal_non_unit,
    HIPBLAS_DIAG_UNIT = shoal_diagonal_unit
} hipblasDiagType_t;

typedef enum {
    HIPBLAS_POINTER_MODE_HOST = shoal_pointer_mode_host,
    HIPBLAS_POINTER_MODE_DEVICE = shoal_pointer_mode_device
} hipblasPointerMode_t;

typedef enum {
    HIPBLAS_ATOMICS_NOT_ALLOWED = shoal_atomics_not_allowed,
    HIPBLAS_ATOMICS_ALLOWED = shoal_atomics_allowed
} hipblasAtomicsMode_t;

typedef enum {
    HIPBLAS_DEFAULT_MATH = 0,
    HIPBLAS_XF32_XDL_MATH = 1,
    HIPBLAS_PEDANTIC_MATH = 2,
    HIPBLAS_TF32_TENSOR_OP_MATH = 3,
    HIPBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 4,
    HIPBLAS_TENSOR_OP_MATH = 5
} hipblasMath_t;

typedef enum {
    HIPBLAS_COMPUTE_16F = 0,
    HIPBLAS_COMPUTE_16F_PEDANTIC = 1,
    HIPBLAS_COMPUTE_32F = 2,
    HIPBLAS_COMPUTE_32F_PEDANTIC = 3,
    HIPBLAS_COMPUTE_32F_FAST_16F = 4,
    HIPBLAS_COMPUTE_32F_FAST_16BF = 5,
    HIPBLAS_COMPUTE_32F_FAST_TF32 = 6,
    HIPBLAS_COMPUTE_64F = 7,
    HIPBLAS_COMPUTE_64F_PEDANTIC = 8,
    HIPBLAS_COMPUTE_32I = 9,
    HIPBLAS_COMPUTE_32I_PEDANTIC = 10
} hipblasComputeType_t;

typedef enum { HIPBLAS_GEMM_DEFAULT = 160 } hipblasGemmAlgo_t;

/* The shoal_ names are the types of the functions that have no _v2 in theirs. */
#ifdef HIPBLAS_V2
typedef hipComplex shoal_hipblas_complex;
typedef hipDoubleComplex shoal_hipblas_double_complex;
typedef hipblasComputeType_t shoal_hipblas_compute_type;

typedef hipDataType hipblasDatatype_t;
#define HIPBLAS_R_16F HIP_R_16F
#define HIPBLAS_R_32F HIP_R_32F
#define HIPBLAS_R_64F HIP_R_64F
#define HIPBLAS_C_16F HIP_C_16F
#define HIPBLAS_C_32F HIP_C_32F
#define HIPBLAS_C_64F HIP_C_64F
#define HIPBLAS_R_8I HIP_R_8I
#define HIPBLAS_R_32I HIP_R_32I
#define HIPBLAS_R_16B HIP_R_16BF
#else
typedef enum {
    HIPBLAS_R_16F = 150,
    HIPBLAS_R_32F = 151,
    HIPBLAS_R_64F = 152,
    HIPBLAS_C_16F = 153,
    HIPBLAS_C_32F = 154,
    HIPBLAS_C_64F = 155,
    HIPBLAS_R_8I = 160,
    HIPBLAS_R_32I = 162,
    HIPBLAS_R_16B = 168
} hipblasDatatype_t;

typedef hipblasComplex shoal_hipblas_complex;
typedef hipblasDoubleComplex shoal_hipblas_double_complex;
typedef hipblasDatatype_t shoal_hipblas_compute_type;
#endif

#endif
