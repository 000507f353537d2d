/* trsm and trmm, on m x n matrices. */
#include "contest.h"
#include "inputs.h"
#include "libraries.h"
#include "routines.h"

void run_triangular(const Case &test)
{
    const Type type = test.type;
    const Layout layout = test.layout;
    const Option side = test.side(0), uplo = test.uplo(1), trans = test.trans(2);
    const bool solve = test.routine == "trsm", in_place = test.last_word != "out";
    const int batch = test.batch;
    const Sizes m = draw_m(test), n = draw_n(test), order = side == LEFT ? m : n;

    /* A is near the identity, so it is well conditioned at any order. */
    const Operand a = random_operand(type, order, order, SEED_A, 0.5 / (side == LEFT ? test.m : test.n));
    add_identity(a);
    const Operand c = random_operand(type, m, n, SEED_C),
                  b = in_place ? c : random_operand(type, m, n, SEED_B);

    Cost cost;
    for (int i = 0; i < batch; i++) {
        cost.bytes += (order[i] * (order[i] + 1) / 2 + 2 * m[i] * n[i]) * type.bytes;
        cost.flops += order[i] * m[i] * n[i];
    }
    Contest contest(test, cost, {c});

    const void *one = ONE.as(type);
    const auto whole_batch = [&](Function function) {
        return solve
                   ? function.in(layout, side, uplo, trans, NON_UNIT, m, n, one, a, order, c, m, batch)
                   : function.in(layout, side, uplo, trans, NON_UNIT, m, n, one, a, order, b, m, c, m, batch);
    };
    const Function plain = cublas(test.typed_routine() + "_v2");
    if (solve && layout == BATCHED)
        contest.add(NVIDIA, "cuBLAS", whole_batch(cublas(test.typed_routine() + "Batched")));
    else if (solve)
        contest.add_loop_or_sample(plain.on_problem(side, uplo, trans, NON_UNIT, m, n, one, a, order, c, m));
    else
        contest.add_loop_or_sample(
            plain.on_problem(side, uplo, trans, NON_UNIT, m, n, one, a, order, b, m, c, m));

    const Function magma = magma_blas(test);
    const Work by_magma = with_one_by_value(type, [&](auto one) {
        if (layout == BATCHED)
            return magma.in(layout, side, uplo, trans, NON_UNIT, m, n, one, a, order, c, m, batch);
        return magma.in(layout, side, uplo, trans, NON_UNIT, test.m, test.n, m, n, one, a, order, c, m,
                        batch);
    });
    if (in_place) contest.add(MAGMA, "MAGMA", by_magma);

    contest.add(SHOAL, "shoalBLAS", whole_batch(shoal(test)));
    contest.run();
}
