/* The legacy cuBLAS API on shoalBLAS. A routine returns nothing: cublasGetError() tells whether one failed.
 */
#ifndef CUBLAS_H_ /* NVIDIA's own guard, by which cublas_v2.h refuses to follow */
#define CUBLAS_H_

#ifdef CUBLAS_V2_H_
#error "cublas.h cannot be used with cublas_v2.h; <shoal/shoal.h> can"
#endif

#include "../cuda_types.h"
#include "../symbol.h"
#include "cublas_routines.h"

/* The release whose interface this is. */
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

/* The process has one context, on the device that was current at cublasInit(). */
cublasStatus cublasInit(void) SHOAL_SYMBOL(cublasInit);
cublasStatus cublasShutdown(void) SHOAL_SYMBOL(cublasShutdown);
cublasStatus cublasSetKernelStream(cudaStream_t stream) SHOAL_SYMBOL(cublasSetKernelStream);
cublasStatus cublasGetVersion(int *version) SHOAL_SYMBOL(cublasGetVersion);

/* Returns the latest failure of a routine, and forgets it. */
cublasStatus cublasGetError(void) SHOAL_SYMBOL(cublasGetError);
void cublasXerbla(const char *routine, int parameter) SHOAL_SYMBOL(cublasXerbla);

cublasStatus cublasAlloc(int n, int elemSize, void **memory) SHOAL_SYMBOL(cublasAlloc);
cublasStatus cublasFree(void *memory) SHOAL_SYMBOL(cublasFree);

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

#ifdef __cplusplus
}
#endif

#endif
