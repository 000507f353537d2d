/* Some of cuBLAS and cuSOLVER in double precision, with their arguments and conventions, on top of our
 * library. With it the cpu back end tests what shoal-bench asks of NVIDIA. */
#include <shoal/shoal.h>
#include <string.h>
#include <unistd.h>

#pragma GCC visibility push(default)

typedef shoal_handle blas_handle, solver_handle;
typedef int blas_status, solver_status, side, fill, operation, diagonal, pointer_mode, data_type;
typedef void *stream;
enum { INVALID_VALUE = 3, REAL_DOUBLE = 1 };

static shoal_side our_side(side value)
{
    return value ? shoal_side_right : shoal_side_left;
}

static shoal_fill our_fill(fill value)
{
    return value ? shoal_fill_upper : shoal_fill_lower;
}

static shoal_operation our_operation(operation value)
{
    return shoal_operation_none + value;
}

static shoal_diagonal our_diagonal(diagonal value)
{
    return value ? shoal_diagonal_unit : shoal_diagonal_non_unit;
}

blas_status cublasCreate_v2(blas_handle *h)
{
    return shoal_create_handle(h);
}

blas_status cublasDestroy_v2(blas_handle h)
{
    return shoal_destroy_handle(h);
}

blas_status cublasSetStream_v2(blas_handle h, stream queue)
{
    return shoal_set_stream(h, queue);
}

blas_status cublasSetPointerMode_v2(blas_handle h, pointer_mode mode)
{
    return shoal_set_pointer_mode(h, (shoal_pointer_mode)mode);
}

blas_status cublasIdamax_v2(blas_handle h, int n, const double *x, int incx, int *result)
{
    return shoal_idamax(h, n, x, incx, result);
}

blas_status cublasDdgmm(blas_handle h, side mode, int m, int n, const double *a, int lda, const double *x,
                        int incx, double *c, int ldc)
{
    return shoal_ddgmm(h, our_side(mode), m, n, a, lda, x, incx, c, ldc);
}

blas_status cublasDgemv_v2(blas_handle h, operation trans, int m, int n, const double *alpha, const double *a,
                           int lda, const double *x, int incx, const double *beta, double *y, int incy)
{
    return shoal_dgemv(h, our_operation(trans), m, n, alpha, a, lda, x, incx, beta, y, incy);
}

/* So slow that a short loop beats it, however busy the machine is. */
blas_status cublasDgemvBatched(blas_handle h, operation trans, int m, int n, const double *alpha,
                               const double *const a[], int lda, const double *const x[], int incx,
                               const double *beta, double *const y[], int incy, int count)
{
    usleep(500000);
    return shoal_dgemv_batched(h, our_operation(trans), m, n, alpha, a, lda, x, incx, beta, y, incy, count);
}

blas_status cublasDgemmGroupedBatched(blas_handle h, const operation trans_a[], const operation trans_b[],
                                      const int m[], const int n[], const int k[], const double alpha[],
                                      const double *const a[], const int lda[], const double *const b[],
                                      const int ldb[], const double beta[], double *const c[],
                                      const int ldc[], int groups, const int counts[])
{
    int status = 0;
    for (int i = 0, first = 0; i < groups && !status; first += counts[i++])
        status = shoal_dgemm_batched(h, our_operation(trans_a[i]), our_operation(trans_b[i]), m[i], n[i],
                                     k[i], &alpha[i], a + first, lda[i], b + first, ldb[i], &beta[i],
                                     c + first, ldc[i], counts[i]);
    return status;
}

blas_status cublasDtrsm_v2(blas_handle h, side mode, fill uplo, operation trans, diagonal diag, int m, int n,
                           const double *alpha, const double *a, int lda, double *b, int ldb)
{
    return shoal_dtrsm(h, our_side(mode), our_fill(uplo), our_operation(trans), our_diagonal(diag), m, n,
                       alpha, a, lda, b, ldb);
}

blas_status cublasDtrsmBatched(blas_handle h, side mode, fill uplo, operation trans, diagonal diag, int m,
                               int n, const double *alpha, const double *const a[], int lda,
                               double *const b[], int ldb, int count)
{
    return shoal_dtrsm_batched(h, our_side(mode), our_fill(uplo), our_operation(trans), our_diagonal(diag), m,
                               n, alpha, a, lda, b, ldb, count);
}

blas_status cublasDgetrfBatched(blas_handle h, int n, double *const a[], int lda, int *ipiv, int *info,
                                int count)
{
    return ipiv ? shoal_dgetrf_batched(h, n, n, a, lda, ipiv, n, info, count)
                : shoal_dgetrf_npvt_batched(h, n, n, a, lda, info, count);
}

blas_status cublasDgetrsBatched(blas_handle h, operation trans, int n, int nrhs, const double *const a[],
                                int lda, const int *ipiv, double *const b[], int ldb, int *info, int count)
{
    *info = 0;
    return ipiv ? shoal_dgetrs_batched(h, our_operation(trans), n, nrhs, a, lda, ipiv, n, b, ldb, count)
                : shoal_dgetrs_npvt_batched(h, our_operation(trans), n, nrhs, a, lda, b, ldb, count);
}

