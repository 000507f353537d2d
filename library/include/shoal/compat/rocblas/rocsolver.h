/* The header's place before ROCm 5.2. */
#include "rocsolver/rocsolver.h"
