/* As much of HIP as a ROCm program without kernels of its own needs, for the cuda and cpu back ends.
 * On cuda, the streams and events are CUDA's. A hip build does not install this folder, and
 * in the source tree has its headers step aside. They also do that for a real HIP under HIP_PLATFORM=nvidia.
 */
#include "../../hip_types.h"

#if defined(SHOAL_SYSTEM_HIP) || (defined(SHOAL_HIP_ON_NVIDIA) && __has_include_next(<hip/hip_runtime_api.h>))
#include_next <hip/hip_runtime_api.h>
#elif !defined(SHOAL_COMPAT_HIP_RUNTIME_API_H)
#define SHOAL_COMPAT_HIP_RUNTIME_API_H

#include <string.h> /* as HIP's does */

#include "../../symbol.h"

typedef enum hipError_t {
    hipSuccess = 0,
    hipErrorInvalidValue = 1,
    hipErrorOutOfMemory = 2,
    hipErrorMemoryAllocation = hipErrorOutOfMemory,
    hipErrorNotInitialized = 3,
    hipErrorInvalidDevicePointer = 17,
    hipErrorInvalidMemcpyDirection = 21,
    hipErrorNoDevice = 100,
    hipErrorInvalidDevice = 101,
    hipErrorInvalidHandle = 400,
    hipErrorInvalidResourceHandle = hipErrorInvalidHandle,
    hipErrorNotReady = 600,
    hipErrorUnknown = 999
} hipError_t;

typedef enum hipMemcpyKind {
    hipMemcpyHostToHost = 0,
    hipMemcpyHostToDevice = 1,
    hipMemcpyDeviceToHost = 2,
    hipMemcpyDeviceToDevice = 3,
    hipMemcpyDefault = 4
} hipMemcpyKind;

typedef void *hipDeviceptr_t;

typedef struct hipDeviceProp_t {
    char name[256];
    char gcnArchName[256];
    size_t totalGlobalMem, sharedMemPerBlock;
    int warpSize, multiProcessorCount;
} hipDeviceProp_t;

#define hipStreamDefault 0
#define hipStreamNonBlocking 1
#define hipEventDefault 0
#define hipEventBlockingSync 1
#define hipEventDisableTiming 2
#define hipHostMallocDefault 0
#define hipHostMallocPortable 1
#define hipHostMallocMapped 2
#define hipHostMallocWriteCombined 4
#define hipHostMallocCoherent 0x40000000
#define hipHostMallocNonCoherent 0x80000000

#ifdef __cplusplus
#define SHOAL_DEFAULT(value) = value
extern "C" {
#else
#define SHOAL_DEFAULT(value)
#endif

/* Each thread keeps its latest failure. shoal_last_error() often knows more. */
hipError_t hipGetLastError(void) SHOAL_SYMBOL(hipGetLastError);
hipError_t hipPeekAtLastError(void) SHOAL_SYMBOL(hipPeekAtLastError);
const char *hipGetErrorName(hipError_t error) SHOAL_SYMBOL(hipGetErrorName);
const char *hipGetErrorString(hipError_t error) SHOAL_SYMBOL(hipGetErrorString);

hipError_t hipInit(unsigned flags) SHOAL_SYMBOL(hipInit);
hipError_t hipGetDeviceCount(int *count) SHOAL_SYMBOL(hipGetDeviceCount);
hipError_t hipGetDevice(int *device) SHOAL_SYMBOL(hipGetDevice);
hipError_t hipSetDevice(int device) SHOAL_SYMBOL(hipSetDevice);
hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int device)
    SHOAL_SYMBOL(hipGetDeviceProperties);
hipError_t hipDeviceSynchronize(void) SHOAL_SYMBOL(hipDeviceSynchronize);
/* Only waits: memory and streams stay. */
hipError_t hipDeviceReset(void) SHOAL_SYMBOL(hipDeviceReset);

hipError_t hipMemGetInfo(size_t *free_bytes, size_t *total_bytes) SHOAL_SYMBOL(hipMemGetInfo);
hipError_t hipMalloc(void **memory, size_t size) SHOAL_SYMBOL(hipMalloc);
hipError_t hipFree(void *memory) SHOAL_SYMBOL(hipFree);
/* These two act at once, so the second waits for the stream. */
hipError_t hipMallocAsync(void **memory, size_t size, hipStream_t stream) SHOAL_SYMBOL(hipMallocAsync);
hipError_t hipFreeAsync(void *memory, hipStream_t stream) SHOAL_SYMBOL(hipFreeAsync);
hipError_t hipHostMalloc(void **memory, size_t size, unsigned flags SHOAL_DEFAULT(0))
    SHOAL_SYMBOL(hipHostMalloc);
