/* Batched potrs and getrs, of order m with n right-hand sides. The factors and pivots are made up, so that no
 * library's solve depends on another's factorization. */
#include <stdint.h>

#include <random>

#include "contest.h"
#include "device.h"
#include "inputs.h"
#include "libraries.h"
#include "routines.h"

static Cost cost_of_solve(const Case &test, double bytes_of_factors, const Operand &b)
{
    return {bytes_of_factors + 2 * b.bytes, 2.0 * test.m * test.m * test.n * test.batch};
}

/* Each row is swapped with itself or a later one, counting from 1. */
static Operand random_pivots(Sizes order)
{
    const Operand pivots(INDEX, order, equal_sizes(order.batch, 1));
    std::mt19937 random(1);
    std::vector<int> rows;
    for (int problem = 0; problem < order.batch; problem++)
        for (int row = 0, last = order.on_host[problem]; row < last; row++)
            rows.push_back(last - random() % (last - row));
    check(cudaMemcpy(pivots.base, rows.data(), pivots.bytes, cudaMemcpyHostToDevice));
    return pivots;
}

void run_potrs(const Case &test)
{
    const Type type = test.type;
    const Option uplo = test.uplo(0);
    const int batch = test.batch;
    const Sizes m = draw_m(test), n = draw_n(test);
    const Operand a = definite_operand(type, m, SEED_A), b = random_operand(type, m, n, SEED_B);
    Contest contest(test, cost_of_solve(test, m[0] * (m[0] + 1) / 2 * type.bytes * batch, b), {b});

    /* cuSOLVER's batched potrs takes only one right-hand side. Two calls of trsm take any number. */
    const auto trsm = [&](Option trans) {
        return cublas(type.name + std::string("trsmBatched"))
            .in(BATCHED, LEFT, uplo, trans, NON_UNIT, m, n, ONE.as(type), a, m, b, m, batch);
    };
    const Work forward = trsm(uplo == LOWER ? NO_TRANSPOSE : CONJUGATE_TRANSPOSE);
    const Work backward = trsm(uplo == LOWER ? CONJUGATE_TRANSPOSE : NO_TRANSPOSE);
    contest.add(NVIDIA, "two trsm", [&] {
        const int status = forward();
        return status | backward();
    });
    if (test.n == 1) {
        void *info = allocate(sizeof(int));
        contest.add(
            NVIDIA, "cuSOLVER",
            cusolver(test.typed_routine() + "Batched").in(BATCHED, uplo, m, n, a, m, b, m, info, batch));
    }

    const auto whole_batch = [&](Function function) {
        return function.in(BATCHED, uplo, m, n, a, m, b, m, batch);
    };
    contest.add(MAGMA, "MAGMA", whole_batch(magma_lapack(test.typed_routine() + "_batched")));
    contest.add(SHOAL, "shoalBLAS", whole_batch(shoal(test)));
    contest.run();
}

void run_getrs(const Case &test)
{
    const std::string name = test.typed_routine();
    const Option trans = test.trans(0);
    const int batch = test.batch;
    const Sizes m = draw_m(test), n = draw_n(test);
    const Operand a = definite_operand(test.type, m, SEED_A), b = random_operand(test.type, m, n, SEED_B);
    const Operand pivots = random_pivots(m);
    const int64_t pivot_stride = test.m;
    Contest contest(test, cost_of_solve(test, a.bytes + pivots.bytes, b), {b});

    int info = 0;
    contest.add(NVIDIA, "cuBLAS",
                cublas(name + "Batched").in(BATCHED, trans, m, n, a, m, pivots.base, b, m, &info, batch));
    contest.add(MAGMA, "MAGMA",
                magma_lapack(name + "_batched").in(BATCHED, trans, m, n, a, m, pivots, b, m, batch));
    contest.add(SHOAL, "shoalBLAS",
                shoal(test).in(BATCHED, trans, m, n, a, m, pivots.base, pivot_stride, b, m, batch));
    contest.run();
}
