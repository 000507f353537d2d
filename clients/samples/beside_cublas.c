/* Adopting one routine and keeping cuBLAS for the rest. Both queue work on one stream, on the same memory,
 * and nothing waits between them: cuBLAS forms B = L X, shoalBLAS solves for X, and cuBLAS measures the
 * error. */
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <math.h>

#include "check.h"

enum { M = 32, N = 16, BATCH = 500, STRIDE_L = M * M, STRIDE_X = M * N };

/* Both of NVIDIA's libraries answer 0 for success. */
#define CHECK_NVIDIA(call)                         \
    do {                                           \
        if (call) {                                \
            fprintf(stderr, "%s failed\n", #call); \
            exit(EXIT_FAILURE);                    \
        }                                          \
    } while (0)

int main(void)
{
    static double l[BATCH * STRIDE_L], x[BATCH * STRIDE_X];
    for (int i = 0; i < BATCH * STRIDE_L; i++) {
        const int row = i % M, column = i / M % M;
        l[i] = row == column ? 2 : row > column ? sin(i) / M : 0;
    }
    for (int i = 0; i < BATCH * STRIDE_X; i++)
        x[i] = cos(i);
    double *d_l = upload(l, BATCH * STRIDE_L, sizeof *l), *d_x = upload(x, BATCH * STRIDE_X, sizeof *x), *d_b;
    CHECK_NVIDIA(cudaMalloc((void **)&d_b, sizeof x));

    cudaStream_t stream;
    cublasHandle_t cublas;
    shoal_handle shoal;
    CHECK_NVIDIA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    CHECK_NVIDIA(cublasCreate(&cublas));
    CHECK_NVIDIA(cublasSetStream(cublas, stream));
    check(shoal_create_handle(&shoal));
    check(shoal_set_stream(shoal, stream));

    const double zero = 0, one = 1, minus_one = -1;
    double error;
    CHECK_NVIDIA(cublasDgemmStridedBatched(cublas, CUBLAS_OP_N, CUBLAS_OP_N, M, N, M, &one, d_l, M, STRIDE_L,
                                           d_x, M, STRIDE_X, &zero, d_b, M, STRIDE_X, BATCH));
    check(shoal_dtrsm_strided_batched(shoal, shoal_side_left, shoal_fill_lower, shoal_operation_none,
                                      shoal_diagonal_non_unit, M, N, &one, d_l, M, STRIDE_L, d_b, M, STRIDE_X,
                                      BATCH));
    CHECK_NVIDIA(cublasDaxpy(cublas, BATCH * STRIDE_X, &minus_one, d_x, 1, d_b, 1));
    CHECK_NVIDIA(cublasDnrm2(cublas, BATCH * STRIDE_X, d_b, 1, &error));
    printf("error %.1e\n", error);

    shoal_destroy_handle(shoal);
    cublasDestroy(cublas);
    cudaStreamDestroy(stream);
    cudaFree(d_l);
    cudaFree(d_x);
    cudaFree(d_b);
    return error < 1e-11 ? EXIT_SUCCESS : EXIT_FAILURE;
}
