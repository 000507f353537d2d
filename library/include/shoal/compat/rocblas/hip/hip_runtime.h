/* HIP's host functions, and the standard headers that its own brings along. There is no kernel language. */
#include "../../hip_types.h"

#if defined(SHOAL_SYSTEM_HIP) || (defined(SHOAL_HIP_ON_NVIDIA) && __has_include_next(<hip/hip_runtime.h>))
#include_next <hip/hip_runtime.h>
#else
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "hip_runtime_api.h"
#include "library_types.h"

/* For functions that are shared with a program's kernels. CUDA's headers would define these again. */
#if __has_include(<crt/host_defines.h>) && !defined(__HIP__)
#include <driver_types.h>
#elif !defined(__host__) && !defined(__HIP__)
#define __host__
#define __device__
#endif
#endif
