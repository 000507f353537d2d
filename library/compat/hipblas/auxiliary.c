/* hipBLAS's statuses, handles and copies. */
#include "hipblas/entries.h"

hipblasStatus_t hipblas_status(shoal_status status)
{
    switch (status) {
    case shoal_status_success:
    case shoal_status_size_increased:
    case shoal_status_size_unchanged: return HIPBLAS_STATUS_SUCCESS;
    case shoal_status_invalid_handle: return HIPBLAS_STATUS_NOT_INITIALIZED;
    case shoal_status_not_implemented: return HIPBLAS_STATUS_NOT_SUPPORTED;
    case shoal_status_invalid_pointer:
    case shoal_status_invalid_size:
    case shoal_status_invalid_value: return HIPBLAS_STATUS_INVALID_VALUE;
    case shoal_status_memory_error: return HIPBLAS_STATUS_ALLOC_FAILED;
    case shoal_status_internal_error: return HIPBLAS_STATUS_INTERNAL_ERROR;
    case shoal_status_arch_mismatch: return HIPBLAS_STATUS_ARCH_MISMATCH;
    default: return HIPBLAS_STATUS_UNKNOWN;
    }
}

const char *hipblasStatusToString(hipblasStatus_t status)
{
#define NAME(status) [status] = #status
    static const char *const names[] = {
        NAME(HIPBLAS_STATUS_SUCCESS),        NAME(HIPBLAS_STATUS_NOT_INITIALIZED),
        NAME(HIPBLAS_STATUS_ALLOC_FAILED),   NAME(HIPBLAS_STATUS_INVALID_VALUE),
        NAME(HIPBLAS_STATUS_MAPPING_ERROR),  NAME(HIPBLAS_STATUS_EXECUTION_FAILED),
        NAME(HIPBLAS_STATUS_INTERNAL_ERROR), NAME(HIPBLAS_STATUS_NOT_SUPPORTED),
        NAME(HIPBLAS_STATUS_ARCH_MISMATCH),  NAME(HIPBLAS_STATUS_HANDLE_IS_NULLPTR),
        NAME(HIPBLAS_STATUS_INVALID_ENUM),   NAME(HIPBLAS_STATUS_UNKNOWN),
    };
    return (size_t)status < sizeof names / sizeof *names ? names[status] : "<undefined status value>";
}

hipblasStatus_t hipblasCreate(hipblasHandle_t *handle)
{
    if (!handle) return HIPBLAS_STATUS_HANDLE_IS_NULLPTR;
    return hipblas_status(shoal_create_handle_with_env_prefix((shoal_handle *)handle, "ROCBLAS_"));
}

hipblasStatus_t hipblasDestroy(hipblasHandle_t handle)
{
    return hipblas_status(shoal_destroy_handle(handle));
}

hipblasStatus_t hipblasSetStream(hipblasHandle_t handle, hipStream_t stream)
{
    return hipblas_status(shoal_set_stream(handle, stream));
}

hipblasStatus_t hipblasGetStream(hipblasHandle_t handle, hipStream_t *stream)
{
    return hipblas_status(shoal_get_stream(handle, (void **)stream));
}

hipblasStatus_t hipblasSetWorkspace(hipblasHandle_t handle, void *workspace, size_t bytes)
{
    return hipblas_status(shoal_set_workspace(handle, workspace, bytes));
}

/* Of a setter whose only value is a mode. */
static hipblasStatus_t blaming_the_enum(shoal_status status)
{
    return status == shoal_status_invalid_value ? HIPBLAS_STATUS_INVALID_ENUM : hipblas_status(status);
}

hipblasStatus_t hipblasSetPointerMode(hipblasHandle_t handle, hipblasPointerMode_t mode)
{
    return blaming_the_enum(shoal_set_pointer_mode(handle, (shoal_pointer_mode)mode));
}

hipblasStatus_t hipblasGetPointerMode(hipblasHandle_t handle, hipblasPointerMode_t *mode)
{
    return hipblas_status(shoal_get_pointer_mode(handle, (shoal_pointer_mode *)mode));
}

hipblasStatus_t hipblasSetAtomicsMode(hipblasHandle_t handle, hipblasAtomicsMode_t mode)
{
    return blaming_the_enum(shoal_set_atomics_mode(handle, (shoal_atomics_mode)mode));
}

hipblasStatus_t hipblasGetAtomicsMode(hipblasHandle_t handle, hipblasAtomicsMode_t *mode)
{
    return hipblas_status(shoal_get_atomics_mode(handle, (shoal_atomics_mode *)mode));
}

hipblasStatus_t hipblasSetMathMode(hipblasHandle_t handle, hipblasMath_t mode)
{
    if (!handle) return HIPBLAS_STATUS_NOT_INITIALIZED;
    if ((unsigned)mode > HIPBLAS_TENSOR_OP_MATH) return HIPBLAS_STATUS_INVALID_ENUM;
    return mode <= HIPBLAS_XF32_XDL_MATH ? HIPBLAS_STATUS_SUCCESS : HIPBLAS_STATUS_NOT_SUPPORTED;
}

hipblasStatus_t hipblasGetMathMode(hipblasHandle_t handle, hipblasMath_t *mode)
{
    if (!handle) return HIPBLAS_STATUS_NOT_INITIALIZED;
    if (!mode) return HIPBLAS_STATUS_INVALID_VALUE;
    *mode = HIPBLAS_DEFAULT_MATH;
    return HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t hipblasSetVector(int n, int elemSize, const void *from, int from_inc, void *to, int to_inc)
{
    return hipblas_status(shoal_set_vector(n, elemSize, from, from_inc, to, to_inc));
}

hipblasStatus_t hipblasSetVectorAsync(int n, int elemSize, const void *from, int from_inc, void *to,
                                      int to_inc, hipStream_t stream)
{
    return hipblas_status(shoal_set_vector_async(n, elemSize, from, from_inc, to, to_inc, stream));
}

hipblasStatus_t hipblasSetMatrix(int rows, int cols, int elemSize, const void *from, int from_ld, void *to,
                                 int to_ld)
{
    return hipblas_status(shoal_set_matrix(rows, cols, elemSize, from, from_ld, to, to_ld));
}

hipblasStatus_t hipblasSetMatrixAsync(int rows, int cols, int elemSize, const void *from, int from_ld,
                                      void *to, int to_ld, hipStream_t stream)
{
    return hipblas_status(shoal_set_matrix_async(rows, cols, elemSize, from, from_ld, to, to_ld, stream));
}
