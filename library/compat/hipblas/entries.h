/* Where the entry points that scripts/compat/hipblas.py writes hand their call records. */
#pragma once

#include <hipblas/hipblas.h>

#include "call/description.h"

/* hipBLAS's options have our values. */
#define hipblas_option(kind, value) ((int)(value))

hipblasStatus_t hipblas_status(shoal_status status);

hipblasStatus_t hipblas_run(hipblasHandle_t handle, const struct call *call);
hipblasStatus_t hipblas_solve(hipblasHandle_t handle, const struct call *call, int *info);

/* It takes the types of either version, whose values do not overlap. */
hipblasStatus_t hipblas_gemm_ex(hipblasHandle_t handle, const struct call *call, int a, int b, int c,
                                int compute);
