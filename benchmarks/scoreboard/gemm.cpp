/* gemm, where C is m x n. */
#include <library_types.h>
#include <stdint.h>

#include "contest.h"
#include "cublas_gemm.h"
#include "inputs.h"
#include "libraries.h"
#include "routines.h"

/* k is n, in each problem. */
void run_gemm(const Case &test)
{
    const Type type = test.type;
    const Layout layout = test.layout;
    const int batch = test.batch;
    const Sizes m = draw_m(test), n = draw_n(test), k = n;
    const Operand a = random_operand(type, m, k, SEED_A), b = random_operand(type, k, n, SEED_B);
    const Operand c = random_operand(type, m, n, SEED_C);

    Cost cost{double(a.bytes + b.bytes + 2 * c.bytes)};
    for (int i = 0; i < batch; i++)
        cost.flops += 2 * m[i] * n[i] * k[i];
    Contest contest(test, cost, {c});

    const void *one = ONE.as(type);
    if (const Work gemm = cublas_gemm(layout, NO_TRANSPOSE, NO_TRANSPOSE, a, b, c))
        contest.add(NVIDIA, "cuBLAS", gemm);
    else
        contest.add_loop_or_sample(
            cublas(test.typed_routine() + "_v2")
                .on_problem(NO_TRANSPOSE, NO_TRANSPOSE, m, n, k, one, a, m, b, k, one, c, m));

    const auto whole_batch = [&](Function function, auto one, auto... bounds) {
        return function.in(layout, NO_TRANSPOSE, NO_TRANSPOSE, m, n, k, one, a, m, b, k, one, c, m, batch,
                           bounds...);
    };
    const Function magma = magma_blas(test);
    const Work by_magma = with_one_by_value(type, [&](auto one) {
        return layout == BATCHED ? whole_batch(magma, one) : whole_batch(magma, one, test.m, test.n, test.k);
    });
    contest.add(MAGMA, "MAGMA", by_magma);
    contest.add(SHOAL, "shoalBLAS", whole_batch(shoal(test), one));
    contest.run();
}

/* The sums are in f32. beta is 0, so C must go unread. */
void run_16_bit_gemm(const Case &test)
{
    constexpr int CUBLAS_COMPUTE_F32 = 68, CUBLAS_ALGORITHM = -1;
    constexpr int SHOAL_F16 = 150, SHOAL_F32 = 151, SHOAL_BF16 = 168;
    constexpr int SHOAL_ALGORITHM = 0, SHOAL_SOLUTION = 0, SHOAL_FLAGS = 0;
    const Type type = test.type;
    const Layout layout = test.layout;
    const Option trans_a = test.trans(0), trans_b = test.trans(1);
    const int batch = test.batch;
    const Sizes m = draw_m(test), n = draw_n(test), k = equal_sizes(batch, test.k);
    const Sizes lda = trans_a == NO_TRANSPOSE ? m : k, ldb = trans_b == NO_TRANSPOSE ? k : n;
    const int64_t stride_a = m[0] * k[0], stride_b = k[0] * n[0], stride_c = m[0] * n[0];
    const Operand a = random_operand(type, m, k, SEED_A), b = random_operand(type, k, n, SEED_B);
    const Operand c = unset_operand(type, m, n);
    Contest contest(test, {double(a.bytes + b.bytes + c.bytes), 2 * m[0] * n[0] * k[0] * batch}, {c});

    const void *one = ONE.as(type), *zero = ZERO.as(type);
    const int cuda_type = type.precision == Precision::F16 ? CUDA_R_16F : CUDA_R_16BF;
    const int shoal_type = type.precision == Precision::F16 ? SHOAL_F16 : SHOAL_BF16;
    if (layout == PLAIN) {
        contest.add(NVIDIA, "cuBLAS",
                    cublas("gemmEx").in(layout, trans_a, trans_b, m, n, k, one, a, cuda_type, lda, b,
                                        cuda_type, ldb, zero, c, cuda_type, m, CUBLAS_COMPUTE_F32,
                                        CUBLAS_ALGORITHM));
        contest.add(SHOAL, "shoalBLAS",
                    shoal("gemm_ex").in(layout, trans_a, trans_b, m, n, k, one, a, shoal_type, lda, b,
                                        shoal_type, ldb, zero, c, shoal_type, m, c, shoal_type, m, SHOAL_F32,
                                        SHOAL_ALGORITHM, SHOAL_SOLUTION, SHOAL_FLAGS));
    } else {
        contest.add(NVIDIA, "cuBLAS",
                    cublas("gemmStridedBatchedEx")
                        .in(layout, trans_a, trans_b, m, n, k, one, a, cuda_type, lda, stride_a, b, cuda_type,
                            ldb, stride_b, zero, c, cuda_type, m, stride_c, batch, CUBLAS_COMPUTE_F32,
                            CUBLAS_ALGORITHM));
        contest.add(SHOAL, "shoalBLAS",
                    shoal("gemm_strided_batched_ex")
                        .in(layout, trans_a, trans_b, m, n, k, one, a, shoal_type, lda, stride_a, b,
                            shoal_type, ldb, stride_b, zero, c, shoal_type, m, stride_c, c, shoal_type, m,
                            stride_c, batch, SHOAL_F32, SHOAL_ALGORITHM, SHOAL_SOLUTION, SHOAL_FLAGS));
    }
    contest.run();
}
