/* The functions of cublas_v2.h, under their full names. */
#ifndef CUBLAS_API_H_ /* NVIDIA's own guard */
#define CUBLAS_API_H_

#include "cublas_types.h"
#include "cublas_v2_routines.h"

#ifdef __cplusplus
extern "C" {
#endif

cublasStatus_t cublasCreate_v2(cublasHandle_t *handle) SHOAL_SYMBOL(cublasCreate_v2);
cublasStatus_t cublasDestroy_v2(cublasHandle_t handle) SHOAL_SYMBOL(cublasDestroy_v2);
cublasStatus_t cublasGetVersion_v2(cublasHandle_t handle, int *version) SHOAL_SYMBOL(cublasGetVersion_v2);
cublasStatus_t cublasGetProperty(libraryPropertyType property, int *value) SHOAL_SYMBOL(cublasGetProperty);

/* Setting a stream ends the loan of a workspace. */
cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream)
    SHOAL_SYMBOL(cublasSetStream_v2);
cublasStatus_t cublasGetStream_v2(cublasHandle_t handle, cudaStream_t *stream)
    SHOAL_SYMBOL(cublasGetStream_v2);
cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void *workspace, size_t bytes)
    SHOAL_SYMBOL(cublasSetWorkspace_v2);
cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t mode)
    SHOAL_SYMBOL(cublasSetPointerMode_v2);
cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t *mode)
    SHOAL_SYMBOL(cublasGetPointerMode_v2);

/* These three are kept, and change nothing that is computed. */
cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode)
    SHOAL_SYMBOL(cublasSetAtomicsMode);
cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t *mode)
    SHOAL_SYMBOL(cublasGetAtomicsMode);
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) SHOAL_SYMBOL(cublasSetMathMode);
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t *mode) SHOAL_SYMBOL(cublasGetMathMode);
cublasStatus_t cublasSetSmCountTarget(cublasHandle_t handle, int count) SHOAL_SYMBOL(cublasSetSmCountTarget);
cublasStatus_t cublasGetSmCountTarget(cublasHandle_t handle, int *count) SHOAL_SYMBOL(cublasGetSmCountTarget);

/* Nothing is emulated, so these only check their arguments. The control is a cudaEmulationMantissaControl,
 * which older toolkits lack. */
cublasStatus_t cublasSetEmulationStrategy(cublasHandle_t handle, cublasEmulationStrategy_t strategy)
    SHOAL_SYMBOL(cublasSetEmulationStrategy);
cublasStatus_t cublasSetFixedPointEmulationMantissaControl(cublasHandle_t handle, int control)
    SHOAL_SYMBOL(cublasSetFixedPointEmulationMantissaControl);
cublasStatus_t cublasSetFixedPointEmulationMaxMantissaBitCount(cublasHandle_t handle, int count)
    SHOAL_SYMBOL(cublasSetFixedPointEmulationMaxMantissaBitCount);
cublasStatus_t cublasSetFixedPointEmulationMantissaBitOffset(cublasHandle_t handle, int offset)
    SHOAL_SYMBOL(cublasSetFixedPointEmulationMantissaBitOffset);

#ifdef __cplusplus
}
#endif

#endif
