/* Devices, memory, streams and events for programs that include no vendor header. */
#include <stdio.h>

#include "api/handle.h"
#include "backend/backend.h"

const char *shoal_backend_name(void)
{
    return backend_name();
}

shoal_status shoal_get_device_count(int *count)
{
    REQUIRE(count);
    *count = 0;
    return backend_device_count(count);
}

shoal_status shoal_get_device(int *device)
{
    REQUIRE(device);
    return backend_get_device(device);
}

shoal_status shoal_set_device(int device)
{
    int count;
    TRY(backend_device_count(&count));
    if (device < 0 || device >= count)
        return fail(shoal_status_invalid_value, "%s: device is %d, and must be from 0 to %d", __func__,
                    device, count - 1);
    return backend_set_device(device);
}

static shoal_status describe_current(int ordinal, shoal_device_info *info)
{
    struct device device;
    TRY(backend_describe(ordinal, &device));
    *info = (shoal_device_info){
        .processors = device.processors, .warp_size = device.warp, .shared_bytes = device.shared_bytes};
    snprintf(info->name, sizeof info->name, "%s", device.name);
    snprintf(info->architecture, sizeof info->architecture, "%s", device.architecture);
    return backend_memory(&info->free_bytes, &info->total_bytes);
}

shoal_status shoal_get_device_info(int device, shoal_device_info *info)
{
    REQUIRE(info);
    int callers_device;
    TRY(backend_get_device(&callers_device));
    if (device == callers_device) return describe_current(device, info);
    void *callers_context = backend_get_context();
    TRY(shoal_set_device(device));
    const shoal_status status = describe_current(device, info);
    TRY(callers_context ? backend_set_context(callers_context) : backend_set_device(callers_device));
    return status;
}

shoal_status shoal_malloc(void **memory, size_t size)
{
    REQUIRE(memory);
    *memory = NULL;
    return size ? backend_malloc(memory, size) : shoal_status_success;
}

shoal_status shoal_free(void *memory)
{
    return memory ? backend_free(memory) : shoal_status_success;
}

shoal_status shoal_malloc_pinned(void **memory, size_t size)
{
    REQUIRE(memory);
    *memory = NULL;
    return size ? backend_malloc_pinned(memory, size) : shoal_status_success;
}

shoal_status shoal_free_pinned(void *memory)
{
    return memory ? backend_free_pinned(memory) : shoal_status_success;
}

shoal_status shoal_memset_async(void *memory, int byte, size_t size, void *stream)
{
    if (size == 0) return shoal_status_success;
    REQUIRE(memory);
    return backend_fill(memory, byte, size, stream);
}

shoal_status shoal_create_stream(void **stream)
{
    REQUIRE(stream);
    return backend_create_stream(stream, true);
}

shoal_status shoal_create_nonblocking_stream(void **stream)
{
    REQUIRE(stream);
    return backend_create_stream(stream, false);
}

shoal_status shoal_destroy_stream(void *stream)
{
    return stream ? backend_destroy_stream(stream) : shoal_status_success;
}

shoal_status shoal_synchronize(shoal_handle handle)
{
    REQUIRE_HANDLE(handle);
    void *callers_context;
    TRY(enter_device(handle, &callers_context));
    const shoal_status status = backend_synchronize(handle->queue.stream);
    leave_device(handle, callers_context);
    return status;
}

shoal_status shoal_synchronize_stream(void *stream)
{
    return backend_synchronize(stream);
}

shoal_status shoal_synchronize_device(void)
{
    return backend_synchronize_device();
}

shoal_status shoal_begin_capture(void *stream)
{
    REQUIRE(stream);
    return backend_begin_capture(stream);
}

shoal_status shoal_end_capture(void *stream, void **graph)
{
    REQUIRE(stream);
    REQUIRE(graph);
    return backend_end_capture(stream, graph);
}

shoal_status shoal_launch_graph(void *graph, void *stream)
{
    REQUIRE(graph);
    return backend_launch_graph(graph, stream);
}

shoal_status shoal_destroy_graph(void *graph)
{
    backend_destroy_graph(graph);
    return shoal_status_success;
}

shoal_status shoal_create_event(void **event)
{
    REQUIRE(event);
    return backend_create_event(event, true);
}

shoal_status shoal_destroy_event(void *event)
{
    return event ? backend_destroy_event(event) : shoal_status_success;
}

shoal_status shoal_record_event(void *event, void *stream)
{
    REQUIRE(event);
    return backend_record(event, stream);
}

shoal_status shoal_synchronize_event(void *event)
{
    REQUIRE(event);
    return backend_wait(event);
}

shoal_status shoal_stream_wait_event(void *stream, void *event)
{
    REQUIRE(event);
    return backend_stream_wait(stream, event);
}

shoal_status shoal_get_elapsed_us(void *begin, void *end, double *microseconds)
{
    REQUIRE(begin);
    REQUIRE(end);
    REQUIRE(microseconds);
    return backend_elapsed_us(begin, end, microseconds);
}
