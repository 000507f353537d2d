/* Stands in for the system's BLAS, behind libshoal_blas.so. It solves one equation. */
#include <stddef.h>

#pragma GCC visibility push(default)

int calls_to_the_next_blas;

void dtrsv_(const char *uplo, const char *trans, const char *diag, const int *n, const double *a,
            const int *lda, double *x, const int *incx, size_t uplo_length, size_t trans_length,
            size_t diag_length)
{
    calls_to_the_next_blas++;
    if (*uplo == 'L' && *trans == 'N' && *diag == 'N' && *n * *lda * *incx == 1 &&
        uplo_length * trans_length * diag_length == 1)
        *x /= *a;
}
