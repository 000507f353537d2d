/* shoalBLAS: a BLAS for NVIDIA and AMD GPUs. This header is C99 and C++, and needs no vendor header.
 *
 * Names, argument order and enum values are rocBLAS's, with shoal_ in place of rocblas_. */
#ifndef SHOAL_SHOAL_H
#define SHOAL_SHOAL_H

#include "handle.h"
#include "routines.h"
#include "runtime.h"
#include "types.h"

#endif
