/* cublas_v2.h, and hipblas.h with hipBLAS 3's types, linked as a user links them. It is C99, and also C++. */
#define HIPBLAS_V2
#include <cublas_v2.h>
#include <hip/hip_complex.h>
#include <hip/hip_runtime.h>
#include <hipblas/hipblas.h>

#if defined(__cplusplus) && defined(SHOAL_COMPAT_HIP_NUMBERS_H)
#define HAS_OUR_OPERATORS
/* A program's own operator comes first. */
static hipComplex operator+(hipComplex, hipComplex)
{
    return {7, 7};
}
#endif

/* With no handle, a call needs no device. */
int main(void)
{
    const hipDoubleComplex a = make_hipDoubleComplex(3, -4), b = hipCmul(a, hipConj(a));
    const cuComplex c = make_cuComplex(1, 0);
    const hipblasDatatype_t type = HIPBLAS_R_64F;
    int failures = hipCreal(b) != 25 || type != HIP_R_64F;
    failures += hipblasZscal(NULL, 1, &a, NULL, 1) != HIPBLAS_STATUS_NOT_INITIALIZED;
    failures += hipblasGemmEx(NULL, HIPBLAS_OP_N, HIPBLAS_OP_N, 1, 1, 1, &a, NULL, HIP_C_64F, 1, NULL,
                              HIP_C_64F, 1, &b, NULL, HIP_C_64F, 1, HIPBLAS_COMPUTE_64F,
                              HIPBLAS_GEMM_DEFAULT) != HIPBLAS_STATUS_NOT_INITIALIZED;
    failures += cublasCscal(NULL, 1, &c, NULL, 1) != CUBLAS_STATUS_NOT_INITIALIZED;
#ifdef __cplusplus
    failures += hipblasComplex(1, 2).imag() != 2 || hipComplex(1.0F, 2.0F).y != 2;
    failures += cublasGemmEx(NULL, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, &c, NULL, CUDA_C_32F, 1, NULL,
                             CUDA_C_32F, 1, &c, NULL, CUDA_C_32F, 1, CUDA_C_32F,
                             CUBLAS_GEMM_DEFAULT) != CUBLAS_STATUS_NOT_INITIALIZED;
#endif
#ifdef HAS_OUR_OPERATORS
    hipDoubleComplex sum = a + b;
    failures += sum != hipDoubleComplex(28, -4) || !(b - sum == -a) || a == hipConj(a);
    failures += (sum -= b) != a || (sum += a) != hipDoubleComplex(6, -8);
    failures += hipComplex(1, 0) + hipComplex(2, 0) != hipComplex(7, 7);
#endif
    return failures;
}
