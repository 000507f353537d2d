/* HOST_DEVICE opens a function that states a rule once, for the planner and the kernels alike. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__HIP__) || defined(__CUDACC__)
#define HOST_DEVICE static inline __attribute__((host, device))
#else
#define HOST_DEVICE static inline
#endif
