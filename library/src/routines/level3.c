#include "plan/plan.h"
#include "routines/triangular.h"

shoal_status plan_gemm(struct plan *plan, const struct call *call, struct job *job)
{
    enum { A, B, C };
    job->m = call->m;
    job->n = call->n;
    job->k = call->k;
    job->a = apply(call->trans_a, operand_view(call, A));
    job->b = apply(call->trans_b, operand_view(call, B));
    job->c = job->out = operand_view(call, C);
    return add_job(plan, OP_GEMM, job);
}

shoal_status plan_trsm(struct plan *plan, const struct call *call, struct job *job)
{
    enum { A, B };
    fold_triangular(call, A, B, describe(call)->output, job);
    return add_job(plan, OP_TRSM, job);
}

shoal_status plan_trmm(struct plan *plan, const struct call *call, struct job *job)
{
    enum { A, B, C };
    fold_triangular(call, A, B, C, job);
    return add_job(plan, OP_TRMM, job);
}
