/* The legacy cuBLAS API on shoalBLAS. A routine returns nothing: cublasGetError() tells whether one failed.
 */
#ifndef CUBLAS_H_ /* NVIDIA's own guard, by which cublas_v2.h refuses to follow */
#define CUBLAS_H_

#ifdef CUBLAS_V2_H_
#error "cublas.h cannot be used with cublas_v2.h; <shoal/shoal.h> can"
#endif

#include "cublas_common.h"
#include "cublas_routines.h"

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

cublasStatus cublasAlloc(int n, int elemSize, void **memory) SHOAL_SYMBOL(cublasAlloc);
cublasStatus cublasFree(void *memory) SHOAL_SYMBOL(cublasFree);

#ifdef __cplusplus
}
#endif

#endif
