/* Inverts a triangle that no row of the tables takes whole, from the diagonal outwards. The trtri kernels
 * invert small tiles, and each level then joins neighbours into blocks of twice the order:
 *
 *     [ A11  0  ]^-1   [ X11            0  ]
 *     [ A21 A22 ]    = [ -X22 A21 X11  X22 ]
 *
 * An upper triangle is the transpose of a lower one. Like parts along the diagonal are the slices of one
 * launch. */
#include "base/error.h"
#include "routines/triangular.h"

struct inversion {
    struct plan *plan;
    struct job job; /* of the whole */
    int64_t order;
    int64_t block; /* the order of the stacked blocks that `out` consists of, or 0 if it is one matrix */
};

/* The distance between the slices of a launch, for parts that recur every `spacing` rows. A stack is evenly
 * spaced only from block to block, so each place within a block takes a launch of its own. */
static int64_t period_of(const struct inversion *inversion, int64_t spacing)
{
    return inversion->block ? inversion->block : spacing;
}

static struct view input_at(const struct inversion *inversion, int64_t row, int64_t column, int64_t period)
{
    return sliced(starting_at(inversion->job.a, row, column), period, period);
}

static struct view output_at(const struct inversion *inversion, int64_t row, int64_t column, int64_t period)
{
    struct view view = sliced(starting_at(inversion->job.out, row, column), period, period);
    if (inversion->block) view.slice_stride = period * period;
    return view;
}

static shoal_status invert_tiles(const struct inversion *inversion, int64_t first, int64_t tile)
{
    const int64_t period = period_of(inversion, tile);
    struct job job = inversion->job;
    job.m = job.n = job.k = fixed(inversion->order - first);
    job.cut_m = job.cut_n = job.cut_k = (struct cut){least_of(tile, period - first), period};
    job.slices = ceiling_of(job.m.value, period);
    job.a = input_at(inversion, first, first, period);
    job.out = output_at(inversion, first, first, period);
    return add_job(inversion->plan, OP_TRTRI, &job);
}

static shoal_status join_blocks(const struct inversion *inversion, int64_t first, int64_t half)
{
    const int64_t period = period_of(inversion, 2 * half), second = first + half;
    const struct extent rows = fixed(inversion->order - second);
    const struct cut row_cut = {least_of(half, period - second), period};
    const struct view x21 = output_at(inversion, second, first, period);

    struct job right = inversion->job; /* X21^T = X11^T A21^T */
    right.slices = ceiling_of(rows.value, period);
    right.m = right.k = fixed(half);
    right.n = rows;
    right.cut_n = row_cut;
    right.upper = true;
    right.a = transposed(output_at(inversion, first, first, period));
    right.b = transposed(input_at(inversion, second, first, period));
    right.out = transposed(x21);
    TRY(add_job(inversion->plan, OP_TRMM, &right));

    struct job left = inversion->job; /* X21 = -X22 X21 */
    left.slices = right.slices;
    left.m = left.k = rows;
    left.cut_m = left.cut_k = row_cut;
    left.n = fixed(half);
    left.alpha = constant(-1);
    left.a = output_at(inversion, second, second, period);
    left.b = left.out = x21;
    return add_job(inversion->plan, OP_TRMM, &left);
}

/* The largest order that a row of the tables takes in a batch of any size. */
static int64_t largest_tile(const struct menu *menu)
{
    int64_t largest = 1;
    for (int i = 0; i < menu->count; i++) {
        const int64_t order = menu->choices[i].limits[BY_M].most;
        int64_t few[MEASURE_COUNT], many[MEASURE_COUNT];
        measure_batch(order, order, order, 1, few);
        measure_batch(order, order, order, INT64_MAX, many);
        if (order > largest && within(menu->choices[i].limits, few) && within(menu->choices[i].limits, many))
            largest = order;
    }
    return largest;
}

shoal_status add_inversion(struct plan *plan, const struct job *job, int64_t block)
{
    if (plan->call->layout == VBATCHED || (!block && choice_for(plan, OP_TRTRI, job)))
        return add_job(plan, OP_TRTRI, job);
    const struct inversion inversion = {plan, *job, job->m.value, block};
    const int64_t span = block ? least_of(block, inversion.order) : inversion.order;
    const int64_t tile = least_of(span, largest_tile(menu_of(plan, OP_TRTRI, false)));
    for (int64_t first = 0; first < least_of(span, period_of(&inversion, tile)); first += tile)
        TRY(invert_tiles(&inversion, first, tile));
    for (int64_t half = tile; half < span; half *= 2)
        for (int64_t first = 0; first + half < least_of(span, period_of(&inversion, 2 * half));
             first += 2 * half)
            TRY(join_blocks(&inversion, first, half));
    return shoal_status_success;
}

static shoal_status invert(struct plan *plan, const struct call *call, struct job *job, int64_t block)
{
    enum { A, INVERSE };
    job->m = job->n = job->k = call->n;
    job->alpha = constant(1);
    job->unit = call->diag == shoal_diagonal_unit;
    job->a = operand_view(call, A);
    job->out = operand_view(call, INVERSE);
    if (block) job->out.ld = fixed(block);
    job->a.transposed = job->out.transposed = call->uplo == shoal_fill_upper;
    return add_inversion(plan, job, block);
}

shoal_status plan_trtri(struct plan *plan, const struct call *call, struct job *job)
{
    return invert(plan, call, job, 0);
}

shoal_status plan_trtri_diag(struct plan *plan, const struct call *call, struct job *job)
{
    return invert(plan, call, job, call->block);
}
