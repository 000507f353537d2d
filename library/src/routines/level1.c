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
