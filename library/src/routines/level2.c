#include "plan/plan.h"
#include "routines/triangular.h"

shoal_status plan_gemv(struct plan *plan, const struct call *call, struct job *job)
{
    enum { A, X, Y };
    job->a = apply(call->trans_a, operand_view(call, A));
    job->m = job->a.transposed ? call->n : call->m;
    job->n = fixed(1);
    job->k = job->a.transposed ? call->m : call->n;
    job->b = column_view(call, X);
    job->c = job->out = column_view(call, Y);
    return add_job(plan, OP_GEMM, job);
}

shoal_status plan_ger(struct plan *plan, const struct call *call, struct job *job)
{
    enum { X, Y, A };
    job->m = call->m;
    job->n = call->n;
    job->k = fixed(1);
    job->beta = constant(1);
    job->a = column_view(call, X);
    job->b = operand_view(call, Y);
    job->b.conjugated = call->routine == GERC;
    job->c = job->out = operand_view(call, A);
    return add_job(plan, OP_GER, job);
}

static shoal_status plan_triangular(struct plan *plan, const struct call *call, struct job *job,
                                    enum operation operation)
{
    enum { A, X };
    fold_triangle(call, apply(call->trans_a, operand_view(call, A)), call->n, job);
    job->n = fixed(1);
    job->alpha = constant(1);
    job->b = job->out = column_view(call, X);
    return add_job(plan, operation, job);
}

shoal_status plan_trsv(struct plan *plan, const struct call *call, struct job *job)
{
    return plan_triangular(plan, call, job, OP_TRSM);
}

shoal_status plan_trmv(struct plan *plan, const struct call *call, struct job *job)
{
    return plan_triangular(plan, call, job, OP_TRMM);
}
