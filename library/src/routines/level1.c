#include "plan/plan.h"
#include "plan/view.h"

shoal_status plan_axpy(struct plan *plan, const struct call *call, struct job *job)
{
    enum { X, Y };
    job->m = call->n;
    job->n = job->k = fixed(1);
    job->beta = constant(1);
    job->a = job->b = column_view(call, X);
    job->c = job->out = column_view(call, Y);
    return add_job(plan, OP_MAP, job);
}

shoal_status plan_dot(struct plan *plan, const struct call *call, struct job *job)
{
    enum { X, Y, SUM };
    job->m = job->n = fixed(1);
    job->k = call->n;
    job->alpha = constant(1);
    job->a = operand_view(call, X);
    job->a.conjugated = call->routine == DOTC;
    job->b = column_view(call, Y);
    job->c = job->out = operand_view(call, SUM);
    return add_job(plan, OP_REDUCE, job);
}
