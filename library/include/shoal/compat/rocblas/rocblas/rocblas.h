/* rocBLAS's names for shoalBLAS. <shoal/shoal.h> documents each function, and porting.md the differences. */
#ifndef SHOAL_COMPAT_ROCBLAS_H
#define SHOAL_COMPAT_ROCBLAS_H

/* The release whose interface this is. */
#define ROCBLAS_VERSION_MAJOR 4
#define ROCBLAS_VERSION_MINOR 4
#define ROCBLAS_VERSION_PATCH 0

#include "internal/rocblas-auxiliary.h"
#include "internal/rocblas-ex.h"
#include "internal/rocblas-functions.h"

#endif
