#include "plan/split.h"

#include <math.h>

#include "base/error.h"
#include "plan/fixed.h"
#include "plan/view.h"

/* A slice of split-K is long enough to repay its partial result, and starts where vector loads can. */
enum { MIN_SLICE_TERMS = 256, MIN_REDUCTION_TERMS = 2048, SLICE_ALIGNMENT = 64 };

enum { PIECE_TERMS = 80 }; /* that take as long as a piece's start and its partial result */

static bool is_reduction(const struct kernel *kernel)
{
    return operations[kernel->operation].like == OP_REDUCE;
}

static bool has_empty_tiles(const struct launch *launch)
{
    return has_triangular_output(launch) && !has_folded_tiles(launch);
}

/* Real ones, in a tile with sums of that many terms. */
static double products_in(const struct kernel *kernel, int64_t terms)
{
    return (double)kernel->tile_m * kernel->tile_n * (double)terms * (is_complex(kernel->type) ? 4 : 1);
}

/* Stream-K costs a launch and an epilogue, and its blocks share less in the cache. The last wave must leave a
 * processor idle for longer than that takes, and for a fair part of the whole time. */
static bool repays_stream_k(const struct plan *plan, const struct launch *launch)
{
    enum { LEAST_IDLE_PRODUCTS = 1 << 20, MOST_WORK_FOR_IDLENESS = 50 };
    const struct job *job = &launch->arguments.job;
    const struct kernel *kernel = launch->kernel->kernel;
    const int64_t tiles = job->schedule.tile_count, processors = plan->planner->device.processors;
    const int64_t idle = (processors - tiles % processors) % processors;
    return operations[kernel->operation].like == OP_GEMM && kernel->chains && !has_empty_tiles(launch) &&
           job->slices == 1 && tiles > full_grid(plan->planner, launch->kernel) &&
           tiles <= MOST_WORK_FOR_IDLENESS * idle &&
           products_in(kernel, job->k.value) * (double)idle >= (double)(LEAST_IDLE_PRODUCTS * processors);
}

void even_out_last_wave(struct plan *plan, struct launch *launch)
{
    if (!repays_stream_k(plan, launch)) return;
    struct schedule *schedule = &launch->arguments.job.schedule;
    schedule->cut_tiles = full_grid(plan->planner, launch->kernel);
    schedule->first_cut_tile =
        (int32_t)(schedule->tile_count / schedule->cut_tiles - 1) * schedule->cut_tiles;
    plan->summary.pieces = schedule->tile_count += schedule->cut_tiles;
    add_flags(plan, launch);
}

/* One block of a ring kernel keeps its processor busy, so only the longest share of a processor counts. Time
 * is measured in products, and the extra launch and each piece's partial result cost some too. */
static int64_t quickest_slices(const struct plan *plan, const struct kernel *kernel, int64_t tiles, int64_t k)
{
    enum { LAUNCH_PRODUCTS = 600000, MOST_WAVES = 4 };
    enum { PARTIALS_PER_PROCESSOR = 8192 }; /* which the reserve of scratch holds */
    const int64_t processors = plan->planner->device.processors;
    int64_t best = 1;
    double least_time = INFINITY;
    for (int64_t waves = ceiling_of(tiles, processors); waves <= MOST_WAVES; waves++) {
        const int64_t slices = least_of(waves * processors / tiles, k / MIN_SLICE_TERMS);
        const double time = (double)waves * products_in(kernel, ceiling_of(k, slices) + PIECE_TERMS) +
                            (slices > 1 ? LAUNCH_PRODUCTS : 0);
        if (slices > 1 &&
            slices * tiles * kernel->tile_m * kernel->tile_n > PARTIALS_PER_PROCESSOR * processors)
            break;
        if (time < least_time) least_time = time, best = slices;
    }
    return best;
}

/* A long sum of a triangle and a short one make a pair, and all pairs are equally long. So this is the number
 * of slices, from 2 on, whose pairs come closest to whole waves. */
