/* potrf and getrf. Pivots may differ between libraries, so each factorization is judged by its own residual.
 * Some of MAGMA's drivers allocate or make queues on every call, so the routines under them are tried too. */
#include <stdint.h>

#include <algorithm>

#include "contest.h"
#include "device.h"
#include "errors.h"
#include "inputs.h"
#include "libraries.h"
#include "routines.h"

constexpr int LONGEST_CUSOLVER_LOOP = 100;

/* The most elements of workspace that cuSOLVER's plain routine wants for any problem. */
template <class... Arguments> static int cusolver_workspace_length(const Case &test, Arguments... arguments)
{
    int length = 0, longest = 0;
    const WorkOnProblem ask =
        cusolver(test.typed_routine() + "_bufferSize").on_problem(arguments..., &length);
    for (int problem = 0; problem < test.batch; problem++) {
        ask(problem);
        longest = std::max(longest, length);
    }
    return longest;
}

/* MAGMA's inner routines write only the failures. */
static Work after_clearing(const Operand &info, const Work &work)
{
    if (!work) return nullptr;
    return [=] {
        check(cudaMemsetAsync(info.base, 0, info.bytes, stream()));
        return work();
    };
}

static void add_magma_potrf(Contest &contest, const Case &test, const Operand &a, const Operand &info)
{
    constexpr size_t FUSED_PANEL_WIDTH = 8, FUSED_SHARED_BYTES = 47000;
    constexpr int FIRST_COLUMN = 0;
    const std::string name = test.typed_routine();
    const Sizes order = a.rows;
    const int batch = test.batch, largest = order.largest();
    if (test.layout == BATCHED)
        contest.add(MAGMA, "MAGMA batched",
                    magma_lapack(name + "_batched").in(BATCHED, LOWER, order, a, order, info.base, batch));
    if (test.layout != VBATCHED) return;

    const Work blocked = magma_lapack(name + "_vbatched_max_nocheck")
                             .in(VBATCHED, LOWER, order, a, order, info.base, batch, largest);
    const Work fused = magma_lapack(name + "_lpout_vbatched")
                           .in(VBATCHED, LOWER, order, largest, a, order, FIRST_COLUMN, info.base, batch);
    contest.add(MAGMA, "MAGMA vbatched", after_clearing(info, blocked));
    if ((largest + FUSED_PANEL_WIDTH) * FUSED_PANEL_WIDTH * test.type.bytes <= FUSED_SHARED_BYTES)
        contest.add(MAGMA, "MAGMA fused", after_clearing(info, fused));
}

void run_potrf(const Case &test)
{
    const Type type = test.type;
    const Layout layout = test.layout;
    const Option uplo = test.uplo(0);
    const int batch = test.batch;
    const Sizes order = draw_m(test), unit = equal_sizes(batch, 1);
    const Operand a = definite_operand(type, order, SEED_A), info = unset_operand(INDEX, unit, unit);

    Cost cost{double(info.bytes)};
    for (int i = 0; i < batch; i++) {
        cost.bytes += order[i] * (order[i] + 1) * type.bytes;
        cost.flops += order[i] * order[i] * order[i] / 3;
    }
    Contest contest(test, cost, {a, info});

    const auto whole_batch = [&](Function function) {
        return function.in(layout, uplo, order, a, order, info.base, batch);
    };
    if (layout == BATCHED) {
        contest.add(NVIDIA, "cuSOLVER", whole_batch(cusolver(test.typed_routine() + "Batched")));
    } else if (batch <= LONGEST_CUSOLVER_LOOP) {
        const int length = cusolver_workspace_length(test, uplo, order, a, order);
        void *workspace = allocate(length * type.bytes);
        const Function plain = cusolver(test.typed_routine());
        contest.add(NVIDIA, "loop",
                    loop_over(batch, plain.on_problem(uplo, order, a, order, workspace, length, info)));
    }
    if (uplo == LOWER) add_magma_potrf(contest, test, a, info); /* it has no upper form */
    contest.add(SHOAL, "shoalBLAS", whole_batch(shoal(test)));
    contest.run(
        [&](bool strict) { return cholesky_residual(contest.initial_result(), a, info, uplo, strict); });
}

static void add_magma_getrf(Contest &contest, const Case &test, const Operand &a, const Operand &pivots,
                            const Operand &info)
{
    constexpr int ASK_FOR_SIZE = -1;
    const Sizes m = a.rows, n = a.columns;
    const int batch = test.batch;
    if (test.layout == BATCHED)
        contest.add(MAGMA, "MAGMA batched",
                    magma_lapack(test.typed_routine() + "_batched")
                        .in(BATCHED, m, n, a, m, pivots, info.base, batch));

    /* The variable-size LU takes a ready workspace, so it is tried on fixed sizes too. */
    const Function variable_size = magma_lapack(test.typed_routine() + "_vbatched_max_nocheck_work");
    if (test.layout == PLAIN || !variable_size.address) return;
    int *workspace_bytes = new (allocate_on_host(sizeof(int))) int(ASK_FOR_SIZE);
    const auto with_workspace = [&](void *workspace) {
        return variable_size.in(VBATCHED, m, n, m.largest(), n.largest(), pivots.rows.largest(),
                                m.largest() * n.largest(), a, m, pivots, info.base, workspace,
                                workspace_bytes, batch);
    };
    with_workspace(nullptr)();
    contest.add(MAGMA, "MAGMA vbatched", with_workspace(allocate(*workspace_bytes)));
}

/* If the case's m and n are equal, every problem is square. */
void run_getrf(const Case &test)
{
    const Type type = test.type;
    const Layout layout = test.layout;
    const bool square = test.m == test.n;
    const int batch = test.batch;
    const Sizes m = draw_m(test), n = square ? draw_m(test) : draw_n(test);
    const Sizes steps = smaller_of(m, n), unit = equal_sizes(batch, 1);
    const Operand a = random_operand(type, m, n, SEED_A);
    const Operand pivots = unset_operand(INDEX, steps, unit), info = unset_operand(INDEX, unit, unit);

    Cost cost{double(2 * a.bytes + pivots.bytes + info.bytes)};
    for (int i = 0; i < batch; i++) {
        const double k = steps[i];
        cost.flops += 2 * m[i] * n[i] * k - (m[i] + n[i]) * k * k + 2 * k * k * k / 3;
    }
    Contest contest(test, cost, {a, pivots, info});

    if (layout == BATCHED && square) {
        contest.add(
            NVIDIA, "cuBLAS",
            cublas(test.typed_routine() + "Batched").in(layout, m, a, m, pivots.base, info.base, batch));
    } else if (batch <= LONGEST_CUSOLVER_LOOP) {
        void *workspace = allocate(cusolver_workspace_length(test, m, n, a, m) * type.bytes);
        const Function plain = cusolver(test.typed_routine());
        contest.add(NVIDIA, "loop", loop_over(batch, plain.on_problem(m, n, a, m, workspace, pivots, info)));
    }
    add_magma_getrf(contest, test, a, pivots, info);
    const int64_t pivot_stride = steps[0];
    contest.add(SHOAL, "shoalBLAS",
                layout == BATCHED
                    ? shoal(test).in(layout, m, n, a, m, pivots.base, pivot_stride, info.base, batch)
                    : shoal(test).in(layout, m, n, a, m, pivots, info.base, batch));
    contest.run([&](bool) { return lu_residual(contest.initial_result(), a, pivots, info); });
}