hipError_t hipHostFree(void *memory) SHOAL_SYMBOL(hipHostFree);
hipError_t hipMemset(void *memory, int byte, size_t size) SHOAL_SYMBOL(hipMemset);
hipError_t hipMemsetAsync(void *memory, int byte, size_t size, hipStream_t stream SHOAL_DEFAULT(0))
    SHOAL_SYMBOL(hipMemsetAsync);

hipError_t hipMemcpy(void *to, const void *from, size_t size, hipMemcpyKind kind) SHOAL_SYMBOL(hipMemcpy);
hipError_t hipMemcpyAsync(void *to, const void *from, size_t size, hipMemcpyKind kind,
                          hipStream_t stream SHOAL_DEFAULT(0)) SHOAL_SYMBOL(hipMemcpyAsync);
hipError_t hipMemcpyWithStream(void *to, const void *from, size_t size, hipMemcpyKind kind,
                               hipStream_t stream) SHOAL_SYMBOL(hipMemcpyWithStream);
hipError_t hipMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                       size_t height, hipMemcpyKind kind) SHOAL_SYMBOL(hipMemcpy2D);
hipError_t hipMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                            size_t height, hipMemcpyKind kind, hipStream_t stream SHOAL_DEFAULT(0))
    SHOAL_SYMBOL(hipMemcpy2DAsync);
#define hipMemcpyHtoD(to, from, size) hipMemcpy(to, from, size, hipMemcpyHostToDevice)
#define hipMemcpyDtoH(to, from, size) hipMemcpy(to, from, size, hipMemcpyDeviceToHost)
#define hipMemcpyDtoD(to, from, size) hipMemcpy(to, from, size, hipMemcpyDeviceToDevice)
#define hipMemcpyHtoDAsync(to, from, size, stream) \
    hipMemcpyAsync(to, from, size, hipMemcpyHostToDevice, stream)
#define hipMemcpyDtoHAsync(to, from, size, stream) \
    hipMemcpyAsync(to, from, size, hipMemcpyDeviceToHost, stream)
#define hipMemcpyDtoDAsync(to, from, size, stream) \
    hipMemcpyAsync(to, from, size, hipMemcpyDeviceToDevice, stream)

/* The two queries wait, and so never return hipErrorNotReady. */
hipError_t hipStreamCreate(hipStream_t *stream) SHOAL_SYMBOL(hipStreamCreate);
hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned flags)
    SHOAL_SYMBOL(hipStreamCreateWithFlags);
hipError_t hipStreamDestroy(hipStream_t stream) SHOAL_SYMBOL(hipStreamDestroy);
hipError_t hipStreamSynchronize(hipStream_t stream) SHOAL_SYMBOL(hipStreamSynchronize);
hipError_t hipStreamQuery(hipStream_t stream) SHOAL_SYMBOL(hipStreamQuery);
hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags SHOAL_DEFAULT(0))
    SHOAL_SYMBOL(hipStreamWaitEvent);
hipError_t hipEventCreate(hipEvent_t *event) SHOAL_SYMBOL(hipEventCreate);
hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned flags) SHOAL_SYMBOL(hipEventCreateWithFlags);
hipError_t hipEventDestroy(hipEvent_t event) SHOAL_SYMBOL(hipEventDestroy);
hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream SHOAL_DEFAULT(0)) SHOAL_SYMBOL(hipEventRecord);
hipError_t hipEventSynchronize(hipEvent_t event) SHOAL_SYMBOL(hipEventSynchronize);
hipError_t hipEventQuery(hipEvent_t event) SHOAL_SYMBOL(hipEventQuery);
hipError_t hipEventElapsedTime(float *milliseconds, hipEvent_t start, hipEvent_t stop)
    SHOAL_SYMBOL(hipEventElapsedTime);

#undef SHOAL_DEFAULT
#ifdef __cplusplus
}

extern "C++" {
template <typename T> hipError_t hipMalloc(T **memory, size_t size)
{
    return hipMalloc((void **)memory, size);
}

template <typename T> hipError_t hipMallocAsync(T **memory, size_t size, hipStream_t stream)
{
    return hipMallocAsync((void **)memory, size, stream);
}

template <typename T> hipError_t hipHostMalloc(T **memory, size_t size, unsigned flags = hipHostMallocDefault)
{
    return hipHostMalloc((void **)memory, size, flags);
}
}
#endif

#endif
