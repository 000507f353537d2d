/* Stands in for both libraries. It computes nothing, and its status shows that a call reached it. */
#include "vendor.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter) */

enum { REACHED = 77 };

int cublasGetStream_v2(struct vendor_handle *handle, void **stream)
{
    *stream = handle->stream;
    return 0;
}

int cusolverDnGetStream(struct vendor_handle *handle, void **stream)
{
    *stream = handle->stream;
    return 0;
}

int cublasGetPointerMode_v2(struct vendor_handle *handle, int *mode)
{
    *mode = handle->pointer_mode;
    return 0;
}

int cublasGetMathMode(struct vendor_handle *handle, int *mode)
{
    *mode = handle->math_mode;
    return 0;
}

int cublasDestroy_v2(struct vendor_handle *handle)
{
    return REACHED;
}

int cublasDtrsm_v2(struct vendor_handle *handle, int side, int uplo, int trans, int diag, int m, int n,
                   const double *alpha, const double *a, int lda, double *b, int ldb)
{
    return REACHED;
}

int cublasDgetrfBatched(struct vendor_handle *handle, int n, double *const a[], int lda, int *ipiv, int *info,
                        int count)
{
    return REACHED;
}

int cublasDgetrsBatched(struct vendor_handle *handle, int trans, int n, int nrhs, double *const a[], int lda,
                        const int *ipiv, double *const b[], int ldb, int *info, int count)
{
    return REACHED;
}

int cusolverDnXpotrs(struct vendor_handle *handle, void *params, int uplo, int64_t n, int64_t nrhs, int type,
                     const void *a, int64_t lda, int other_type, void *b, int64_t ldb, int *info)
{
    return REACHED;
}

/* NOLINTEND(misc-unused-parameters, readability-non-const-parameter) */
