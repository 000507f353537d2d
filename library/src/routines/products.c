#include "plan/view.h"
#include "routines/routines.h"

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

shoal_status plan_gemv(struct plan *plan, const struct call *call, struct job *job)
{
    enum { A, X, Y };
    job->a = apply(call->trans_a, operand_view(call, A));
    job->m = job->a.transposed ? call->n : call->m;
    job->n = fixed(1);
    job->k = job->a.transposed ? call->m : call->n;
    job->b = transposed(operand_view(call, X));
    job->c = job->out = transposed(operand_view(call, Y));
    return add_job(plan, OP_GEMM, job);
}

shoal_status plan_ger(struct plan *plan, const struct call *call, struct job *job)
{
    enum { X, Y, A };
    job->m = call->m;
    job->n = call->n;
    job->k = fixed(1);
    job->beta = constant(1);
    job->a = transposed(operand_view(call, X));
    job->b = operand_view(call, Y);
    job->b.conjugated = call->routine == GERC;
    job->c = job->out = operand_view(call, A);
    return add_job(plan, OP_GER, job);
}
