/* hipBLAS on shoalBLAS. <shoal/shoal.h> documents each routine, and porting.md the differences. */
#ifndef SHOAL_COMPAT_HIPBLAS_H
#define SHOAL_COMPAT_HIPBLAS_H

/* The release whose interface this is. */
#define hipblasVersionMajor 2
#define hipblasVersionMinor 4
#define hipblasVersionPatch 0

#include "hipblas-functions.h"
#include "hipblas-types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Where a SHOAL_ environment variable is unset, the handle reads its ROCBLAS_ spelling. */
hipblasStatus_t hipblasCreate(hipblasHandle_t *handle) SHOAL_SYMBOL(hipblasCreate);
hipblasStatus_t hipblasDestroy(hipblasHandle_t handle) SHOAL_SYMBOL(hipblasDestroy);
const char *hipblasStatusToString(hipblasStatus_t status) SHOAL_SYMBOL(hipblasStatusToString);

hipblasStatus_t hipblasSetStream(hipblasHandle_t handle, hipStream_t stream) SHOAL_SYMBOL(hipblasSetStream);
hipblasStatus_t hipblasGetStream(hipblasHandle_t handle, hipStream_t *stream) SHOAL_SYMBOL(hipblasGetStream);
hipblasStatus_t hipblasSetWorkspace(hipblasHandle_t handle, void *workspace, size_t bytes)
    SHOAL_SYMBOL(hipblasSetWorkspace);
hipblasStatus_t hipblasSetPointerMode(hipblasHandle_t handle, hipblasPointerMode_t mode)
    SHOAL_SYMBOL(hipblasSetPointerMode);
hipblasStatus_t hipblasGetPointerMode(hipblasHandle_t handle, hipblasPointerMode_t *mode)
    SHOAL_SYMBOL(hipblasGetPointerMode);
hipblasStatus_t hipblasSetAtomicsMode(hipblasHandle_t handle, hipblasAtomicsMode_t mode)
    SHOAL_SYMBOL(hipblasSetAtomicsMode);
hipblasStatus_t hipblasGetAtomicsMode(hipblasHandle_t handle, hipblasAtomicsMode_t *mode)
    SHOAL_SYMBOL(hipblasGetAtomicsMode);

/* HIPBLAS_XF32_XDL_MATH is accepted, and the mode stays the default. */
hipblasStatus_t hipblasSetMathMode(hipblasHandle_t handle, hipblasMath_t mode)
    SHOAL_SYMBOL(hipblasSetMathMode);
hipblasStatus_t hipblasGetMathMode(hipblasHandle_t handle, hipblasMath_t *mode)
    SHOAL_SYMBOL(hipblasGetMathMode);

/* The addresses tell the direction, so a Set and its Get are one function. */
hipblasStatus_t hipblasSetVector(int n, int elemSize, const void *from, int from_inc, void *to, int to_inc)
    SHOAL_SYMBOL(hipblasSetVector);
hipblasStatus_t hipblasSetVectorAsync(int n, int elemSize, const void *from, int from_inc, void *to,
                                      int to_inc, hipStream_t stream) SHOAL_SYMBOL(hipblasSetVectorAsync);
hipblasStatus_t hipblasSetMatrix(int rows, int cols, int elemSize, const void *from, int from_ld, void *to,
                                 int to_ld) SHOAL_SYMBOL(hipblasSetMatrix);
hipblasStatus_t hipblasSetMatrixAsync(int rows, int cols, int elemSize, const void *from, int from_ld,
                                      void *to, int to_ld, hipStream_t stream)
    SHOAL_SYMBOL(hipblasSetMatrixAsync);
#define hipblasGetVector hipblasSetVector
#define hipblasGetVectorAsync hipblasSetVectorAsync
#define hipblasGetMatrix hipblasSetMatrix
#define hipblasGetMatrixAsync hipblasSetMatrixAsync

#ifdef __cplusplus
}
#endif

#endif
