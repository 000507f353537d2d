/* Opens the libraries with dlopen, and finds their functions by name. */
#pragma once

#include "function.h"

void open_libraries();

/* NVIDIA's libraries set the standard, so these throw if the function is missing. "dtrsm_v2" is
 * cublasDtrsm_v2. */
Function cublas(const std::string &name);
Function cusolver(const std::string &name);
bool cublas_has(const std::string &name);

/* These may be missing, and then give no work. The names lack the library's prefix. */
Function magma_blas(const std::string &name);
Function magma_lapack(const std::string &name);
Function shoal(const std::string &name, Layout layout = PLAIN);

/* The case's routine. MAGMA's is its batched form, or the variable-size one that skips its checks. */
Function magma_blas(const Case &test);
Function shoal(const Case &test);