static int64_t slices_of_triangle(const struct plan *plan, const struct launch *launch)
{
    const struct job *job = &launch->arguments.job;
    if (job->slices > 1 || job->info) return 1;
    const int64_t places = full_grid(plan->planner, launch->kernel), order = job->m.value;
    const int64_t room = (int64_t)plan->planner->device.processors * RESERVED_BYTES_PER_PROCESSOR /
                         (int64_t)type_size(plan->call->type);
    const int64_t most = least_of(order / (MIN_SLICE_TERMS / 2), room / job->count / order / job->n.value);
    int64_t best = 1, least_time = INT64_MAX;
    for (int64_t slices = 2; slices <= most; slices++) {
        const int64_t waves = ceiling_of(slices * job->schedule.tile_count, 2 * places);
        const int64_t time = waves * (order / slices + 2 * (int64_t)PIECE_TERMS);
        if (time < least_time) least_time = time, best = slices;
    }
    return best;
}

/* As many as fill the device once. Of a triangle's tiles, about half have work. */
int64_t useful_slices(const struct plan *plan, const struct launch *launch)
{
    const struct job *job = &launch->arguments.job;
    const struct kernel *kernel = launch->kernel->kernel;
    if (kernel->operation == OP_TRMM) return slices_of_triangle(plan, launch);
    const int64_t places = (int64_t)full_grid(plan->planner, launch->kernel) * kernel->groups;
    const int64_t all = job->schedule.tile_count, on_diagonal = job->count * job->schedule.column_tiles;
    const int64_t least_terms = is_reduction(kernel) ? MIN_REDUCTION_TERMS : MIN_SLICE_TERMS;
    const int64_t tiles = has_empty_tiles(launch) ? (all + on_diagonal) / 2 : all;
    const int64_t slices = least_of(places / tiles, job->k.value / least_terms);
    const bool is_uneven = kernel->needs & SM_90A && kernel->chains && tiles <= places &&
                           2 * tiles > plan->planner->device.processors;
    return is_uneven && job->k.value >= 2 * least_terms ? quickest_slices(plan, kernel, tiles, job->k.value)
                                                        : slices;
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
                                         .is_simple = is_simple_job(whole)};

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

static void cut_sums(struct job *job, int64_t slices)
{
    const int64_t terms = ceiling_of(ceiling_of(job->k.value, slices), SLICE_ALIGNMENT) * SLICE_ALIGNMENT;
    job->slices = ceiling_of(job->k.value, terms);
    job->cut_k = (struct cut){terms, terms};
    job->a = sliced(job->a, 0, terms);
    job->b = sliced(job->b, terms, 0);
}

shoal_status add_split_launches(struct plan *plan, struct launch *launch, int64_t slices)
{
    struct job *job = &launch->arguments.job;
    struct job whole = *job;
    const bool reduces = is_reduction(launch->kernel->kernel);
    const bool is_triangle = launch->kernel->kernel->operation == OP_TRMM;
    if (is_triangle)
        job->slices = slices; /* each tile cuts its own sum */
    else
        cut_sums(job, slices);
    job->beta = constant(0);
    job->function |= reduces || is_triangle ? TO_PARTIALS : WIDE_OUTPUT;

    /* The partial results lie as the output does, so that adding them up coalesces. */
    const bool by_rows = is_triangle && job->out.transposed;
    if (by_rows) whole.m = job->n, whole.n = job->m, whole.out = transposed(job->out);
    const int64_t elements = job->m.value * job->n.value, outputs = elements * job->count;
    const size_t bytes =
        (size_t)(job->slices * outputs) * (reduces ? PARTIAL_BYTES : type_size(sum_type(plan->call->type)));
    job->out = (struct view){.base = scratch_at(plan, 0, bytes),
                             .stride = elements,
                             .slice_stride = outputs,
                             .ld = whole.m,
                             .transposed = by_rows};
    schedule_pieces(plan, launch);
    TRY(add_launch(plan, launch));
    if (reduces) return add_reduction_of_partials(plan, *launch, whole);

    struct launch sum = reduction_launch(plan, &whole, job);
    if (!has_triangular_output(launch)) sum.arguments.split_k_reduction.job.form = general_form();
    return add_launch(plan, &sum);
}
