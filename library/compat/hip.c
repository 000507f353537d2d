/* HIP's host functions, on the library's own runtime. */
#include <hip/hip_runtime_api.h>
#include <shoal/shoal.h>

#include <stdio.h>

static _Thread_local hipError_t latest;

static hipError_t latch(hipError_t error)
{
    if (error != hipSuccess) latest = error;
    return error;
}

static hipError_t answer(shoal_status status)
{
    switch (status) {
    case shoal_status_success: return hipSuccess;
    case shoal_status_memory_error: return latch(hipErrorOutOfMemory);
    case shoal_status_invalid_pointer:
    case shoal_status_invalid_size:
    case shoal_status_invalid_value: return latch(hipErrorInvalidValue);
    default: return latch(hipErrorUnknown);
    }
}

/* For a function whose only bad value has an error of its own. */
static hipError_t answer_blaming(hipError_t bad_value, shoal_status status)
{
    return status == shoal_status_invalid_value ? latch(bad_value) : answer(status);
}

static hipError_t then_wait(hipStream_t stream, hipError_t queued)
{
    return queued == hipSuccess ? hipStreamSynchronize(stream) : queued;
}

hipError_t hipPeekAtLastError(void)
{
    return latest;
}

hipError_t hipGetLastError(void)
{
    const hipError_t error = latest;
    latest = hipSuccess;
    return error;
}

struct words {
    const char *name, *text;
};

static struct words words_for(hipError_t error)
{
#define WORDS(error, text)    \
    case error:               \
        return (struct words) \
        {                     \
#error, text      \
        }
    switch (error) {
        WORDS(hipSuccess, "no error");
        WORDS(hipErrorInvalidValue, "invalid argument");
        WORDS(hipErrorOutOfMemory, "out of memory");
        WORDS(hipErrorNotInitialized, "not initialized");
        WORDS(hipErrorInvalidDevicePointer, "invalid device pointer");
        WORDS(hipErrorInvalidMemcpyDirection, "invalid copy direction");
        WORDS(hipErrorNoDevice, "no usable device");
        WORDS(hipErrorInvalidDevice, "invalid device ordinal");
        WORDS(hipErrorInvalidHandle, "invalid resource handle");
        WORDS(hipErrorNotReady, "device not ready");
    default: return (struct words){"hipErrorUnknown", "unknown error"};
    }
}

const char *hipGetErrorName(hipError_t error)
{
    return words_for(error).name;
}

const char *hipGetErrorString(hipError_t error)
{
    return words_for(error).text;
}

hipError_t hipInit(unsigned flags)
{
    return flags ? latch(hipErrorInvalidValue) : hipGetDeviceCount(&(int){0});
}

hipError_t hipGetDeviceCount(int *count)
{
    const shoal_status status = shoal_get_device_count(count);
    return count && *count == 0 ? latch(hipErrorNoDevice) : answer(status);
}

hipError_t hipGetDevice(int *device)
{
    return answer(shoal_get_device(device));
}

hipError_t hipSetDevice(int device)
{
    return answer_blaming(hipErrorInvalidDevice, shoal_set_device(device));
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int device)
{
    if (!properties) return latch(hipErrorInvalidValue);
    shoal_device_info info;
    const hipError_t error = answer_blaming(hipErrorInvalidDevice, shoal_get_device_info(device, &info));
    if (error != hipSuccess) return error;
    *properties = (hipDeviceProp_t){.totalGlobalMem = info.total_bytes,
                                    .sharedMemPerBlock = info.shared_bytes,
                                    .warpSize = info.warp_size,
                                    .multiProcessorCount = info.processors};
    snprintf(properties->name, sizeof properties->name, "%s", info.name);
    snprintf(properties->gcnArchName, sizeof properties->gcnArchName, "%s", info.architecture);
    return hipSuccess;
}

hipError_t hipMemGetInfo(size_t *free_bytes, size_t *total_bytes)
{
    int device;
    shoal_device_info info;
    shoal_status status = shoal_get_device(&device);
    if (status == shoal_status_success) status = shoal_get_device_info(device, &info);
    if (status != shoal_status_success) return answer(status);
    if (free_bytes) *free_bytes = info.free_bytes;
    if (total_bytes) *total_bytes = info.total_bytes;
    return hipSuccess;
}

hipError_t hipDeviceSynchronize(void)
{
    return answer(shoal_synchronize_device());
}

hipError_t hipDeviceReset(void)
{
    return hipDeviceSynchronize();
}

