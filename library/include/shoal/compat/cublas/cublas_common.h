/* What cublas.h and cublas_v2.h share: the version, the statuses and the copies. */
#ifndef SHOAL_COMPAT_CUBLAS_COMMON_H
#define SHOAL_COMPAT_CUBLAS_COMMON_H

#include "../cuda_types.h"
#include "../symbol.h"

/* The release whose interface this is. */
#define CUBLAS_VER_MAJOR 13
#define CUBLAS_VER_MINOR 1
#define CUBLAS_VER_PATCH 0
#define CUBLAS_VERSION 130100

typedef enum {
    CUBLAS_STATUS_SUCCESS = 0,
    CUBLAS_STATUS_NOT_INITIALIZED = 1,
    CUBLAS_STATUS_ALLOC_FAILED = 3,
    CUBLAS_STATUS_INVALID_VALUE = 7,
    CUBLAS_STATUS_ARCH_MISMATCH = 8,
    CUBLAS_STATUS_MAPPING_ERROR = 11,
    CUBLAS_STATUS_EXECUTION_FAILED = 13,
    CUBLAS_STATUS_INTERNAL_ERROR = 14,
    CUBLAS_STATUS_NOT_SUPPORTED = 15,
    CUBLAS_STATUS_LICENSE_ERROR = 16
} cublasStatus_t;
typedef cublasStatus_t cublasStatus;

#ifdef __cplusplus
extern "C" {
#endif

void cublasXerbla(const char *routine, int parameter) SHOAL_SYMBOL(cublasXerbla);
const char *cublasGetStatusName(cublasStatus_t status) SHOAL_SYMBOL(cublasGetStatusName);
const char *cublasGetStatusString(cublasStatus_t status) SHOAL_SYMBOL(cublasGetStatusString);

/* The addresses tell the direction, so a Set and its Get are one function. */
cublasStatus cublasSetVector(int n, int elemSize, const void *from, int from_inc, void *to, int to_inc)
    SHOAL_SYMBOL(cublasSetVector);
cublasStatus cublasSetVectorAsync(int n, int elemSize, const void *from, int from_inc, void *to, int to_inc,
                                  cudaStream_t stream) SHOAL_SYMBOL(cublasSetVectorAsync);
cublasStatus cublasSetMatrix(int rows, int cols, int elemSize, const void *from, int from_ld, void *to,
                             int to_ld) SHOAL_SYMBOL(cublasSetMatrix);
cublasStatus cublasSetMatrixAsync(int rows, int cols, int elemSize, const void *from, int from_ld, void *to,
                                  int to_ld, cudaStream_t stream) SHOAL_SYMBOL(cublasSetMatrixAsync);
#define cublasGetVector cublasSetVector
#define cublasGetVectorAsync cublasSetVectorAsync
#define cublasGetMatrix cublasSetMatrix
#define cublasGetMatrixAsync cublasSetMatrixAsync

cublasStatus cublasSetVector_64(int64_t n, int64_t elemSize, const void *from, int64_t from_inc, void *to,
                                int64_t to_inc) SHOAL_SYMBOL(cublasSetVector_64);
cublasStatus cublasSetVectorAsync_64(int64_t n, int64_t elemSize, const void *from, int64_t from_inc,
                                     void *to, int64_t to_inc, cudaStream_t stream)
    SHOAL_SYMBOL(cublasSetVectorAsync_64);
cublasStatus cublasSetMatrix_64(int64_t rows, int64_t cols, int64_t elemSize, const void *from,
                                int64_t from_ld, void *to, int64_t to_ld) SHOAL_SYMBOL(cublasSetMatrix_64);
cublasStatus cublasSetMatrixAsync_64(int64_t rows, int64_t cols, int64_t elemSize, const void *from,
                                     int64_t from_ld, void *to, int64_t to_ld, cudaStream_t stream)
    SHOAL_SYMBOL(cublasSetMatrixAsync_64);
#define cublasGetVector_64 cublasSetVector_64
#define cublasGetVectorAsync_64 cublasSetVectorAsync_64
#define cublasGetMatrix_64 cublasSetMatrix_64
#define cublasGetMatrixAsync_64 cublasSetMatrixAsync_64

#ifdef __cplusplus
}
#endif

#endif
