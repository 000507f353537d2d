/* The header's place before ROCm 5.2. */
#include "rocblas/rocblas.h"
