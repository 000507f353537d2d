#include "backend/gpu/runtime.h"

#include <limits.h>

static shoal_status status_of(gpu_error error)
{
    switch (error) {
    case GPU(ErrorMemoryAllocation): return shoal_status_memory_error;
    case GPU_ERROR_NO_CODE: return shoal_status_arch_mismatch;
    case GPU(ErrorInvalidValue):
    case GPU(ErrorInvalidDevice):
    case GPU(ErrorInvalidDevicePointer):
    case GPU(ErrorInvalidResourceHandle):
    case GPU(ErrorContextIsDestroyed): return shoal_status_invalid_value;
    default: return shoal_status_internal_error;
    }
}

shoal_status gpu_check(gpu_error error, const char *action)
{
    if (error == GPU(Success)) return shoal_status_success;
    /* With no device at all, HIP blames the ordinal. */
    if (error == GPU(ErrorInvalidDevice) && GPU(GetDeviceCount)(&(int){0}) == GPU(ErrorNoDevice))
        error = GPU(ErrorNoDevice);
    /* The application may share the runtime's latch, and must not find our failure there. */
    (void)GPU(GetLastError)();
    const bool absent = error == GPU(ErrorInsufficientDriver) || error == GPU(ErrorNoDevice);
    return fail(status_of(error), "cannot %s: %s%s (%s)", action,
                absent ? "there is no usable GPU, or its driver is missing or too old: " : "",
                GPU(GetErrorString)(error), GPU(GetErrorName)(error));
}

shoal_status gpu_check_tidying(gpu_error error, const char *action)
{
    return gpu_check(error == GPU_ERROR_EXITING ? GPU(Success) : error, action);
}

static _Thread_local enum GPU(StreamCaptureMode) other_mode;

void gpu_relax(void)
{
    other_mode = GPU(StreamCaptureModeRelaxed);
    (void)GPU(ThreadExchangeStreamCaptureMode)(&other_mode);
}

gpu_error gpu_unrelax(gpu_error result)
{
    (void)GPU(ThreadExchangeStreamCaptureMode)(&other_mode);
    return result;
}

shoal_status backend_device_count(int *count)
{
    *count = 0;
    return gpu_check(GPU(GetDeviceCount)(count), "count the devices");
}

shoal_status backend_get_device(int *ordinal)
{
    *ordinal = 0;
    return gpu_check_tidying(GPU(GetDevice)(ordinal), "find the current device");
}

shoal_status backend_set_device(int ordinal)
{
    return gpu_check_tidying(GPU(SetDevice)(ordinal), "select the device");
}

static shoal_status check_allocation(gpu_error error, size_t bytes, const char *kind)
{
    const shoal_status status = gpu_check(error, "allocate memory");
    if (status != shoal_status_memory_error) return status;
    return fail(status, "cannot allocate %zu bytes: out of %s memory", bytes, kind);
}

shoal_status backend_malloc(void **memory, size_t bytes)
{
    *memory = NULL;
    return check_allocation(RELAXED(GPU(Malloc)(memory, bytes)), bytes, "device");
}

shoal_status backend_free(void *memory)
{
    if (!memory) return shoal_status_success;
    return gpu_check_tidying(RELAXED(GPU(Free)(memory)), "free device memory");
}

shoal_status backend_malloc_pinned(void **memory, size_t bytes)
{
    *memory = NULL;
    return check_allocation(RELAXED(gpu_malloc_pinned(memory, bytes)), bytes, "pinned");
}

shoal_status backend_free_pinned(void *memory)
{
    if (!memory) return shoal_status_success;
    return gpu_check_tidying(RELAXED(gpu_free_pinned(memory)), "free pinned memory");
}

shoal_status backend_memory(size_t *free_bytes, size_t *total_bytes)
{
    return gpu_check(GPU(MemGetInfo)(free_bytes, total_bytes), "measure the device's memory");
}

/* Some runtimes answer an ordinary host pointer with an error. */
bool backend_is_device_memory(const void *pointer)
{
    gpu_pointer_attributes attributes;
    if (GPU(PointerGetAttributes)(&attributes, pointer) == GPU(Success))
        return attributes.GPU_MEMORY_TYPE == GPU(MemoryTypeDevice);
    (void)GPU(GetLastError)();
    return false;
}

