#include "plan/view.h"
#include "routines/routines.h"

static void fold_triangle(const struct call *call, struct view a, struct extent order, struct job *job)
{
    job->a = a;
    job->m = job->k = order;
    job->upper = (call->uplo == shoal_fill_upper) != a.transposed;
    job->unit = call->diag == shoal_diagonal_unit;
}

/* X op(A) = B is op(A)^T X^T = B^T. */
void fold_triangular(const struct call *call, int a, int b, int out, struct job *job)
{
    const bool left = call->side == shoal_side_left;
    const struct view triangle = apply(call->trans_a, operand_view(call, a));
    fold_triangle(call, left ? triangle : transposed(triangle), left ? call->m : call->n, job);
    job->n = left ? call->n : call->m;
    job->b = operand_view(call, b);
    job->out = operand_view(call, out);
    job->b.transposed = job->out.transposed = !left;
}

static shoal_status plan_matrix(struct plan *plan, const struct call *call, struct job *job,
                                enum operation operation)
{
    enum { A, B };
    fold_triangular(call, A, B, operand_count(call) - 1, job);
    return add_job(plan, operation, job);
}

static shoal_status plan_vector(struct plan *plan, const struct call *call, struct job *job,
                                enum operation operation)
{
    enum { A, X };
    fold_triangle(call, apply(call->trans_a, operand_view(call, A)), call->n, job);
    job->n = fixed(1);
    job->alpha = constant(1);
    job->b = job->out = transposed(operand_view(call, X));
    return add_job(plan, operation, job);
}

shoal_status plan_trsm(struct plan *plan, const struct call *call, struct job *job)
{
    return plan_matrix(plan, call, job, OP_TRSM);
}

shoal_status plan_trmm(struct plan *plan, const struct call *call, struct job *job)
{
    return plan_matrix(plan, call, job, OP_TRMM);
}

shoal_status plan_trsv(struct plan *plan, const struct call *call, struct job *job)
{
    return plan_vector(plan, call, job, OP_TRSM);
}

shoal_status plan_trmv(struct plan *plan, const struct call *call, struct job *job)
{
    return plan_vector(plan, call, job, OP_TRMM);
}
