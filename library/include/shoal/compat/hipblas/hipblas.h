/* The header's place before ROCm 5.2. */
#include "hipblas/hipblas.h"
