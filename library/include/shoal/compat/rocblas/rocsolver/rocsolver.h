/* rocSOLVER's names for shoalBLAS's factorizations. <shoal/shoal.h> documents each, and porting.md the
 * differences. */
#ifndef SHOAL_COMPAT_ROCSOLVER_H
#define SHOAL_COMPAT_ROCSOLVER_H

/* The release whose interface this is. */
#define ROCSOLVER_VERSION_MAJOR 3
#define ROCSOLVER_VERSION_MINOR 28
#define ROCSOLVER_VERSION_PATCH 0

#include "rocsolver-functions.h"

#define rocsolver_get_version_string_size rocblas_get_version_string_size
#define rocsolver_get_version_string rocblas_get_version_string

#endif