blas_status cublasDgetriBatched(blas_handle h, int n, const double *const a[], int lda, const int *ipiv,
                                double *const c[], int ldc, int *info, int count)
{
    if (a[0] == c[0]) return INVALID_VALUE;
    return ipiv ? shoal_dgetri_outofplace_batched(h, n, a, lda, ipiv, n, c, ldc, info, count)
                : shoal_dgetri_npvt_outofplace_batched(h, n, a, lda, c, ldc, info, count);
}

solver_status cusolverDnCreate(solver_handle *h)
{
    return shoal_create_handle(h);
}

solver_status cusolverDnDestroy(solver_handle h)
{
    return shoal_destroy_handle(h);
}

solver_status cusolverDnSetStream(solver_handle h, stream queue)
{
    return shoal_set_stream(h, queue);
}

/* Each routine asks for n^2 elements, and writes them all, so that a sanitizer sees a workspace that is
 * short. */
static solver_status ask_for_workspace(solver_handle h, int n, const double *a, int lda, int *length)
{
    *length = n * n;
    return h && a && lda > 0 ? 0 : INVALID_VALUE;
}

static solver_status use_workspace(double *work, int length, int n)
{
    if (length != n * n) return INVALID_VALUE;
    memset(work, 0xff, length * sizeof *work);
    return 0;
}

solver_status cusolverDnDpotrf_bufferSize(solver_handle h, fill uplo, int n, double *a, int lda, int *length)
{
    return uplo > 1 ? INVALID_VALUE : ask_for_workspace(h, n, a, lda, length);
}

solver_status cusolverDnDpotri_bufferSize(solver_handle h, fill uplo, int n, double *a, int lda, int *length)
{
    return uplo > 1 ? INVALID_VALUE : ask_for_workspace(h, n, a, lda, length);
}

solver_status cusolverDnDgetrf_bufferSize(solver_handle h, int m, int n, double *a, int lda, int *length)
{
    return m > lda ? INVALID_VALUE : ask_for_workspace(h, n, a, lda, length);
}

solver_status cusolverDnDpotrf(solver_handle h, fill uplo, int n, double *a, int lda, double *work,
                               int length, int *info)
{
    return use_workspace(work, length, n) || shoal_dpotrf(h, our_fill(uplo), n, a, lda, info);
}

solver_status cusolverDnDpotri(solver_handle h, fill uplo, int n, double *a, int lda, double *work,
                               int length, int *info)
{
    return use_workspace(work, length, n) || shoal_dpotri(h, our_fill(uplo), n, a, lda, info);
}

solver_status cusolverDnDgetrf(solver_handle h, int m, int n, double *a, int lda, double *work, int *ipiv,
                               int *info)
{
    return use_workspace(work, n * n, n) ||
           (ipiv ? shoal_dgetrf(h, m, n, a, lda, ipiv, info) : shoal_dgetrf_npvt(h, m, n, a, lda, info));
}

solver_status cusolverDnDpotrs(solver_handle h, fill uplo, int n, int nrhs, const double *a, int lda,
                               double *b, int ldb, int *info)
{
    *info = 0;
    return shoal_dpotrs(h, our_fill(uplo), n, nrhs, a, lda, b, ldb);
}

solver_status cusolverDnDgetrs(solver_handle h, operation trans, int n, int nrhs, const double *a, int lda,
                               const int *ipiv, double *b, int ldb, int *info)
{
    *info = 0;
    return shoal_dgetrs(h, our_operation(trans), n, nrhs, a, lda, ipiv, b, ldb);
}

solver_status cusolverDnDpotrfBatched(solver_handle h, fill uplo, int n, double *a[], int lda, int *info,
                                      int count)
{
    return shoal_dpotrf_batched(h, our_fill(uplo), n, a, lda, info, count);
}

solver_status cusolverDnDpotrsBatched(solver_handle h, fill uplo, int n, int nrhs, double *a[], int lda,
                                      double *b[], int ldb, int *info, int count)
{
    *info = 0;
    return nrhs != 1 ||
           shoal_dpotrs_batched(h, our_fill(uplo), n, nrhs, (const double *const *)a, lda, b, ldb, count);
}

solver_status cusolverDnDlaswp(solver_handle h, int n, double *a, int lda, int k1, int k2, const int *ipiv,
                               int incx)
{
    return shoal_dlaswp(h, n, a, lda, k1, k2, ipiv, incx);
}

solver_status cusolverDnXtrtri_bufferSize(solver_handle h, fill uplo, diagonal diag, int64_t n,
                                          data_type type, void *a, int64_t lda, size_t *device_bytes,
                                          size_t *host_bytes)
{
    *device_bytes = *host_bytes = n;
    return !h || uplo > 1 || diag > 1 || type != REAL_DOUBLE || !a || lda < n;
}

solver_status cusolverDnXtrtri(solver_handle h, fill uplo, diagonal diag, int64_t n, data_type type, void *a,
                               int64_t lda, void *device, size_t device_bytes, void *host, size_t host_bytes,
                               int *info)
{
    if (type != REAL_DOUBLE || device_bytes < (size_t)n || host_bytes < (size_t)n) return INVALID_VALUE;
    memset(device, 0xff, device_bytes);
    memset(host, 0xff, host_bytes);
    return shoal_dtrtri_inplace(h, our_fill(uplo), our_diagonal(diag), (int)n, a, (int)lda, info);
}
