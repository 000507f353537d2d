/* Where the entry points that scripts/compat/hipblas.py writes hand their call records. */
#pragma once

#include <hipblas/hipblas.h>

#include "call/description.h"

/* hipBLAS's options have our values. */
#define hipblas_option(kind, value) ((int)(value))

hipblasStatus_t hipblas_status(shoal_status status);

hipblasStatus_t hipblas_run(hipblasHandle_t handle, const struct call *call);
hipblasStatus_t hipblas_solve(hipblasHandle_t handle, const struct call *call, int *info);

hipblasStatus_t hipblas_run_ex(hipblasHandle_t handle, const struct call *call,
                               const int datatypes[TYPE_FLAG_COUNT]);

/* The compute types that allow less precision get the full one. In hipBLAS 2 they are datatypes, whose values
 * do not overlap with these. */
int hipblas_compute_datatype(int compute);
