/* Cholesky and LU, and the solves and inverses that follow from them. */
#include "base/error.h"
#include "plan/plan.h"
#include "routines/triangular.h"

enum { A };

/* What all of a call's jobs share. Those after a factorization leave out the problems that it failed on. */
static struct job common_job(const struct call *call, const struct job *job)
{
    struct job common = *job;
    if (call->routine != GETRF_STATIC) common.alpha = constant(1);
    common.function = call->is_64 ? WIDE_INDEX : 0;
    common.info = result_operand(call) < 0 ? NULL : call->operands[result_operand(call)].data;
    common.m = common.n = common.k = call->n;
    return common;
}

static int pivots_operand(const struct call *call)
{
    return operand_count(call) > 1 && describe_operand(call, 1)->structure == PIVOTS ? 1 : -1;
}

static struct view pivots_view(const struct call *call)
{
    return pivots_operand(call) < 0 ? (struct view){0} : operand_view(call, pivots_operand(call));
}

/* B, or the inverse: the last matrix of the signature. */
static struct view output_view(const struct call *call)
{
    int operand = operand_count(call) - 1;
    while (describe_operand(call, operand)->element == INDEX_TYPE)
        operand--;
    return operand_view(call, operand);
}

/* L of A = L L^H, whichever triangle holds it. */
static struct view cholesky_factor(const struct call *call)
{
    return apply(call->uplo == shoal_fill_lower ? shoal_operation_none : shoal_operation_conjugate_transpose,
                 operand_view(call, A));
}

/* The job's m swaps on its n columns of `out`, where the routine has pivots. */
static shoal_status add_swaps(struct plan *plan, struct job job, enum laswp_function direction)
{
    if (pivots_operand(plan->call) < 0) return shoal_status_success;
    job.function = (job.function & WIDE_INDEX) | direction;
    job.b = starting_at(pivots_view(plan->call), job.first_row, 0);
    job.unit =
        job.info || result_operand(plan->call) < 0; /* in a solve or an inverse, but not within an LU */
    return add_job(plan, OP_LASWP, &job);
}

static shoal_status add_triangular_solve(struct plan *plan, struct job job, struct view triangle, bool upper,
                                         bool unit)
{
    job.a = triangle;
    job.b = job.out;
    job.upper = upper;
    job.unit = unit;
    return add_job(plan, OP_TRSM, &job);
}

/* The solve of kernels/tile/two_triangles.h: one job if the tables have a row for it, else its parts. */
static shoal_status add_solve(struct plan *plan, struct job job, enum getrs_function function)
{
    job.n = plan->call->k;
    job.b = pivots_view(plan->call);
    job.out = output_view(plan->call);
    job.function |= function;
    if (plan->call->layout != VBATCHED && choice_for(plan, OP_GETRS, &job))
        return add_job(plan, OP_GETRS, &job);

    if (job.unit) TRY(add_swaps(plan, job, FORWARDS));
    TRY(add_triangular_solve(plan, job, job.a, false, job.unit));
    if (function == BY_CHOLESKY)
        return add_triangular_solve(plan, job, conjugated_if(true, transposed(job.a)), true, false);
    TRY(add_triangular_solve(plan, job, job.a, true, !job.unit));
    return job.unit ? shoal_status_success : add_swaps(plan, job, BACKWARDS);
}

shoal_status plan_potrs(struct plan *plan, const struct call *call, struct job *job)
{
    struct job solve = common_job(call, job);
    solve.a = cholesky_factor(call);
    return add_solve(plan, solve, BY_CHOLESKY);
}

shoal_status plan_getrs(struct plan *plan, const struct call *call, struct job *job)
{
    struct job solve = common_job(call, job);
    solve.unit = call->routine == GESV || call->trans_a == shoal_operation_none;
    solve.a = solve.unit ? operand_view(call, A) : apply(call->trans_a, operand_view(call, A));
    return add_solve(plan, solve, BY_LU);
}

/* The kernels factor an upper triangle. The transpose of a lower one is that of the conjugate matrix. */
shoal_status plan_potrf(struct plan *plan, const struct call *call, struct job *job)
{
    struct job factorization = common_job(call, job);
    if (call->routine == POSV) factorization.k = call->k;
    factorization.out = operand_view(call, A);
    factorization.out.transposed = call->uplo == shoal_fill_lower;
    factorization.b = factorization.out;
    factorization.a = conjugated_if(true, transposed(factorization.out));
    return add_job(plan, OP_POTRF, &factorization);
}

