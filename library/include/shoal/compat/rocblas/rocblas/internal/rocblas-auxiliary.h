/* Handles, their settings and the version. */
#ifndef SHOAL_COMPAT_ROCBLAS_AUXILIARY_H
#define SHOAL_COMPAT_ROCBLAS_AUXILIARY_H

#include "rocblas-types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Where a SHOAL_ environment variable is unset, the handle reads its ROCBLAS_ spelling. */
rocblas_status rocblas_create_handle(rocblas_handle *handle) SHOAL_SYMBOL(rocblas_create_handle);
rocblas_status rocblas_destroy_handle(rocblas_handle handle) SHOAL_SYMBOL(destroy_handle);
void rocblas_initialize(void) SHOAL_SYMBOL(initialize);

rocblas_status rocblas_set_stream(rocblas_handle handle, hipStream_t stream) SHOAL_SYMBOL(set_stream);
rocblas_status rocblas_get_stream(rocblas_handle handle, hipStream_t *stream) SHOAL_SYMBOL(get_stream);
rocblas_status rocblas_set_pointer_mode(rocblas_handle handle, rocblas_pointer_mode mode)
    SHOAL_SYMBOL(set_pointer_mode);
rocblas_status rocblas_get_pointer_mode(rocblas_handle handle, rocblas_pointer_mode *mode)
    SHOAL_SYMBOL(get_pointer_mode);
rocblas_status rocblas_set_atomics_mode(rocblas_handle handle, rocblas_atomics_mode mode)
    SHOAL_SYMBOL(set_atomics_mode);
rocblas_status rocblas_get_atomics_mode(rocblas_handle handle, rocblas_atomics_mode *mode)
    SHOAL_SYMBOL(get_atomics_mode);
rocblas_status rocblas_set_math_mode(rocblas_handle handle, rocblas_math_mode mode)
    SHOAL_SYMBOL(set_math_mode);
rocblas_status rocblas_get_math_mode(rocblas_handle handle, rocblas_math_mode *mode)
    SHOAL_SYMBOL(get_math_mode);
rocblas_status rocblas_set_performance_metric(rocblas_handle handle, rocblas_performance_metric metric)
    SHOAL_SYMBOL(set_performance_metric);
rocblas_status rocblas_get_performance_metric(rocblas_handle handle, rocblas_performance_metric *metric)
    SHOAL_SYMBOL(get_performance_metric);
rocblas_status rocblas_set_start_stop_events(rocblas_handle handle, hipEvent_t start, hipEvent_t stop)
    SHOAL_SYMBOL(set_start_stop_events);
rocblas_pointer_mode rocblas_pointer_to_mode(void *pointer) SHOAL_SYMBOL(pointer_to_mode);
rocblas_status rocblas_set_batch_alpha_stride(rocblas_handle handle, rocblas_stride stride)
    SHOAL_SYMBOL(set_batch_alpha_stride);
rocblas_status rocblas_get_batch_alpha_stride(rocblas_handle handle, rocblas_stride *stride)
    SHOAL_SYMBOL(get_batch_alpha_stride);
rocblas_status rocblas_set_batch_beta_stride(rocblas_handle handle, rocblas_stride stride)
    SHOAL_SYMBOL(set_batch_beta_stride);
rocblas_status rocblas_get_batch_beta_stride(rocblas_handle handle, rocblas_stride *stride)
    SHOAL_SYMBOL(get_batch_beta_stride);
rocblas_status rocblas_set_size_check(rocblas_handle handle, rocblas_size_check mode)
    SHOAL_SYMBOL(set_size_check);
rocblas_status rocblas_get_size_check(rocblas_handle handle, rocblas_size_check *mode)
    SHOAL_SYMBOL(get_size_check);
rocblas_status rocblas_get_size_error(rocblas_handle handle) SHOAL_SYMBOL(get_size_error);

rocblas_status rocblas_start_device_memory_size_query(rocblas_handle handle)
    SHOAL_SYMBOL(start_device_memory_size_query);
rocblas_status rocblas_stop_device_memory_size_query(rocblas_handle handle, size_t *size)
    SHOAL_SYMBOL(stop_device_memory_size_query);
bool rocblas_is_device_memory_size_query(rocblas_handle handle) SHOAL_SYMBOL(is_device_memory_size_query);
rocblas_status rocblas_set_workspace(rocblas_handle handle, void *address, size_t size)
    SHOAL_SYMBOL(set_workspace);
rocblas_status rocblas_set_device_memory_size(rocblas_handle handle, size_t size)
    SHOAL_SYMBOL(set_device_memory_size);
rocblas_status rocblas_get_device_memory_size(rocblas_handle handle, size_t *size)
    SHOAL_SYMBOL(get_device_memory_size);
bool rocblas_is_managing_device_memory(rocblas_handle handle) SHOAL_SYMBOL(is_managing_device_memory);
bool rocblas_is_user_managing_device_memory(rocblas_handle handle)
    SHOAL_SYMBOL(is_user_managing_device_memory);

const char *rocblas_status_to_string(rocblas_status status) SHOAL_SYMBOL(rocblas_status_to_string);
const char *rocblas_last_error(void) SHOAL_SYMBOL(last_error);
rocblas_status rocblas_get_version_string_size(size_t *size) SHOAL_SYMBOL(get_version_string_size);
rocblas_status rocblas_get_version_string(char *buffer, size_t size) SHOAL_SYMBOL(get_version_string);

#ifdef __cplusplus
}
#endif

#endif
