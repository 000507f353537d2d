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
#endif
