/* cuBLAS's present API on shoalBLAS. porting.md lists the differences. */
#ifndef CUBLAS_V2_H_ /* NVIDIA's own guard, so that its other headers do not bring its cublas_v2.h along */
#define CUBLAS_V2_H_

#ifdef CUBLAS_H_
#error "cublas_v2.h cannot be used with cublas.h; <shoal/shoal.h> can"
#endif

#include "cublas_api.h"
#include "cublas_v2_names.h"

#define cublasCreate cublasCreate_v2
#define cublasDestroy cublasDestroy_v2
#define cublasGetVersion cublasGetVersion_v2
#define cublasSetWorkspace cublasSetWorkspace_v2
#define cublasSetStream cublasSetStream_v2
#define cublasGetStream cublasGetStream_v2
#define cublasSetPointerMode cublasSetPointerMode_v2
#define cublasGetPointerMode cublasGetPointerMode_v2

#endif
