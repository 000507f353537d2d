/* Handles, their settings, errors and the version.
 *
 * A function that takes a handle tests it first, and returns invalid_handle for a null or foreign one.
 * A null output argument is invalid_pointer, and a mode outside its enum is invalid_value. */
#ifndef SHOAL_HANDLE_H
#define SHOAL_HANDLE_H

#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Binds the current device and the default stream, and reads the SHOAL_ environment variables. Calls run on
 * that device, and with CUDA in the context that is current now, whichever is current when they are made. */
SHOAL_API shoal_status shoal_create_handle(shoal_handle *handle);

/* For wrappers: where a SHOAL_ variable is unset, reads the one that starts with `prefix` ("ROCBLAS_"). */
SHOAL_API shoal_status shoal_create_handle_with_env_prefix(shoal_handle *handle, const char *prefix);

/* May wait for the handle's queued work. With HIP, graphs captured through it must not be launched again. */
SHOAL_API shoal_status shoal_destroy_handle(shoal_handle handle);

/* Optional: loads the kernels on the current device now, as the first shoal_create_handle() would. */
SHOAL_API void shoal_initialize(void);

/* The stream is a cudaStream_t or a hipStream_t, and NULL is the default one. Nothing is synchronised. */
SHOAL_API shoal_status shoal_set_stream(shoal_handle handle, void *stream);
SHOAL_API shoal_status shoal_get_stream(shoal_handle handle, void **stream);

/* A host scalar is read during the call. A device scalar is read when the work runs, and costs no wait. */
SHOAL_API shoal_status shoal_set_pointer_mode(shoal_handle handle, shoal_pointer_mode mode);
SHOAL_API shoal_status shoal_get_pointer_mode(shoal_handle handle, shoal_pointer_mode *mode);

SHOAL_API shoal_status shoal_set_atomics_mode(shoal_handle handle, shoal_atomics_mode mode);
SHOAL_API shoal_status shoal_get_atomics_mode(shoal_handle handle, shoal_atomics_mode *mode);

/* In device pointer mode, problem i of a batch takes alpha[i * stride], and beta likewise. The default, 0,
 * shares one scalar. Host pointer mode ignores the strides. */
SHOAL_API shoal_status shoal_set_batch_alpha_stride(shoal_handle handle, shoal_stride stride);
SHOAL_API shoal_status shoal_get_batch_alpha_stride(shoal_handle handle, shoal_stride *stride);
SHOAL_API shoal_status shoal_set_batch_beta_stride(shoal_handle handle, shoal_stride stride);
SHOAL_API shoal_status shoal_get_batch_beta_stride(shoal_handle handle, shoal_stride *stride);

SHOAL_API shoal_status shoal_set_math_mode(shoal_handle handle, shoal_math_mode mode);
SHOAL_API shoal_status shoal_get_math_mode(shoal_handle handle, shoal_math_mode *mode);
SHOAL_API shoal_status shoal_set_performance_metric(shoal_handle handle, shoal_performance_metric metric);
SHOAL_API shoal_status shoal_get_performance_metric(shoal_handle handle, shoal_performance_metric *metric);

/* Each routine records these events of the runtime before and after its work. Either may be NULL. */
SHOAL_API shoal_status shoal_set_start_stop_events(shoal_handle handle, void *start, void *stop);

/* The device mode for a pointer to device memory, and the host mode for any other. */
SHOAL_API shoal_pointer_mode shoal_pointer_to_mode(void *pointer);

/* The default is immediate. Under stream capture the check is always deferred. */
SHOAL_API shoal_status shoal_set_size_check(shoal_handle handle, shoal_size_check mode);
SHOAL_API shoal_status shoal_get_size_check(shoal_handle handle, shoal_size_check *mode);

/* Waits for the stream, then returns and clears the first deferred error. After invalid_size,
 * shoal_last_error() names the problem, the argument and its value. */
SHOAL_API shoal_status shoal_get_size_error(shoal_handle handle);

/* A batch plan remembers what the library has learnt about variable sizes. While one is set, the caller
 * promises that the arrays of sizes, leading dimensions and increments keep their contents. The first call
 * with a given routine, options, arrays and count waits for the stream and studies them. Later ones launch
 * only the kernels that have work. The bits are those of a call without a plan.
 *
 * A plan holds any number of calls, and serves any handles of the device that it was created for. */
SHOAL_API shoal_status shoal_create_batch_plan(shoal_handle handle, shoal_batch_plan *plan);

/* May wait for the device. Queued work and graphs that use the plan stay valid, and a handle on which it is
 * set has none from now on. */
SHOAL_API shoal_status shoal_destroy_batch_plan(shoal_batch_plan plan);

/* NULL is none. The immediate check of sizes gives invalid_value for a call that breaks the promise. */
SHOAL_API shoal_status shoal_set_batch_plan(shoal_handle handle, shoal_batch_plan plan);
SHOAL_API shoal_status shoal_get_batch_plan(shoal_handle handle, shoal_batch_plan *plan);

/* Scratch memory needs no attention: the handles of a device share a small pool. To supply it
 * yourself, ask for the size and lend a workspace. A call still uses the pool if it needs more than was lent,
 * is being captured, or finds the workspace in use on another stream. Results do not depend on any of this.
 */

/* Between start and stop, routines compute nothing, log nothing and ignore their pointers. They return
 * size_increased or size_unchanged, and stop reports the largest need in bytes. */
SHOAL_API shoal_status shoal_start_device_memory_size_query(shoal_handle handle);
SHOAL_API shoal_status shoal_stop_device_memory_size_query(shoal_handle handle, size_t *size);
SHOAL_API bool shoal_is_device_memory_size_query(shoal_handle handle);

/* Lends device memory, best aligned to 64 bytes. A null address or a size of 0 ends the loan. */
SHOAL_API shoal_status shoal_set_workspace(shoal_handle handle, void *address, size_t size);

/* Has the handle allocate a workspace of this size now. A size of 0 returns to growing on demand. */
SHOAL_API shoal_status shoal_set_device_memory_size(shoal_handle handle, size_t size);

/* The size of the workspace or, without one, the most that the handle has borrowed from the pool. */
SHOAL_API shoal_status shoal_get_device_memory_size(shoal_handle handle, size_t *size);

/* The first is true without a workspace, the second after shoal_set_device_memory_size(). */
SHOAL_API bool shoal_is_managing_device_memory(shoal_handle handle);
SHOAL_API bool shoal_is_user_managing_device_memory(shoal_handle handle);

/* This thread's latest failure in words, or "" if there has been none. A success does not clear it. */
SHOAL_API const char *shoal_last_error(void);

/* The enumerator's name, such as "shoal_status_invalid_size". */
SHOAL_API const char *shoal_status_to_string(shoal_status status);

/* "major.minor.patch.tweak". The size counts the terminator, and a shorter buffer is invalid_size. */
SHOAL_API shoal_status shoal_get_version_string_size(size_t *size);
SHOAL_API shoal_status shoal_get_version_string(char *buffer, size_t size);

#ifdef __cplusplus
}
#endif

#endif
