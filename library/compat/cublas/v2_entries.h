/* Where the entry points that scripts/compat/cublas_v2.py writes hand their call records. */
#pragma once

#include <cublas_api.h>

#include "call/description.h"

/* Our value for one of cuBLAS's, or 0 if there is none. */
int cublas_option(enum argument_kind kind, int value);

cublasStatus_t cublas_run(cublasHandle_t handle, const struct call *call);
cublasStatus_t cublas_solve(cublasHandle_t handle, const struct call *call, int *info);

/* The call is an out-of-place getri of a matrix that has not been factored. */
cublasStatus_t cublas_invert(cublasHandle_t handle, const struct call *call);

cublasStatus_t cublas_run_ex(cublasHandle_t handle, const struct call *call,
                             const int datatypes[TYPE_FLAG_COUNT]);

/* CsyrkEx and CherkEx, whose complex int8 we lack. */
cublasStatus_t cublas_run_complex(cublasHandle_t handle, const struct call *call, cudaDataType a,
                                  cudaDataType c);

/* Its numbers do not overlap with those of the datatypes. */
#define cublas_compute_datatype(compute) ((int)(compute))

/* The call's sizes and scalars are host arrays, with an entry for each group. Integers have the call's width.
 */
cublasStatus_t cublas_grouped_gemm(cublasHandle_t handle, const struct call *call,
                                   const cublasOperation_t trans_a[], const cublasOperation_t trans_b[],
                                   int64_t groups, const void *group_sizes);
cublasStatus_t cublas_grouped_gemm_ex(cublasHandle_t handle, const struct call *call,
                                      const cublasOperation_t trans_a[], const cublasOperation_t trans_b[],
                                      int64_t groups, const void *group_sizes,
                                      const int datatypes[TYPE_FLAG_COUNT]);
