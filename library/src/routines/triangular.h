/* How a triangular routine's options become views. */
#pragma once

#include "plan/plan.h"
#include "plan/view.h"

/* A trtri job of any order. With a block, `out` is a stack of the inverses of the diagonal blocks. */
shoal_status add_inversion(struct plan *plan, const struct job *job, int64_t block);

static inline void fold_triangle(const struct call *call, struct view a, struct extent order, struct job *job)
{
    job->a = a;
    job->m = job->k = order;
    job->upper = (call->uplo == shoal_fill_upper) != a.transposed;
    job->unit = call->diag == shoal_diagonal_unit;
}

/* The job's triangle, right-hand side and result are those operands of the call. The right side is the
 * transpose of the left: X op(A) = B is op(A)^T X^T = B^T. */
static inline void fold_triangular(const struct call *call, int a, int b, int out, struct job *job)
{
    const bool left = call->side == shoal_side_left;
    const struct view triangle = apply(call->trans_a, operand_view(call, a));
    fold_triangle(call, left ? triangle : transposed(triangle), left ? call->m : call->n, job);
    job->n = left ? call->n : call->m;
    job->b = operand_view(call, b);
    job->out = operand_view(call, out);
    job->b.transposed = job->out.transposed = !left;
}
