#include "base/error.h"
#include "plan/plan.h"
#include "routines/form.h"
#include "routines/triangular.h"

shoal_status plan_gemm(struct plan *plan, const struct call *call, struct job *job)
{
    enum { A, B, C };
    job->function = output_width(call);
    job->form = stored_diagonals(call, C);
    job->m = is_general(&job->form) ? call->m : call->n;
    job->n = call->n;
    job->k = call->k;
    job->a = apply(call->trans_a, operand_view(call, A));
    job->b = apply(call->trans_b, operand_view(call, B));
    job->out = operand_view(call, describe(call)->output);
    job->c = is_known_zero(&job->beta) ? job->out : operand_view(call, C);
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

/* X A is the transpose of A^T X^T, and the transpose of a Hermitian A is its conjugate. */
shoal_status plan_symm(struct plan *plan, const struct call *call, struct job *job)
{
    enum { A, B, C };
    const struct formed_view a = symmetric_operand(call, A);
    const bool right = call->side == shoal_side_right;
    job->m = job->k = right ? call->n : call->m;
    job->n = right ? call->m : call->n;
    job->a = conjugated_if(right && a.form.symmetry == HERMITIAN_FORM, a.view);
    job->form = a.form;
    job->b = operand_view(call, B);
    job->out = operand_view(call, C);
    job->b.transposed = job->out.transposed = right;
    job->c = job->out;
    return add_job(plan, OP_SYMM, job);
}

/* Of two operands that may be the same: C = alpha op(left) op(right)^T + beta C, or with ^H. */
static void state_rank_k_update(const struct call *call, int left, int right, struct job *job)
{
    const struct formed_view c = formed_operand(call, describe(call)->output);
    job->m = job->n = call->n;
    job->k = call->k;
    job->a = apply(call->trans_a, operand_view(call, left));
    job->b = conjugated_if(c.form.symmetry == HERMITIAN_FORM,
                           transposed(apply(call->trans_a, operand_view(call, right))));
    job->c = job->out = c.view;
    job->form = c.form;
}

shoal_status plan_syrk(struct plan *plan, const struct call *call, struct job *job)
{
    state_rank_k_update(call, 0, describe(call)->output - 1, job);
    return add_job(plan, OP_GEMM, job);
}

/* One job if the tables have a row for it, which reads and writes C once. Else two products. */
shoal_status plan_syr2k(struct plan *plan, const struct call *call, struct job *job)
{
    enum { A, B };
    state_rank_k_update(call, A, B, job);
    if (call->layout != VBATCHED && choice_for(plan, OP_SYR2K, job)) return add_job(plan, OP_SYR2K, job);

    TRY(add_job(plan, OP_GEMM, job));
    job->beta = constant(1);
    if (job->form.symmetry == HERMITIAN_FORM) {
        job->alpha.im = -job->alpha.im;
        job->alpha.conjugated = job->alpha.device != NULL;
    }
    state_rank_k_update(call, B, A, job);
    return add_job(plan, OP_GEMM, job);
}

shoal_status plan_geam(struct plan *plan, const struct call *call, struct job *job)
{
    enum { A, B, C };
    job->function = COMBINE;
    job->m = call->m;
    job->n = job->k = call->n;
    job->a = apply(call->trans_a, operand_view(call, A));
    job->b = apply(call->trans_b, operand_view(call, B));
    job->out = operand_view(call, C);
    return add_job(plan, job->a.transposed || job->b.transposed ? OP_GEAM_T : OP_GEAM, job);
}

shoal_status plan_dgmm(struct plan *plan, const struct call *call, struct job *job)
{
    enum { A, X, C };
    const bool left = call->side == shoal_side_left;
    job->function = left ? SCALE_ROWS : SCALE_COLUMNS;
    job->m = call->m;
    job->n = job->k = call->n;
    job->a = operand_view(call, A);
    job->b = left ? column_view(call, X) : operand_view(call, X);
    job->out = operand_view(call, C);
    return add_job(plan, OP_GEAM, job);
}
