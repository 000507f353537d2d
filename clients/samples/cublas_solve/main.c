/* A legacy cuBLAS program in two source files, which share the implicit context and its error latch. */
#include <cublas.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "solve.h"

enum { N = 70, COLUMNS = 5 };

static void expect(cublasStatus status, cublasStatus expected)
{
    if (status == expected) return;
    fprintf(stderr, "cuBLAS status %d, not %d\n", status, expected);
    exit(EXIT_FAILURE);
}

int main(void)
{
    static float l[N * N], x[N * COLUMNS], b[N * COLUMNS];
    for (int j = 0; j < N; j++)
        for (int i = j; i < N; i++)
            l[i + j * N] = i == j ? 2 : sinf((float)(i + 3 * j)) / N;
    for (int i = 0; i < N * COLUMNS; i++)
        x[i] = cosf((float)i);

    float *d_l, *d_b;
    expect(cublasInit(), CUBLAS_STATUS_SUCCESS);
    expect(cublasAlloc(N * N, sizeof *l, (void **)&d_l), CUBLAS_STATUS_SUCCESS);
    expect(cublasAlloc(N * COLUMNS, sizeof *b, (void **)&d_b), CUBLAS_STATUS_SUCCESS);
    expect(cublasSetMatrix(N, N, sizeof *l, l, N, d_l, N), CUBLAS_STATUS_SUCCESS);
    expect(cublasSetMatrix(N, COLUMNS, sizeof *x, x, N, d_b, N), CUBLAS_STATUS_SUCCESS);

    /* B = L L^T X */
    cublasStrmm('L', 'L', 'T', 'N', N, COLUMNS, 1, d_l, N, d_b, N);
    cublasStrmm('L', 'L', 'N', 'N', N, COLUMNS, 1, d_l, N, d_b, N);

    puts("A leading dimension that is too short is reported, and changes nothing:");
    cholesky_solve(N, COLUMNS, d_l, N - 1, d_b, N);
    expect(cublasGetError(), CUBLAS_STATUS_INVALID_VALUE);

    cholesky_solve(N, COLUMNS, d_l, N, d_b, N);
    expect(cublasGetError(), CUBLAS_STATUS_SUCCESS);
    expect(cublasGetMatrix(N, COLUMNS, sizeof *b, d_b, N, b, N), CUBLAS_STATUS_SUCCESS);

    float error = 0;
    for (int i = 0; i < N * COLUMNS; i++)
        error = hypotf(error, b[i] - x[i]);
    printf("error %.1e\n", error);

    expect(cublasFree(d_l), CUBLAS_STATUS_SUCCESS);
    expect(cublasFree(d_b), CUBLAS_STATUS_SUCCESS);
    expect(cublasShutdown(), CUBLAS_STATUS_SUCCESS);
    return error < 1e-4F ? EXIT_SUCCESS : EXIT_FAILURE;
}
