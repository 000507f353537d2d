/* The few functions of cuBLAS and cuSOLVER that the tests' program calls. */
#pragma once

#include <stdint.h>

struct vendor_handle {
    void *stream;
    int pointer_mode, math_mode;
};

int cublasGetStream_v2(struct vendor_handle *handle, void **stream);
int cublasGetPointerMode_v2(struct vendor_handle *handle, int *mode);
int cublasGetMathMode(struct vendor_handle *handle, int *mode);
int cublasDestroy_v2(struct vendor_handle *handle);
int cublasDtrsm_v2(struct vendor_handle *handle, int side, int uplo, int trans, int diag, int m, int n,
                   const double *alpha, const double *a, int lda, double *b, int ldb);
int cublasDgetrfBatched(struct vendor_handle *handle, int n, double *const a[], int lda, int *ipiv, int *info,
                        int count);
int cublasDgetrsBatched(struct vendor_handle *handle, int trans, int n, int nrhs, double *const a[], int lda,
                        const int *ipiv, double *const b[], int ldb, int *info, int count);
int cusolverDnGetStream(struct vendor_handle *handle, void **stream);
int cusolverDnXpotrs(struct vendor_handle *handle, void *params, int uplo, int64_t n, int64_t nrhs, int type,
                     const void *a, int64_t lda, int other_type, void *b, int64_t ldb, int *info);
