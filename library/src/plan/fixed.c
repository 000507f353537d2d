/* The launches of a job whose sizes the host knows. */
#include "plan/fixed.h"

#include "base/error.h"
#include "plan/split.h"
#include "plan/view.h"

struct chain_scratch {
    struct tile_flags chain;
    uint64_t work_counter;
};

bool has_triangular_output(const struct launch *launch)
{
    return launch->kernel->kernel->operation == OP_GEMM && !is_general(&launch->arguments.job.form);
}

bool has_folded_tiles(const struct launch *launch)
{
    return launch->kernel->kernel->needs & SM_90A && has_triangular_output(launch);
}

static bool has_simple_steps(const struct view *view)
{
    return !view->ld.each && view->ld.value >= 0;
}

bool is_simple_job(const struct job *job)
{
    return job->slices == 1 && !job->cut_m.size && !job->cut_n.size && !job->cut_k.size &&
           has_simple_steps(&job->a) && has_simple_steps(&job->b) && has_simple_steps(&job->c) &&
           has_simple_steps(&job->out);
}

void schedule_pieces(struct plan *plan, struct launch *launch)
{
    const struct kernel *kernel = launch->kernel->kernel;
    struct job *job = &launch->arguments.job;
    struct schedule *schedule = &job->schedule;
    const int64_t m = largest_slice(job->m, job->cut_m), n = largest_slice(job->n, job->cut_n);
    schedule->is_simple = is_simple_job(job);
    schedule->row_tiles = takes_whole_columns(kernel, launch->option) ? 1 : tiles_in(m, kernel->tile_m);
    schedule->column_tiles = takes_whole_rows(kernel, launch->option) ? 1 : tiles_in(n, kernel->tile_n);
    if (has_folded_tiles(launch)) {
        schedule->column_tiles = (schedule->row_tiles + 1) / 2 * (kernel->tile_m / kernel->tile_n);
        schedule->row_tiles |= 1;
    }
    schedule->tile_count = job->count * job->slices * schedule->row_tiles * schedule->column_tiles;
    launch->blocks = (int)least_of(ceiling_of(schedule->tile_count, kernel->groups), MAX_BLOCKS);
    if (kernel->needs & SM_90A) /* its producers fetch for one piece during another */
        launch->blocks = (int)least_of(launch->blocks, full_grid(plan->planner, launch->kernel));
    if (schedule->tile_count <= plan->summary.pieces) return;
    plan->summary.pieces = schedule->tile_count;
    plan->summary.lanes_per_piece = kernel->threads / kernel->groups;
}

void add_flags(struct plan *plan, struct launch *launch)
{
    struct schedule *schedule = &launch->arguments.job.schedule;
    schedule->chain = scratch_at(plan, offsetof(struct chain_scratch, chain), sizeof(struct tile_flags));
    schedule->work_counter = scratch_at(plan, offsetof(struct chain_scratch, work_counter), sizeof(uint64_t));
    launch->cleared_bytes = sizeof(struct chain_scratch);
    launch->blocks = (int)least_of(launch->blocks, full_grid(plan->planner, launch->kernel));
}

static void chain_pieces(struct plan *plan, struct launch *launch)
{
    const struct schedule *schedule = &launch->arguments.job.schedule;
    const struct view *b = &launch->arguments.job.b, *out = &launch->arguments.job.out;
    /* A multiply's tiles wait only to keep from overwriting its input. */
    const bool apart = launch->kernel->kernel->operation == OP_TRMM && !out->indirect &&
                       b->base != out->base && launch->arguments.job.count == 1;
    const bool is_sequential = operations[launch->kernel->kernel->operation].is_sequential;
    if ((schedule->row_tiles > 1 || (is_sequential && schedule->column_tiles > 1)) && !apart)
        add_flags(plan, launch);
}

/* A band's sums are as long as it is wide, and a triangular output has half the elements. */
static void measure_job(enum operation operation, const struct job *job, int64_t measures[MEASURE_COUNT])
{
    const struct form *form = &job->form;
    int64_t k = largest_slice(job->k, job->cut_k);
    if (operation == OP_SYMV || operation == OP_TBMV)
        k = least_of(k, form->below + (form->symmetry ? form->below : form->above) + 1);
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
    const int64_t slices = choice->row->option == SPLIT ? useful_slices(plan, &launch) : 1;
    if (slices > 1) return add_split_launches(plan, &launch, slices);
    if (chains_tiles(launch.kernel->kernel, launch.option)) chain_pieces(plan, &launch);
    if (choice->row->option == SPLIT) even_out_last_wave(plan, &launch);
    return add_launch(plan, &launch);
}

shoal_status add_fixed_launch(struct plan *plan, struct launch *launch)
{
    schedule_pieces(plan, launch);
    if (launch->option == CHAINED) chain_pieces(plan, launch);
    return add_launch(plan, launch);
}

/* A single slice is a plain job, which leaves the numbering of slices free for split-K. */
static struct job only_slice_of(struct job job)
{
    job.m.value = largest_slice(job.m, job.cut_m);
    job.n.value = largest_slice(job.n, job.cut_n);
    job.k.value = largest_slice(job.k, job.cut_k);
    job.cut_m = job.cut_n = job.cut_k = (struct cut){0};
    job.a.slice_stride = job.b.slice_stride = job.c.slice_stride = job.out.slice_stride = 0;
    return job;
}

shoal_status add_fixed_job(struct plan *plan, enum operation operation, const struct job *job)
{
    measure_job(operation, job, plan->summary.measures);
    plan->summary.pieces = 0;
    const bool is_sliced = job->out.slice_stride != 0;
    if (!is_sliced || job->slices > 1) return add_launches(plan, operation, job);
    const struct job plain = only_slice_of(*job);
    return add_launches(plan, operation, &plain);
}
