/* Solves by halves, down to the diagonal blocks, whose inverses the caller has supplied:
 *
 *     X1 = A11^-1 (alpha B1)
 *     X2 = A22^-1 (alpha B2 - A21 X1)
 *
 * with the halves exchanged for an upper triangle. The first job to touch a row reads it from B, scales it
 * and leaves it in X, so nothing is copied. Rows for which the tables have a trsm_inv kernel are one job. */
#include "base/error.h"
#include "plan/plan.h"
#include "routines/triangular.h"

struct solve {
    struct plan *plan;
    struct job job; /* of the whole */
    struct view inverses;
    int64_t block;
};

struct rows {
    int64_t first, count;
};

/* What still stands between some rows and their solution: scale * source. */
struct right_side {
    struct view source;
    struct scalar scale;
};

static struct job job_for(const struct solve *solve, struct rows rows, struct right_side side)
{
    struct job job = solve->job;
    job.m = fixed(rows.count);
    job.k = fixed(solve->block);
    job.alpha = side.scale;
    job.a = starting_at(job.a, rows.first, rows.first);
    job.b = starting_at(side.source, rows.first, 0);
    job.c = solve->inverses;
    job.c.offset = rows.first * solve->block;
    job.out = starting_at(job.out, rows.first, 0);
    return job;
}

static shoal_status multiply_by_inverse(struct plan *plan, struct job job)
{
    job.a = job.c;
    job.k = job.m;
    return add_job(plan, OP_TRMM, &job);
}

static shoal_status eliminate(const struct solve *solve, struct rows solved, struct rows rest,
                              struct right_side side)
{
    struct job job = solve->job;
    job.m = fixed(rest.count);
    job.k = fixed(solved.count);
    job.alpha = constant(-1);
    job.beta = side.scale;
    job.a = starting_at(job.a, rest.first, solved.first);
    job.b = starting_at(job.out, solved.first, 0);
    job.c = starting_at(side.source, rest.first, 0);
    job.out = starting_at(job.out, rest.first, 0);
    return add_job(solve->plan, OP_GEMM, &job);
}

/* NOLINTNEXTLINE(misc-no-recursion): each level halves the rows */
static shoal_status solve_rows(const struct solve *solve, struct rows rows, struct right_side side)
{
    const struct job job = job_for(solve, rows, side);
    if (rows.count <= solve->block) return multiply_by_inverse(solve->plan, job);
    if (choice_for(solve->plan, OP_TRSM_INV, &job)) return add_job(solve->plan, OP_TRSM_INV, &job);

    const int64_t half = ceiling_of(rows.count, 2 * solve->block) * solve->block;
    const struct rows top = {rows.first, half}, bottom = {rows.first + half, rows.count - half};
    const struct rows early = solve->job.upper ? bottom : top, late = solve->job.upper ? top : bottom;
    TRY(solve_rows(solve, early, side));
    TRY(eliminate(solve, early, late, side));
    return solve_rows(solve, late, (struct right_side){solve->job.out, constant(1)});
}

shoal_status plan_trsm_inv(struct plan *plan, const struct call *call, struct job *job)
{
    enum { A, INVERSES, B, X };
    fold_triangular(call, A, B, X, job);
    job->gate = job->alpha;

    struct solve solve = {plan, *job, operand_view(call, INVERSES), call->block};
    solve.inverses.ld = fixed(call->block);
    solve.inverses.transposed = job->a.transposed;
    solve.inverses.conjugated = job->a.conjugated;
    return solve_rows(&solve, (struct rows){0, job->m.value}, (struct right_side){job->b, job->alpha});
}