hipError_t hipMalloc(void **memory, size_t size)
{
    return answer(shoal_malloc(memory, size));
}

hipError_t hipFree(void *memory)
{
    return answer(shoal_free(memory));
}

hipError_t hipMallocAsync(void **memory, size_t size, hipStream_t stream)
{
    (void)stream;
    return hipMalloc(memory, size);
}

hipError_t hipFreeAsync(void *memory, hipStream_t stream)
{
    const hipError_t error = hipStreamSynchronize(stream);
    return error == hipSuccess ? hipFree(memory) : error;
}

hipError_t hipHostMalloc(void **memory, size_t size, unsigned flags)
{
    (void)flags;
    return answer(shoal_malloc_pinned(memory, size));
}

hipError_t hipHostFree(void *memory)
{
    return answer(shoal_free_pinned(memory));
}

hipError_t hipMemsetAsync(void *memory, int byte, size_t size, hipStream_t stream)
{
    return answer(shoal_memset_async(memory, byte, size, stream));
}

hipError_t hipMemset(void *memory, int byte, size_t size)
{
    return then_wait(NULL, hipMemsetAsync(memory, byte, size, NULL));
}

hipError_t hipMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                            size_t height, hipMemcpyKind kind, hipStream_t stream)
{
    if ((unsigned)kind > hipMemcpyDefault) return latch(hipErrorInvalidMemcpyDirection);
    return answer(shoal_set_matrix_async_64((int64_t)width, (int64_t)height, 1, from, (int64_t)from_pitch, to,
                                            (int64_t)to_pitch, stream));
}

hipError_t hipMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                       size_t height, hipMemcpyKind kind)
{
    return then_wait(NULL, hipMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, kind, NULL));
}

hipError_t hipMemcpyAsync(void *to, const void *from, size_t size, hipMemcpyKind kind, hipStream_t stream)
{
    return hipMemcpy2DAsync(to, size, from, size, size, 1, kind, stream);
}

hipError_t hipMemcpyWithStream(void *to, const void *from, size_t size, hipMemcpyKind kind,
                               hipStream_t stream)
{
    return then_wait(stream, hipMemcpyAsync(to, from, size, kind, stream));
}

hipError_t hipMemcpy(void *to, const void *from, size_t size, hipMemcpyKind kind)
{
    return hipMemcpyWithStream(to, from, size, kind, NULL);
}

hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned flags)
{
    if (flags > hipStreamNonBlocking) return latch(hipErrorInvalidValue);
    return answer((flags ? shoal_create_nonblocking_stream : shoal_create_stream)((void **)stream));
}

hipError_t hipStreamCreate(hipStream_t *stream)
{
    return hipStreamCreateWithFlags(stream, hipStreamDefault);
}

hipError_t hipStreamDestroy(hipStream_t stream)
{
    return stream ? answer_blaming(hipErrorInvalidHandle, shoal_destroy_stream(stream))
                  : latch(hipErrorInvalidHandle);
}

hipError_t hipStreamSynchronize(hipStream_t stream)
{
    return answer_blaming(hipErrorInvalidHandle, shoal_synchronize_stream(stream));
}

hipError_t hipStreamQuery(hipStream_t stream)
{
    return hipStreamSynchronize(stream);
}

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags)
{
    return flags ? latch(hipErrorInvalidValue) : answer(shoal_stream_wait_event(stream, event));
}

hipError_t hipEventCreate(hipEvent_t *event)
{
    return answer(shoal_create_event((void **)event));
}

hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned flags)
{
    (void)flags;
    return hipEventCreate(event);
}

hipError_t hipEventDestroy(hipEvent_t event)
{
    return answer(shoal_destroy_event(event));
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream)
{
    return answer(shoal_record_event(event, stream));
}

hipError_t hipEventSynchronize(hipEvent_t event)
{
    return answer(shoal_synchronize_event(event));
}

hipError_t hipEventQuery(hipEvent_t event)
{
    return hipEventSynchronize(event);
}

hipError_t hipEventElapsedTime(float *milliseconds, hipEvent_t start, hipEvent_t stop)
{
    if (!milliseconds) return latch(hipErrorInvalidValue);
    double microseconds = 0;
    const shoal_status status = shoal_get_elapsed_us(start, stop, &microseconds);
    *milliseconds = (float)(microseconds / 1000);
    return answer_blaming(hipErrorInvalidHandle, status);
}
