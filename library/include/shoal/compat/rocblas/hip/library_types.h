/* HIP's names for element types. It steps aside as hip_runtime_api.h does. */
#include "../../hip_types.h"

#if defined(SHOAL_SYSTEM_HIP) || (defined(SHOAL_HIP_ON_NVIDIA) && __has_include_next(<hip/library_types.h>))
#include_next <hip/library_types.h>
#else
#include "../../hip_numbers.h"
#endif
