/* cuBLAS v2's handles and their settings. The modes that we have too have our values. */
#include "cublas/handle.h"

#include <stdlib.h>

#include "cublas/common.h"

static cublasStatus_t answer(shoal_status status)
{
    return cublas_status(status, CUBLAS_STATUS_INTERNAL_ERROR);
}

static cublasStatus_t check(cublasHandle_t handle, bool is_valid)
{
    if (!handle) return CUBLAS_STATUS_NOT_INITIALIZED;
    return is_valid ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE;
}

cublasStatus_t cublasCreate_v2(cublasHandle_t *handle)
{
    if (!handle) return CUBLAS_STATUS_INVALID_VALUE;
    *handle = calloc(1, sizeof **handle);
    if (!*handle) return CUBLAS_STATUS_ALLOC_FAILED;
    const shoal_status status = shoal_create_handle(&(*handle)->ours);
    if (status != shoal_status_success) {
        free(*handle);
        *handle = NULL;
    }
    return cublas_status(status, CUBLAS_STATUS_NOT_INITIALIZED);
}

cublasStatus_t cublasDestroy_v2(cublasHandle_t handle)
{
    if (!handle) return CUBLAS_STATUS_NOT_INITIALIZED;
    const shoal_status status = shoal_destroy_handle(handle->ours);
    release_buffers(handle->buffers);
    free(handle);
    return answer(status);
}

cublasStatus_t cublasGetVersion_v2(cublasHandle_t handle, int *version)
{
    (void)handle; /* it may be null */
    if (!version) return CUBLAS_STATUS_INVALID_VALUE;
    *version = CUBLAS_VERSION;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetProperty(libraryPropertyType property, int *value)
{
    static const int parts[] = {[MAJOR_VERSION] = CUBLAS_VER_MAJOR,
                                [MINOR_VERSION] = CUBLAS_VER_MINOR,
                                [PATCH_LEVEL] = CUBLAS_VER_PATCH};
    if (!value || (unsigned)property > PATCH_LEVEL) return CUBLAS_STATUS_INVALID_VALUE;
    *value = parts[property];
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream)
{
    const shoal_status status = shoal_set_stream(cublas_handle(handle), stream);
    if (status != shoal_status_success || shoal_is_managing_device_memory(handle->ours))
        return answer(status);
    return cublasSetWorkspace_v2(handle, NULL, 0);
}

cublasStatus_t cublasGetStream_v2(cublasHandle_t handle, cudaStream_t *stream)
{
    return answer(shoal_get_stream(cublas_handle(handle), (void **)stream));
}

cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void *workspace, size_t bytes)
{
    return answer(shoal_set_workspace(cublas_handle(handle), workspace, bytes));
}

cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t mode)
{
    return answer(shoal_set_pointer_mode(cublas_handle(handle), (shoal_pointer_mode)mode));
}

cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t *mode)
{
    return answer(shoal_get_pointer_mode(cublas_handle(handle), (shoal_pointer_mode *)mode));
}

cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode)
{
    return answer(shoal_set_atomics_mode(cublas_handle(handle), (shoal_atomics_mode)mode));
}

cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t *mode)
{
    return answer(shoal_get_atomics_mode(cublas_handle(handle), (shoal_atomics_mode *)mode));
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode)
{
    const cublasStatus_t status =
        check(handle, (unsigned)mode < 2 * CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION);
    if (status == CUBLAS_STATUS_SUCCESS) handle->math_mode = mode;
    return status;
}

cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t *mode)
{
    const cublasStatus_t status = check(handle, mode);
    if (status == CUBLAS_STATUS_SUCCESS) *mode = handle->math_mode;
    return status;
}

cublasStatus_t cublasSetSmCountTarget(cublasHandle_t handle, int count)
{
    const cublasStatus_t status = check(handle, count >= 0);
    if (status == CUBLAS_STATUS_SUCCESS) handle->processors = count;
    return status;
}

cublasStatus_t cublasGetSmCountTarget(cublasHandle_t handle, int *count)
{
    const cublasStatus_t status = check(handle, count);
    if (status == CUBLAS_STATUS_SUCCESS) *count = handle->processors;
    return status;
}

cublasStatus_t cublasSetEmulationStrategy(cublasHandle_t handle, cublasEmulationStrategy_t strategy)
{
    return check(handle, (unsigned)strategy <= CUBLAS_EMULATION_STRATEGY_EAGER);
}

cublasStatus_t cublasSetFixedPointEmulationMantissaControl(cublasHandle_t handle, int control)
{
    return check(handle, control == 0 || control == 1);
}

cublasStatus_t cublasSetFixedPointEmulationMaxMantissaBitCount(cublasHandle_t handle, int count)
{
    return check(handle, count >= 0);
}

cublasStatus_t cublasSetFixedPointEmulationMantissaBitOffset(cublasHandle_t handle, int offset)
{
    (void)offset;
    return check(handle, true);
}
