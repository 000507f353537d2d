/* The launches of a job whose sizes the host knows. */
#include "base/error.h"
#include "plan/plan.h"
#include "plan/view.h"

/* A slice of split-K is long enough to repay its partial result, and starts where vector loads can. */
enum { MIN_SLICE_TERMS = 256, MIN_REDUCTION_TERMS = 2048, SLICE_ALIGNMENT = 64 };

struct chain_scratch {
    struct tile_flags chain;
    uint64_t work_counter;
};

static bool is_reduction(const struct kernel *kernel)
{
    return operations[kernel->operation].like == OP_REDUCE;
}

static bool has_simple_steps(const struct view *view)
{
    return !view->ld.each && view->ld.value >= 0;
}

static bool is_simple(const struct job *job)
{
    return job->slices == 1 && !job->cut_m.size && !job->cut_n.size && !job->cut_k.size &&
           has_simple_steps(&job->a) && has_simple_steps(&job->b) && has_simple_steps(&job->c) &&
           has_simple_steps(&job->out);
}

static void schedule_pieces(struct plan *plan, struct launch *launch)
{
    const struct kernel *kernel = launch->kernel->kernel;
    struct job *job = &launch->arguments.job;
    struct schedule *schedule = &job->schedule;
    const int64_t m = largest_slice(job->m, job->cut_m), n = largest_slice(job->n, job->cut_n);
    schedule->is_simple = is_simple(job);
    schedule->row_tiles = takes_whole_columns(kernel, launch->option) ? 1 : tiles_in(m, kernel->tile_m);
    schedule->column_tiles = takes_whole_rows(kernel, launch->option) ? 1 : tiles_in(n, kernel->tile_n);
    schedule->tile_count = job->count * job->slices * schedule->row_tiles * schedule->column_tiles;
    launch->blocks = (int)least_of(ceiling_of(schedule->tile_count, kernel->groups), MAX_BLOCKS);
    plan->summary.pieces = schedule->tile_count;
    plan->summary.lanes_per_piece = kernel->threads / kernel->groups;
}

static void chain_pieces(struct plan *plan, struct launch *launch)
{
    struct schedule *schedule = &launch->arguments.job.schedule;
    const struct view *b = &launch->arguments.job.b, *out = &launch->arguments.job.out;
    /* A multiply's tiles wait only to keep from overwriting its input. */
    const bool apart = launch->kernel->kernel->operation == OP_TRMM && !out->indirect &&
                       b->base != out->base && launch->arguments.job.count == 1;
    const bool is_sequential = operations[launch->kernel->kernel->operation].is_sequential;
    if ((schedule->row_tiles == 1 && !(is_sequential && schedule->column_tiles > 1)) || apart) return;
    schedule->chain = scratch_at(plan, offsetof(struct chain_scratch, chain), sizeof(struct tile_flags));
    schedule->work_counter = scratch_at(plan, offsetof(struct chain_scratch, work_counter), sizeof(uint64_t));
    launch->cleared_bytes = sizeof(struct chain_scratch);
    launch->blocks = (int)least_of(launch->blocks, full_grid(plan->planner, launch->kernel));
}

/* As many as fill the device once. Of a triangle's tiles, about half have work. */
static int64_t useful_slices(const struct plan *plan, const struct launch *launch)
{
    const struct job *job = &launch->arguments.job;
    const struct kernel *kernel = launch->kernel->kernel;
    const int64_t places = (int64_t)full_grid(plan->planner, launch->kernel) * kernel->groups;
    const int64_t all = job->schedule.tile_count, on_diagonal = job->count * job->schedule.column_tiles;
    const int64_t least_terms = is_reduction(kernel) ? MIN_REDUCTION_TERMS : MIN_SLICE_TERMS;
    return least_of(places / (is_general(&job->form) ? all : (all + on_diagonal) / 2),
                    job->k.value / least_terms);
}

static struct launch reduction_launch(const struct plan *plan, const struct job *whole,
                                      const struct job *slices)
{
    struct split_k_reduction sum = {
        .job = *whole, .partials = slices->out.base, .slices = slices->slices, .lanes = 1};
    const int64_t outputs = slices->out.slice_stride;
    sum.job.schedule = (struct schedule){.row_tiles = whole->m.value,
                                         .column_tiles = whole->n.value,
                                         .tile_count = outputs,
                                         .is_simple = is_simple(whole)};

    struct loaded_kernel *kernel = &plan->planner->kernels[plan->planner->split_k_reduce[plan->call->type]];
    const int threads = kernel->kernel->threads;
    const int64_t device_threads = (int64_t)full_grid(plan->planner, kernel) * threads;
    while (sum.lanes < MAX_SUM_LANES && sum.lanes * 4 < sum.slices &&
           outputs * sum.lanes * 2 <= device_threads)
        sum.lanes *= 2;
    return (struct launch){.kernel = kernel,
                           .blocks = (int)ceiling_of(outputs * sum.lanes, threads),
                           .order = BESIDE,
                           .arguments.split_k_reduction = sum};
}

/* The second stage of a reduction is the same kernel, with the partial results for its terms. */
static shoal_status add_reduction_of_partials(struct plan *plan, struct launch launch, struct job whole)
{
    const struct job *slices = &launch.arguments.job;
    const int64_t step = PARTIAL_BYTES / (int64_t)type_size(plan->call->type);
    whole.function |= FROM_PARTIALS;
    whole.k = fixed(slices->slices);
    whole.a = whole.b =
        (struct view){.base = slices->out.base, .stride = step, .ld = fixed(step * whole.count)};
    launch.arguments.job = whole;
    return add_fixed_launch(plan, &launch);
}