shoal_status plan_posv(struct plan *plan, const struct call *call, struct job *job)
{
    TRY(plan_potrf(plan, call, job));
    return plan_potrs(plan, call, job);
}

/* Rows `first` on, of the columns from `left` up to `right`. */
static struct job part_of(struct job job, int64_t first, int64_t left, int64_t right)
{
    job.m.value -= first;
    job.k = job.m;
    job.n = fixed(right - left);
    job.first_row = first;
    job.out = starting_at(job.out, first, left);
    return job;
}

/* The swaps of steps `first` up to `end`, on those columns. A singular LU goes on, so they take no info. */
static shoal_status swap_part(struct plan *plan, const struct job *whole, int64_t first, int64_t end,
                              int64_t left, int64_t right)
{
    struct job swaps = part_of(*whole, 0, left, right);
    swaps.m = swaps.k = fixed(end - first);
    swaps.first_row = first;
    swaps.alpha = constant(1);
    swaps.info = NULL;
    return add_swaps(plan, swaps, FORWARDS);
}

/* U12 = L11^-1 A12 and A22 = A22 - L21 U12, where L has the columns from `first` up to `middle`. */
static shoal_status update_right(struct plan *plan, const struct job *whole, int64_t first, int64_t middle,
                                 int64_t end)
{
    struct job solve = part_of(*whole, first, middle, end), update = part_of(*whole, middle, middle, end);
    solve.m = solve.k = update.k = fixed(middle - first);
    solve.alpha = update.beta = constant(1);
    solve.info = update.info = NULL;
    TRY(add_triangular_solve(plan, solve, starting_at(whole->out, first, first), false, true));
    if (update.m.value == 0) return shoal_status_success;
    update.alpha = constant(-1);
    update.a = starting_at(whole->out, middle, first);
    update.b = solve.out;
    update.c = update.out;
    return add_job(plan, OP_GEMM, &update);
}

/* The most columns that getrf_tall takes of this part at once, or 0 if it is not for the part. */
static int64_t tall_panel_width(const struct plan *plan, const struct job *part)
{
    const struct choice *choice = choice_for(plan, OP_GETRF_TALL, part);
    if (!choice) return 0;
    const struct choice *other = choice_for(plan, OP_GETRF, part);
    if (choice->is_built_in && other && !other->is_built_in) return 0;
    const struct kernel *kernel = kernels[choice->kernel];
    const int64_t most_tiles = least_of(plan->planner->device.cooperative_blocks, MOST_TALL_TILES);
    return tiles_in(part->m.value, kernel->tile_m) <= most_tiles / part->count ? kernel->tile_n : 0;
}

/* Factors the columns from `first` up to `end`. They are halved until a kernel takes them, which leaves most
 * of the work to large products. */
/* NOLINTNEXTLINE(misc-no-recursion): each level has half the columns */
static shoal_status factor_columns(struct plan *plan, const struct job *whole, int64_t first, int64_t end)
{
    enum { NARROWEST = 32 };
    struct job part = part_of(*whole, first, first, end);
    part.b = starting_at(part.b, first, 0);
    const int64_t tall = tall_panel_width(plan, &part), panel = tall ? tall : NARROWEST;
    if (end - first <= panel || (!tall && choice_for(plan, OP_GETRF, &part)))
        return add_job(plan, tall ? OP_GETRF_TALL : OP_GETRF, &part);

    const int64_t half = ceiling_of(end - first, 2 * panel) * panel;
    const int64_t middle = end > whole->m.value ? whole->m.value : first + half;
    TRY(factor_columns(plan, whole, first, middle));
    TRY(swap_part(plan, whole, first, middle, middle, end));
    TRY(update_right(plan, whole, first, middle, end));
    if (middle == whole->m.value) return shoal_status_success;
    TRY(factor_columns(plan, whole, middle, end));
    return swap_part(plan, whole, middle, end, first, middle);
}

