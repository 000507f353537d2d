/* syrk, symm, symv and their Hermitian forms. cuBLAS has no batched form of these. It gets a loop, and also
 * gemm or gemv as its users would write them, over both triangles. */
#include "contest.h"
#include "cublas_gemm.h"
#include "device.h"
#include "inputs.h"
#include "libraries.h"
#include "routines.h"

static bool is_hermitian(const Case &test)
{
    return test.routine[0] == 'h';
}

static Operand with_both_triangles(const Case &test, const Operand &a, Option uplo)
{
    const Operand full = a.clone();
    mirror_into_unused_triangle(full, uplo, is_hermitian(test));
    return full;
}

/* Of adding to C the product of a symmetric matrix and one of C's shape. */
static Cost cost_of_product(Sizes order, const Operand &c)
{
    Cost cost{3.0 * c.bytes};
    for (int i = 0; i < order.batch; i++) {
        cost.bytes += order[i] * (order[i] + 1) / 2 * c.type.bytes;
        cost.flops += 2 * order[i] * c.rows[i] * c.columns[i];
    }
    return cost;
}

/* The case's m is the order of C, and its n is k. */
void run_rank_k_update(const Case &test)
{
    const Type type = test.type;
    const Layout layout = test.layout;
    const Option uplo = test.uplo(0), trans = test.trans(1);
    const int batch = test.batch;
    const Sizes order = draw_m(test), k = draw_n(test);
    const Operand a = trans == NO_TRANSPOSE ? random_operand(type, order, k, SEED_A)
                                            : random_operand(type, k, order, SEED_A);
    const Operand c = definite_operand(type, order, SEED_C);

    Cost cost{double(a.bytes)};
    for (int i = 0; i < batch; i++) {
        const double triangle = order[i] * (order[i] + 1) / 2;
        cost.bytes += 2 * triangle * type.bytes;
        cost.flops += 2 * triangle * k[i];
    }
    Contest contest(test, cost, {c});

    const Type scalar_type = is_hermitian(test) ? real_type_of(type) : type;
    const void *one = ONE.as(scalar_type);
    const Option transpose = is_hermitian(test) ? CONJUGATE_TRANSPOSE : TRANSPOSE;
    contest.add(NVIDIA, "gemm",
                cublas_gemm(layout, trans, trans == NO_TRANSPOSE ? transpose : NO_TRANSPOSE, a, a, c));
    const Function plain = cublas(test.typed_routine() + "_v2");
    contest.add_loop_if_useful(
        loop_over(batch, plain.on_problem(uplo, trans, order, k, one, a, a.rows, one, c, order)));

    const auto whole_batch = [&](Function function, auto one, auto... bounds) {
        return function.in(layout, uplo, trans, order, k, one, a, a.rows, one, c, order, batch, bounds...);
    };
    const Function magma = magma_blas(test);
    const Work by_magma = with_one_by_value(scalar_type, [&](auto one) {
        return layout == BATCHED ? whole_batch(magma, one)
                                 : whole_batch(magma, one, order.largest(), k.largest());
    });
    contest.add(MAGMA, "MAGMA", by_magma);
    contest.add(SHOAL, "shoalBLAS", whole_batch(shoal(test), one));
    contest.run([&](bool strict) {
        if (!strict) copy_unused_triangle(c, contest.initial_result(), uplo);
        return contest.difference_from_standard();
    });
}

/* C is m x n. */
void run_symm(const Case &test)
{
    const Type type = test.type;
    const Layout layout = test.layout;
    const Option side = test.side(0), uplo = test.uplo(1);
    const int batch = test.batch;
    const Sizes m = draw_m(test), n = draw_n(test), order = side == LEFT ? m : n;
    const Operand a = definite_operand(type, order, SEED_A);
    const Operand b = random_operand(type, m, n, SEED_B), c = random_operand(type, m, n, SEED_C);
    Contest contest(test, cost_of_product(order, c), {c});

    const void *one = ONE.as(type);
    if (layout == BATCHED) {
        const Operand full = with_both_triangles(test, a, uplo);
        contest.add(NVIDIA, "gemm",
                    cublas_gemm(layout, NO_TRANSPOSE, NO_TRANSPOSE, side == LEFT ? full : b,
                                side == LEFT ? b : full, c));
    }
    const Function plain = cublas(test.typed_routine() + "_v2");
    contest.add_loop_if_useful(
        loop_over(batch, plain.on_problem(side, uplo, m, n, one, a, order, b, m, one, c, m)));

    const auto whole_batch = [&](Function function, auto one) {
        return function.in(layout, side, uplo, m, n, one, a, order, b, m, one, c, m, batch);
    };
    contest.add(MAGMA, "MAGMA",
                with_one_by_value(type, [&](auto one) { return whole_batch(magma_blas(test), one); }));
    contest.add(SHOAL, "shoalBLAS", whole_batch(shoal(test), one));
    contest.run();
}

void run_symv(const Case &test)
{
    constexpr int MAGMA_BLOCK = 64; /* its plain symv wants a vector of workspace for each block of columns */
    const Type type = test.type;
    const Layout layout = test.layout;
    const Option uplo = test.uplo(0);
    const int batch = test.batch;
    const Sizes order = draw_m(test), unit = equal_sizes(batch, 1);
    const Operand a = definite_operand(type, order, SEED_A);
    const Operand x = random_operand(type, order, unit, SEED_B),
                  y = random_operand(type, order, unit, SEED_C);
    Contest contest(test, cost_of_product(order, y), {y});

    const void *one = ONE.as(type);
    if (layout == BATCHED) {
        const Operand full = with_both_triangles(test, a, uplo);
        contest.add(
            NVIDIA, "gemv",
            cublas(type.name + std::string("gemvBatched"))
                .in(layout, NO_TRANSPOSE, order, order, one, full, order, x, unit, one, y, unit, batch));
    }
    const Function plain = cublas(test.typed_routine() + "_v2");
    contest.add_loop_if_useful(
        loop_over(batch, plain.on_problem(uplo, order, one, a, order, x, unit, one, y, unit)));

    const auto whole_batch = [&](Function function, auto one, auto... last_arguments) {
        return function.in(layout, uplo, order, one, a, order, x, unit, one, y, unit, last_arguments...);
    };
    const Work by_magma = with_one_by_value(type, [&](auto one) {
        if (layout == BATCHED) return whole_batch(magma_blas(test), one, batch);
        const int length = test.m * (test.m / MAGMA_BLOCK + 1);
        return whole_batch(magma_blas(test.typed_routine() + "_work"), one, allocate(length * type.bytes),
                           length);
    });
    contest.add(MAGMA, "MAGMA", by_magma);
    contest.add(SHOAL, "shoalBLAS", whole_batch(shoal(test), one, batch));
    contest.run();
}