static shoal_status add_split_launches(struct plan *plan, struct launch *launch, int64_t slices)
{
    struct job *job = &launch->arguments.job;
    const struct job whole = *job;
    const int64_t terms = ceiling_of(ceiling_of(job->k.value, slices), SLICE_ALIGNMENT) * SLICE_ALIGNMENT;
    const int64_t elements = job->m.value * job->n.value, outputs = elements * job->count;

    job->slices = ceiling_of(job->k.value, terms);
    job->cut_k = (struct cut){terms, terms};
    job->a = sliced(job->a, 0, terms);
    job->b = sliced(job->b, terms, 0);
    job->beta = constant(0);
    const bool reduces = is_reduction(launch->kernel->kernel);
    job->function |= reduces ? TO_PARTIALS : WIDE_OUTPUT;
    const size_t bytes =
        (size_t)(job->slices * outputs) * (reduces ? PARTIAL_BYTES : type_size(sum_type(plan->call->type)));
    job->out = (struct view){
        .base = scratch_at(plan, 0, bytes), .stride = elements, .slice_stride = outputs, .ld = job->m};
    schedule_pieces(plan, launch);
    TRY(add_launch(plan, launch));
    if (reduces) return add_reduction_of_partials(plan, *launch, whole);

    const struct launch sum = reduction_launch(plan, &whole, job);
    return add_launch(plan, &sum);
}

/* A band's sums are as long as it is wide, and a triangular output has half the elements. */
static void measure_job(enum operation operation, const struct job *job, int64_t measures[MEASURE_COUNT])
{
    const struct form *form = &job->form;
    int64_t k = largest_slice(job->k, job->cut_k);
    if (operation == OP_SYMV) k = least_of(k, form->below + (form->symmetry ? form->below : form->above) + 1);
    measure_batch(largest_slice(job->m, job->cut_m), largest_slice(job->n, job->cut_n), k,
                  job->count * job->slices, measures);
    if (operation == OP_GEMM && !is_general(form)) measures[BY_OUTPUTS] -= measures[BY_OUTPUTS] / 2;
}

const struct choice *choice_for(const struct plan *plan, enum operation operation, const struct job *job)
{
    int64_t measures[MEASURE_COUNT];
    measure_job(operation, job, measures);
    return choose(menu_of(plan, operation, false), measures);
}

/* The columns of a triangular job that lie past its last whole tile take as long as a tile does. Where they
 * are few, would keep the device busy and have a narrower kernel, they are worth a launch of their own. */
static int64_t remainder_columns(const struct plan *plan, const struct launch *launch)
{
    const struct kernel *kernel = launch->kernel->kernel;
    struct job remainder = launch->arguments.job;
    if ((kernel->operation != OP_TRSM && kernel->operation != OP_TRMM) || remainder.slices > 1 ||
        remainder.cut_n.size || remainder.schedule.column_tiles == 1)
        return 0;
    remainder.n.value %= kernel->tile_n;
    const int64_t pieces = remainder.count * remainder.schedule.row_tiles;
    if (remainder.n.value == 0 || 16 * remainder.n.value > kernel->tile_n ||
        2 * pieces < (int64_t)full_grid(plan->planner, launch->kernel) * kernel->groups)
        return 0;
    const struct choice *choice = choice_for(plan, kernel->operation, &remainder);
    return choice && kernels[choice->kernel]->tile_n < kernel->tile_n ? remainder.n.value : 0;
}

static struct job columns_of(struct job job, int64_t first, int64_t count)
{
    job.n = fixed(count);
    job.b = starting_at(job.b, 0, first);
    job.out = starting_at(job.out, 0, first);
    return job;
}

/* NOLINTNEXTLINE(misc-no-recursion): each level has fewer columns */
static shoal_status add_launches(struct plan *plan, enum operation operation, const struct job *job)
{
    const struct choice *choice = choice_for(plan, operation, job);
    if (!choice)
        return fail(shoal_status_internal_error, "no tuning table has a row for this %s",
                    operations[operation].name);

    struct launch launch = {.kernel = &plan->planner->kernels[choice->kernel],
                            .option = choice->row->option,
                            .row = choice->row,
                            .arguments.job = *job};
    schedule_pieces(plan, &launch);
    const int64_t remainder = remainder_columns(plan, &launch);
    if (remainder > 0) {
        const struct job body = columns_of(*job, 0, job->n.value - remainder);
        const struct job rest = columns_of(*job, body.n.value, remainder);
        TRY(add_launches(plan, operation, &rest));
        return add_launches(plan, operation, &body);
    }
    if (choice->row->option == CHAINED) chain_pieces(plan, &launch);
    const int64_t slices = choice->row->option == SPLIT ? useful_slices(plan, &launch) : 1;
    return slices > 1 ? add_split_launches(plan, &launch, slices) : add_launch(plan, &launch);
}

shoal_status add_fixed_launch(struct plan *plan, struct launch *launch)
{
    schedule_pieces(plan, launch);
    if (launch->option == CHAINED) chain_pieces(plan, launch);
    return add_launch(plan, launch);
}

shoal_status add_fixed_job(struct plan *plan, enum operation operation, const struct job *job)
{
    measure_job(operation, job, plan->summary.measures);
    return add_launches(plan, operation, job);
}