shoal_status plan_getrf(struct plan *plan, const struct call *call, struct job *job)
{
    struct job whole = common_job(call, job);
    whole.function |= call->routine == GETRF_STATIC ? STATIC_PIVOTING
                      : pivots_operand(call) < 0    ? NO_PIVOTING
                                                    : PARTIAL_PIVOTING;
    if (call->routine == GESV)
        whole.k = call->k;
    else
        whole.m = whole.k = call->m;
    whole.b = pivots_view(call);
    whole.out = operand_view(call, A);
    return call->layout == VBATCHED ? add_job(plan, OP_GETRF, &whole)
                                    : factor_columns(plan, &whole, 0, call->n.value);
}

shoal_status plan_gesv(struct plan *plan, const struct call *call, struct job *job)
{
    TRY(plan_getrf(plan, call, job));
    return plan_getrs(plan, call, job);
}

shoal_status plan_laswp(struct plan *plan, const struct call *call, struct job *job)
{
    enum { IPIV = 1 };
    const int64_t increment = call->operands[IPIV].ld.value;
    job->alpha = constant(1);
    job->function = (increment < 0 ? BACKWARDS : FORWARDS) | (call->is_64 ? WIDE_INDEX : 0);
    job->first_row = call->kl.value - 1;
    job->m = job->k = fixed(call->ku.value - job->first_row);
    job->n = call->n;
    job->b = column_view(call, IPIV);
    job->b.offset = job->first_row;
    job->b.ld = fixed(increment < 0 ? -increment : increment);
    job->out = operand_view(call, A);
    return add_job(plan, OP_LASWP, job);
}

/* info = the place of the first zero on the diagonal of A. A unit diagonal has no terms to look at. */
static shoal_status add_search_for_zero(struct plan *plan, struct job job)
{
    job.function |= FIRST_ZERO;
    job.m = job.n = fixed(1);
    job.a = job.b = plan->call->diag == shoal_diagonal_unit ? (struct view){0} : operand_view(plan->call, A);
    job.out = operand_view(plan->call, result_operand(plan->call));
    job.info = NULL;
    return add_job(plan, OP_REDUCE, &job);
}

static shoal_status invert_triangle(struct plan *plan, struct job job, shoal_fill uplo, bool unit)
{
    job.a = operand_view(plan->call, A);
    job.out = output_view(plan->call);
    job.a.transposed = job.out.transposed = uplo == shoal_fill_upper;
    job.unit = unit;
    return add_inversion(plan, &job, 0);
}

shoal_status plan_trtri_inplace(struct plan *plan, const struct call *call, struct job *job)
{
    TRY(add_search_for_zero(plan, common_job(call, job)));
    return invert_triangle(plan, common_job(call, job), call->uplo, call->diag == shoal_diagonal_unit);
}

shoal_status plan_potri(struct plan *plan, const struct call *call, struct job *job)
{
    TRY(plan_trtri_inplace(plan, call, job));
    struct job product = common_job(call, job);
    product.out = operand_view(call, A);
    product.out.transposed = call->uplo == shoal_fill_upper;
    product.b = product.out;
    product.a = conjugated_if(true, transposed(product.out));
    product.form = (struct form){.below = ALL_DIAGONALS, .symmetry = HERMITIAN_FORM};
    return add_job(plan, OP_LAUUM, &product);
}

/* Both ways keep X A - I small, as LAPACK does: a solve of A^T X^T = I where one group of lanes holds the
 * whole problem, and else X = U^-1 L^-1 P. */
shoal_status plan_getri(struct plan *plan, const struct call *call, struct job *job)
{
    const struct job common = common_job(call, job);
    struct job solve = common, product = common;
    solve.function |= INVERSE_BY_LU;
    solve.a = transposed(operand_view(call, A));
    solve.b = pivots_view(call);
    solve.out = transposed(output_view(call));
    const struct choice *choice = call->layout == VBATCHED ? NULL : choice_for(plan, OP_GETRS, &solve);
    if (choice && kernels[choice->kernel]->max_m) return add_job(plan, OP_GETRS, &solve);

    TRY(add_search_for_zero(plan, common));
    /* L goes first, since out of place it writes its diagonal. */
    TRY(invert_triangle(plan, common, shoal_fill_lower, true));
    TRY(invert_triangle(plan, common, shoal_fill_upper, false));
    product.a = product.b = product.out = output_view(call);
    product.unit = true;
    TRY(add_job(plan, OP_LAUUM, &product));
    return add_swaps(plan, solve, BACKWARDS);
}