shoal_status backend_copy(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t bytes,
                          size_t runs, void *stream)
{
    if (bytes == 0 || runs == 0) return shoal_status_success;
    if (runs == 1 || (to_pitch == bytes && from_pitch == bytes))
        return gpu_check(GPU(MemcpyAsync)(to, from, bytes * runs, GPU(MemcpyDefault), stream), "copy");
    if (to_pitch <= INT_MAX && from_pitch <= INT_MAX)
        return gpu_check(
            GPU(Memcpy2DAsync)(to, to_pitch, from, from_pitch, bytes, runs, GPU(MemcpyDefault), stream),
            "copy");

    /* The runtime takes no wider pitch, and memory holds few runs that are so far apart. */
    for (size_t run = 0; run < runs; run++)
        TRY(gpu_check(GPU(MemcpyAsync)((char *)to + run * to_pitch, (const char *)from + run * from_pitch,
                                       bytes, GPU(MemcpyDefault), stream),
                      "copy"));
    return shoal_status_success;
}

shoal_status backend_fill(void *memory, int byte, size_t bytes, void *stream)
{
    if (bytes == 0) return shoal_status_success;
    return gpu_check(GPU(MemsetAsync)(memory, byte, bytes, stream), "fill memory");
}

shoal_status backend_create_stream(void **stream, bool blocking)
{
    GPU(Stream_t) created = NULL;
    const unsigned flags = blocking ? GPU(StreamDefault) : GPU(StreamNonBlocking);
    TRY(gpu_check(GPU(StreamCreateWithFlags)(&created, flags), "create a stream"));
    *stream = created;
    return shoal_status_success;
}

shoal_status backend_destroy_stream(void *stream)
{
    return gpu_check_tidying(GPU(StreamDestroy)(stream), "destroy the stream");
}

shoal_status backend_synchronize(void *stream)
{
    return gpu_check_tidying(RELAXED(GPU(StreamSynchronize)(stream)), "wait for the stream");
}

shoal_status backend_synchronize_device(void)
{
    return gpu_check_tidying(GPU(DeviceSynchronize)(), "wait for the device");
}

shoal_status backend_is_capturing(void *stream, bool *capturing)
{
    enum GPU(StreamCaptureStatus) status = GPU(StreamCaptureStatusNone);
    /* The default stream cannot be captured, and asking about it fails during another's capture. */
    if (stream) TRY(gpu_check_tidying(GPU(StreamIsCapturing)(stream, &status), "use the stream"));
    *capturing = status != GPU(StreamCaptureStatusNone);
    return shoal_status_success;
}

shoal_status backend_begin_capture(void *stream)
{
    return gpu_check(GPU(StreamBeginCapture)(stream, GPU(StreamCaptureModeThreadLocal)), "begin a capture");
}

shoal_status backend_end_capture(void *stream, void **graph)
{
    GPU(Graph_t) nodes = NULL;
    GPU(GraphExec_t) instance = NULL;
    *graph = NULL;
    TRY(gpu_check(GPU(StreamEndCapture)(stream, &nodes), "end a capture"));
    const shoal_status status =
        gpu_check(GPU(GraphInstantiateWithFlags)(&instance, nodes, 0), "instantiate a graph");
    (void)GPU(GraphDestroy)(nodes);
    *graph = instance;
    return status;
}

shoal_status backend_launch_graph(void *captured, void *stream)
{
    return gpu_check(GPU(GraphLaunch)(captured, stream), "launch a graph");
}

void backend_destroy_graph(void *captured)
{
    if (captured) (void)GPU(GraphExecDestroy)(captured);
}

shoal_status backend_create_event(void **event, bool timed)
{
    GPU(Event_t) created = NULL;
    const unsigned flags = timed ? GPU(EventDefault) : GPU(EventDisableTiming);
    TRY(gpu_check(GPU(EventCreateWithFlags)(&created, flags), "create an event"));
    *event = created;
    return shoal_status_success;
}

shoal_status backend_destroy_event(void *event)
{
    return gpu_check_tidying(GPU(EventDestroy)(event), "destroy an event");
}

shoal_status backend_record(void *event, void *stream)
{
    return gpu_check(GPU(EventRecord)(event, stream), "record an event");
}

shoal_status backend_stream_wait(void *stream, void *event)
{
    return gpu_check(GPU(StreamWaitEvent)(stream, event, 0), "make the stream wait for an event");
}

shoal_status backend_wait(void *event)
{
    return gpu_check_tidying(RELAXED(GPU(EventSynchronize)(event)), "wait for an event");
}

bool backend_has_passed(void *event)
{
    if (RELAXED(GPU(EventQuery)(event)) == GPU(Success)) return true;
    (void)GPU(GetLastError)();
    return false;
}

shoal_status backend_elapsed_us(void *begin, void *end, double *us)
{
    float ms = 0;
    TRY(gpu_check(GPU(EventElapsedTime)(&ms, begin, end), "time two events"));
    *us = 1e3 * ms;
    return shoal_status_success;
}
