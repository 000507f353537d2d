/* The HIP types that several of these headers mention. C99 allows a typedef only once. */
#ifndef SHOAL_COMPAT_HIP_TYPES_H
#define SHOAL_COMPAT_HIP_TYPES_H

/* Under HIP_PLATFORM=nvidia they are CUDA's. */
#if defined(__HIP_PLATFORM_NVIDIA__) || defined(__HIP_PLATFORM_NVCC__)
#define SHOAL_HIP_ON_NVIDIA
typedef struct CUstream_st *hipStream_t;
typedef struct CUevent_st *hipEvent_t;
#else
typedef struct ihipStream_t *hipStream_t;
typedef struct ihipEvent_t *hipEvent_t;
#endif

#endif
