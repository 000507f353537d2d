/* gemv and ger, on m x n matrices. */
#include "contest.h"
#include "cublas_gemm.h"
#include "inputs.h"
#include "libraries.h"
#include "routines.h"

void run_gemv(const Case &test)
{
    const Type type = test.type;
    const Layout layout = test.layout;
    const Option trans = test.trans(0);
    const int batch = test.batch;
    const Sizes m = draw_m(test), n = draw_n(test), unit = equal_sizes(batch, 1);
    const Operand a = random_operand(type, m, n, SEED_A);
    const Operand x = random_operand(type, trans == NO_TRANSPOSE ? n : m, unit, SEED_B);
    const Operand y = random_operand(type, trans == NO_TRANSPOSE ? m : n, unit, SEED_C);

    Cost cost{double(a.bytes + x.bytes + 2 * y.bytes)};
    for (int i = 0; i < batch; i++)
        cost.flops += 2 * m[i] * n[i];
    Contest contest(test, cost, {y});

    const auto whole_batch = [&](Function function, auto one, auto... bounds) {
        return function.in(layout, trans, m, n, one, a, m, x, unit, one, y, unit, batch, bounds...);
    };
    const void *one = ONE.as(type);
    if (layout == BATCHED)
        contest.add(NVIDIA, "cuBLAS", whole_batch(cublas(test.typed_routine() + "Batched"), one));
    else
        contest.add_loop_or_sample(
            cublas(test.typed_routine() + "_v2").on_problem(trans, m, n, one, a, m, x, unit, one, y, unit));

    const Function magma = magma_blas(test);
    const Work by_magma = with_one_by_value(type, [&](auto one) {
        return layout == BATCHED ? whole_batch(magma, one) : whole_batch(magma, one, test.m, test.n);
    });
    contest.add(MAGMA, "MAGMA", by_magma);
    contest.add(SHOAL, "shoalBLAS", whole_batch(shoal(test), one));
    contest.run();
}

/* Neither peer has a batched ger. */
void run_ger(const Case &test)
{
    const Type type = test.type;
    const std::string name = test.typed_routine() + (type.parts == 2 ? "u" : "");
    const int batch = test.batch;
    const Sizes m = draw_m(test), n = draw_n(test), unit = equal_sizes(batch, 1);
    const Operand x = random_operand(type, m, unit, SEED_A), y = random_operand(type, unit, n, SEED_B);
    const Operand a = random_operand(type, m, n, SEED_C);

    Cost cost{double(x.bytes + y.bytes + 2 * a.bytes)};
    for (int i = 0; i < batch; i++)
        cost.flops += 2 * m[i] * n[i];
    Contest contest(test, cost, {a});

    const void *one = ONE.as(type);
    if (test.layout == BATCHED)
        contest.add(NVIDIA, "gemm", cublas_gemm(BATCHED, NO_TRANSPOSE, NO_TRANSPOSE, x, y, a));
    else
        contest.add_loop_or_sample(cublas(name + "_v2").on_problem(m, n, one, x, unit, y, unit, a, m));
    contest.add(SHOAL, "shoalBLAS",
                shoal(name, test.layout).in(test.layout, m, n, one, x, unit, y, unit, a, m, batch));
    contest.run();
}
