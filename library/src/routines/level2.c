#include "plan/plan.h"
#include "routines/form.h"
#include "routines/triangular.h"

shoal_status plan_gemv(struct plan *plan, const struct call *call, struct job *job)
{
    enum { A, X, Y };
    const struct formed_view a = apply_to_formed(call->trans_a, formed_operand(call, A));
    job->function = output_width(call);
    job->a = a.view;
    job->form = a.form;
    job->m = job->a.transposed ? call->n : call->m;
    job->n = fixed(1);
    job->k = job->a.transposed ? call->m : call->n;
    job->b = column_view(call, X);
    job->c = job->out = column_view(call, Y);
    return add_job(plan, describe_operand(call, A)->storage == BAND ? OP_SYMV : OP_GEMM, job);
}

shoal_status plan_symv(struct plan *plan, const struct call *call, struct job *job)
{
    enum { A, X, Y };
    const struct formed_view a = symmetric_operand(call, A);
    job->a = a.view;
    job->form = a.form;
    job->m = job->k = call->n;
    job->n = fixed(1);
    job->b = column_view(call, X);
    job->c = job->out = column_view(call, Y);
    return add_job(plan, OP_SYMV, job);
}

shoal_status plan_syr(struct plan *plan, const struct call *call, struct job *job)
{
    enum { X };
    const int output = describe(call)->output, y = output - 1;
    const struct formed_view a = formed_operand(call, output);
    job->function = y == X ? 0 : RANK_TWO;
    job->m = job->n = call->n;
    job->k = fixed(1);
    job->beta = constant(1);
    job->a = column_view(call, X);
    job->b = conjugated_if(a.form.symmetry == HERMITIAN_FORM, operand_view(call, y));
    job->c = job->out = a.view;
    job->form = a.form;
    return add_job(plan, OP_SYR, job);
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

/* A kernel reverses an upper triangle as if its steps were constant. With t(j) = j (j + 1) / 2, the curve of
 * a packed one becomes t(n - 1 - j) = t(n - 1) - n j + t(j): the same curve, from another origin and step. */
static void prepare_for_reversal(struct formed_view *a, int64_t n)
{
    const int curve = a->form.row_curve + a->form.column_curve;
    a->view.ld.value += curve * n;
    a->view.offset -= curve ? curve * (n * (n - 1) / 2) : 0;
    a->form.below = a->form.above;
    a->form.above = 0;
}

static shoal_status plan_triangular(struct plan *plan, const struct call *call, struct job *job,
                                    enum operation dense, enum operation structured)
{
    enum { A, X };
    struct formed_view a = apply_to_formed(call->trans_a, formed_operand(call, A));
    const bool is_dense = describe_operand(call, A)->storage == DENSE;
    if ((call->uplo == shoal_fill_upper) != a.view.transposed) prepare_for_reversal(&a, call->n.value);
    fold_triangle(call, a.view, call->n, job);
    if (!is_dense) job->form = a.form;
    job->n = fixed(1);
    job->alpha = constant(1);
    job->b = job->out = column_view(call, X);
    return add_job(plan, is_dense ? dense : structured, job);
}

shoal_status plan_trsv(struct plan *plan, const struct call *call, struct job *job)
{
    return plan_triangular(plan, call, job, OP_TRSM, OP_TBSV);
}

shoal_status plan_trmv(struct plan *plan, const struct call *call, struct job *job)
{
    return plan_triangular(plan, call, job, OP_TRMM, OP_TBMV);
}
