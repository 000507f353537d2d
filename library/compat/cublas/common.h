#pragma once

#include <cublas_common.h>

/* `runtime_failure` stands for an error of the GPU's runtime. */
cublasStatus_t cublas_status(shoal_status status, cublasStatus_t runtime_failure);
