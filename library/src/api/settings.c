/* A handle's setters and getters. */
#include <inttypes.h>

#include "api/handle.h"
#include "backend/backend.h"
#include "call/description.h"
#include "plan/size_check.h"

/* Every mode's enum has the values 0 and 1. */
static shoal_status check_mode(shoal_handle handle, const char *function, int mode)
{
    TRY(check_handle(handle, function));
    if (mode == 0 || mode == 1) return shoal_status_success;
    return fail(shoal_status_invalid_value, "%s: mode is %d, and must be 0 or 1", function, mode);
}

static shoal_status traced(shoal_handle handle, const char *function, int64_t value)
{
    return trace_helper(handle, "%s,%" PRId64, function, value);
}

shoal_status shoal_set_stream(shoal_handle handle, void *stream)
{
    REQUIRE_HANDLE(handle);
    bool capturing;
    const shoal_status alive = stream ? backend_is_capturing(stream, &capturing) : shoal_status_success;
    if (alive != shoal_status_success) return fail(alive, "%s: %s", __func__, shoal_last_error());
    handle->queue.stream = stream;
    return trace_helper(handle, "%s,%#" PRIxPTR, __func__, (uintptr_t)stream);
}

shoal_status shoal_get_stream(shoal_handle handle, void **stream)
{
    REQUIRE_HANDLE(handle);
    REQUIRE(stream);
    *stream = handle->queue.stream;
    return trace_helper(handle, "%s,%#" PRIxPTR, __func__, (uintptr_t)*stream);
}

shoal_status shoal_set_pointer_mode(shoal_handle handle, shoal_pointer_mode mode)
{
    TRY(check_mode(handle, __func__, (int)mode));
    handle->queue.pointer_mode = mode;
    return traced(handle, __func__, mode);
}

shoal_status shoal_get_pointer_mode(shoal_handle handle, shoal_pointer_mode *mode)
{
    REQUIRE_HANDLE(handle);
    REQUIRE(mode);
    *mode = handle->queue.pointer_mode;
    return traced(handle, __func__, *mode);
}

shoal_status shoal_set_atomics_mode(shoal_handle handle, shoal_atomics_mode mode)
{
    TRY(check_mode(handle, __func__, (int)mode));
    handle->queue.atomics_mode = mode;
    return trace_helper(handle, "%s,%s", __func__, atomics_name(mode));
}

shoal_status shoal_get_atomics_mode(shoal_handle handle, shoal_atomics_mode *mode)
{
    REQUIRE_HANDLE(handle);
    REQUIRE(mode);
    *mode = handle->queue.atomics_mode;
    return trace_helper(handle, "%s,%s", __func__, atomics_name(*mode));
}

shoal_status shoal_set_math_mode(shoal_handle handle, shoal_math_mode mode)
{
    TRY(check_mode(handle, __func__, (int)mode));
    handle->math_mode = mode;
    return traced(handle, __func__, mode);
}

shoal_status shoal_get_math_mode(shoal_handle handle, shoal_math_mode *mode)
{
    REQUIRE_HANDLE(handle);
    REQUIRE(mode);
    *mode = handle->math_mode;
    return traced(handle, __func__, *mode);
}

shoal_status shoal_set_performance_metric(shoal_handle handle, shoal_performance_metric metric)
{
    REQUIRE_HANDLE(handle);
    if ((unsigned)metric > shoal_cu_efficiency_performance_metric)
        return fail(shoal_status_invalid_value, "%s: metric is %d, and must be 0, 1 or 2", __func__,
                    (int)metric);
    handle->performance_metric = metric;
    return traced(handle, __func__, metric);
}

shoal_status shoal_get_performance_metric(shoal_handle handle, shoal_performance_metric *metric)
{
    REQUIRE_HANDLE(handle);
    REQUIRE(metric);
    *metric = handle->performance_metric;
    return traced(handle, __func__, *metric);
}

shoal_status shoal_set_start_stop_events(shoal_handle handle, void *start, void *stop)
{
    REQUIRE_HANDLE(handle);
    handle->start_event = start;
    handle->stop_event = stop;
    return trace_helper(handle, "%s,%#" PRIxPTR ",%#" PRIxPTR, __func__, (uintptr_t)start, (uintptr_t)stop);
}

shoal_pointer_mode shoal_pointer_to_mode(void *pointer)
{
    return backend_is_device_memory(pointer) ? shoal_pointer_mode_device : shoal_pointer_mode_host;
}

shoal_status shoal_set_size_check(shoal_handle handle, shoal_size_check mode)
{
    TRY(check_mode(handle, __func__, (int)mode));
    handle->queue.size_check = mode;
    return traced(handle, __func__, mode);
}

shoal_status shoal_get_size_check(shoal_handle handle, shoal_size_check *mode)
{
    REQUIRE_HANDLE(handle);
    REQUIRE(mode);
    *mode = handle->queue.size_check;
    return traced(handle, __func__, *mode);
}

shoal_status shoal_get_size_error(shoal_handle handle)
{
    REQUIRE_HANDLE(handle);
    TRY(shoal_synchronize(handle));
    return take_report(&handle->queue.planner->reports[shoal_size_check_deferred]);
}

shoal_status shoal_set_batch_alpha_stride(shoal_handle handle, shoal_stride stride)
{
    REQUIRE_HANDLE(handle);
    handle->queue.alpha_stride = stride;
    return traced(handle, __func__, stride);
}

shoal_status shoal_get_batch_alpha_stride(shoal_handle handle, shoal_stride *stride)
{
    REQUIRE_HANDLE(handle);
    REQUIRE(stride);
    *stride = handle->queue.alpha_stride;
    return traced(handle, __func__, *stride);
}

shoal_status shoal_set_batch_beta_stride(shoal_handle handle, shoal_stride stride)
{
    REQUIRE_HANDLE(handle);
    handle->queue.beta_stride = stride;
    return traced(handle, __func__, stride);
}

shoal_status shoal_get_batch_beta_stride(shoal_handle handle, shoal_stride *stride)
{
    REQUIRE_HANDLE(handle);
    REQUIRE(stride);
    *stride = handle->queue.beta_stride;
    return traced(handle, __func__, *stride);
}
