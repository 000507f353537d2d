/* trsm with the inverses of A's 128 x 128 diagonal blocks, if the caller has them. Block j starts at element
 * j * 128 * 128 of invA, with leading dimension 128. A null invA, or an invA_size below 128 times A's order,
 * gives plain trsm. */
#ifndef SHOAL_COMPAT_ROCBLAS_EX_H
#define SHOAL_COMPAT_ROCBLAS_EX_H

#include "rocblas-types.h"

#ifdef __cplusplus
extern "C" {
#endif

rocblas_status rocblas_trsm_ex(rocblas_handle handle, rocblas_side side, rocblas_fill uplo,
                               rocblas_operation transA, rocblas_diagonal diag, rocblas_int m, rocblas_int n,
                               const void *alpha, const void *A, rocblas_int lda, void *B, rocblas_int ldb,
                               const void *invA, rocblas_int invA_size, rocblas_datatype compute_type)
    SHOAL_SYMBOL(rocblas_trsm_ex);

rocblas_status rocblas_trsm_batched_ex(rocblas_handle handle, rocblas_side side, rocblas_fill uplo,
                                       rocblas_operation transA, rocblas_diagonal diag, rocblas_int m,
                                       rocblas_int n, const void *alpha, const void *A, rocblas_int lda,
                                       void *B, rocblas_int ldb, rocblas_int batch_count, const void *invA,
                                       rocblas_int invA_size, rocblas_datatype compute_type)
    SHOAL_SYMBOL(rocblas_trsm_batched_ex);

rocblas_status
rocblas_trsm_strided_batched_ex(rocblas_handle handle, rocblas_side side, rocblas_fill uplo,
                                rocblas_operation transA, rocblas_diagonal diag, rocblas_int m, rocblas_int n,
                                const void *alpha, const void *A, rocblas_int lda, rocblas_stride stride_A,
                                void *B, rocblas_int ldb, rocblas_stride stride_B, rocblas_int batch_count,
                                const void *invA, rocblas_int invA_size, rocblas_stride stride_invA,
                                rocblas_datatype compute_type) SHOAL_SYMBOL(rocblas_trsm_strided_batched_ex);

#ifdef __cplusplus
}
#endif

#endif
