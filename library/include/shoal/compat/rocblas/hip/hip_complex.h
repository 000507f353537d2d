/* HIP's complex numbers. It steps aside as hip_runtime_api.h does. */
#include "../../hip_types.h"

#if defined(SHOAL_SYSTEM_HIP) || (defined(SHOAL_HIP_ON_NVIDIA) && __has_include_next(<hip/hip_complex.h>))
#include_next <hip/hip_complex.h>
#else
#include "../../hip_numbers.h"
#endif
