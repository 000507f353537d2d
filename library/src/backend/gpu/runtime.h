/* CUDA's and HIP's runtimes differ in little but a prefix: GPU(Malloc) is cudaMalloc or hipMalloc. What
 * really differs is in cuda.c and hip.c. */
#pragma once

#include "backend/backend.h"
#include "base/error.h"

#ifdef SHOAL_BACKEND_CUDA
#include <cuda_runtime_api.h>
#define GPU(name) cuda##name
#define GPU_ERROR_EXITING cudaErrorCudartUnloading
#define GPU_ERROR_NO_CODE cudaErrorNoKernelImageForDevice
#define gpu_malloc_pinned(memory, bytes) cudaHostAlloc(memory, bytes, cudaHostAllocPortable)
#define gpu_free_pinned cudaFreeHost
typedef struct cudaPointerAttributes gpu_pointer_attributes;
#else
#include <hip/hip_runtime_api.h>
#define GPU(name) hip##name
#define GPU_ERROR_EXITING hipErrorDeinitialized
#define GPU_ERROR_NO_CODE hipErrorNoBinaryForGpu
/* With any flag at all, the memory is coherent only on request. Kernels report bad sizes through it. */
#define gpu_malloc_pinned(memory, bytes) \
    hipHostMalloc(memory, bytes, hipHostMallocPortable | hipHostMallocCoherent)
#define gpu_free_pinned hipHostFree
typedef hipPointerAttribute_t gpu_pointer_attributes;
#endif

#if defined(SHOAL_BACKEND_CUDA) || HIP_VERSION_MAJOR >= 6
#define GPU_MEMORY_TYPE type
#else
#define GPU_MEMORY_TYPE memoryType
#endif

typedef GPU(Error_t) gpu_error;

/* Turns the runtime's answer into a status, with the message "cannot ACTION: cause". */
shoal_status gpu_check(gpu_error error, const char *action);

/* The same for what an exit handler may do. Once the runtime has gone, nothing is left to wait for or free.
 */
shoal_status gpu_check_tidying(gpu_error error, const char *action);

/* Makes a call that would otherwise spoil a stream capture, in this thread or in another. */
#define RELAXED(call) (gpu_relax(), gpu_unrelax(call))
void gpu_relax(void);
gpu_error gpu_unrelax(gpu_error result);
