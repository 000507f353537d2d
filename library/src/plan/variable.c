/* The launches of a job with variable sizes: one for each size class. Unless a batch plan has sorted the job
 * already, two launches before them do that on the device, and each class gets a grid that fills it. */
#include "plan/variable.h"

#include <stdlib.h>

#include "base/error.h"
#include "plan/size_check.h"

enum { CACHE_LINE = 128 };

_Static_assert(MAX_VARIABLE_ROWS + 1 <= MAX_CLASSES, "every choice of a menu needs a class");

/* The scratch starts with this and the flags of the chained classes, all of which start at zero. */
struct counters {
    struct size_class lists[MAX_CLASSES];
    uint64_t work_counters[MAX_CLASSES][CACHE_LINE / sizeof(uint64_t)]; /* classes run side by side */
};

/* The host does not know how long the sums are, so it cannot set aside scratch for their partial results.
 * They are added into the output one after another instead: see kernels/abi/serial_split_k.h. */
static bool needs_flags(const struct kernel *kernel, enum row_option option)
{
    return option != NO_OPTION && kernel->chains;
}

void set_tiles(struct size_classes *classes, int index, const struct kernel *kernel, enum row_option option)
{
    classes->limits[index].tile_m =
        takes_whole_columns(kernel, option) ? INT32_MAX : (uint32_t)kernel->tile_m;
    classes->limits[index].tile_n = takes_whole_rows(kernel, option) ? INT32_MAX : (uint32_t)kernel->tile_n;
    classes->serially_split &= ~(1U << index);
    classes->serially_split |= (unsigned)(option == SPLIT && kernel->chains) << index;
}

struct size_classes classes_of(const struct menu *menu)
{
    const enum operation operation = menu->choices->row->operation;
    struct size_classes classes = {.is_gemm = operation == OP_GEMM,
                                   .empty_without_k = operations[operation].is_empty_without_k};
    for (int i = 0; i < menu->count; i++) {
        const struct choice *choice = &menu->choices[i];
        for (int measure = BY_M; measure <= BY_K; measure++) {
            classes.limits[i].least[measure] = (uint32_t)least_of(choice->limits[measure].least, UINT32_MAX);
            classes.limits[i].most[measure] = (uint32_t)least_of(choice->limits[measure].most, UINT32_MAX);
        }
        set_tiles(&classes, i, kernels[choice->kernel], choice->row->option);
    }
    return classes;
}

/* Lists that run short pad each problem's pieces to whole runs, and spare entries keep that padding slight.
 * A small batch gets fewer, because every captured call keeps its own scratch. */
int64_t entries_for(int64_t problems)
{
    enum { PER_PROBLEM = 4, SPARE_PER_PROBLEM = 64, LEAST_SPARE = 1 << 12, MOST_SPARE = 1 << 18 };
    const int64_t spare = least_of(LEAST_SPARE + SPARE_PER_PROBLEM * problems, MOST_SPARE);
    return least_of(PER_PROBLEM * problems + spare, INT32_MAX);
}

static int64_t longest_sum(const struct choice *choice)
{
    return choice->limits[serial_size(choice->row->operation)].most;
}

/* The slowest pieces start first, and the quick ones fill in around them. Among equals the later row starts
 * first, since it takes what was too large for the earlier. */
void order_classes(const struct menu *menu, int indices[MAX_CLASSES])
{
    for (int index = 0; index < menu->count; index++) {
        int place = index;
        for (; place > 0 &&
               longest_sum(&menu->choices[indices[place - 1]]) <= longest_sum(&menu->choices[index]);
             place--)
            indices[place] = indices[place - 1];
        indices[place] = index;
    }
}

/* Gives the launch its work counter, and its flags at `*cleared_bytes`, which grows. */
static void add_counters(struct plan *plan, struct launch *launch, int index, size_t *cleared_bytes)
{
    struct schedule *schedule = &launch->arguments.job.schedule;
    schedule->work_counter =
        scratch_at(plan, offsetof(struct counters, work_counters[index]), sizeof(uint64_t));
    if (!needs_flags(launch->kernel->kernel, launch->option)) return;
    schedule->chain = scratch_at(plan, *cleared_bytes, sizeof(struct tile_flags));
    *cleared_bytes += sizeof(struct tile_flags);
}

static struct sorting sorting_of(struct plan *plan, const struct menu *menu, const struct job *job,
                                 int blocks)
{
    size_t cleared_bytes = sizeof(struct counters);
    for (const struct choice *choice = menu->choices; choice < menu->choices + menu->count; choice++)
        if (needs_flags(kernels[choice->kernel], choice->row->option))
            cleared_bytes += sizeof(struct tile_flags);
    const size_t counts_bytes = (size_t)blocks * sizeof(struct block_counts);
    const int64_t capacity = entries_for(job->count);
    struct sorting sorting = {
        .count = job->count,
        .m = job->m,
        .n = job->n,
        .k = job->k,
        .counting_blocks = blocks,
        .classes = classes_of(menu),
        .cleared = scratch_at(plan, 0, cleared_bytes),
        .cleared_words = (int)(cleared_bytes / sizeof(uint64_t)),
        .counts = scratch_at(plan, cleared_bytes, counts_bytes),
        .lists = scratch_at(plan, offsetof(struct counters, lists), 0),
        .entries = scratch_at(plan, cleared_bytes + counts_bytes, (size_t)capacity * sizeof(struct entry)),
        .capacity = capacity,
        .report = &plan->planner->reports[plan->size_check],
        /* A later job would only report the same entry again, after the host has taken the report. */
        .owner = plan->summary.jobs == 1 ? plan->planner->reports->owner : UINT64_MAX,
        .launch = next_census(),
    };
    state_rules(plan->call, &sorting);
    const int result = result_operand(plan->call);
    if (result >= 0) {
        sorting.results = plan->call->operands[result].data;
        sorting.result_halfwords =
            (int)(type_size(operand_shape(plan->call, result).type) / sizeof(uint16_t));
    }
    return sorting;
}

static shoal_status add_sorting_launches(struct plan *plan, const struct menu *menu, const struct job *job)
{
    enum { LEAST_COUNTING_BLOCKS = 4 }; /* they also clear the flags */
    struct launch launch = {.kernel = &plan->planner->kernels[plan->planner->count_pieces]};
    const int64_t blocks = ceiling_of(job->count, launch.kernel->kernel->threads);
    launch.blocks =
        (int)least_of(blocks < LEAST_COUNTING_BLOCKS ? LEAST_COUNTING_BLOCKS : blocks, MAX_COUNTING_BLOCKS);
    launch.arguments.sorting = sorting_of(plan, menu, job, launch.blocks);
    TRY(add_launch(plan, &launch));

    launch.kernel = &plan->planner->kernels[plan->planner->scatter_pieces];
    launch.blocks = (int)least_of(blocks, full_grid(plan->planner, launch.kernel));
    launch.order = BESIDE; /* it waits by itself, which hides its start */
    return add_launch(plan, &launch);
}

static shoal_status add_unsorted_job(struct plan *plan, const struct menu *menu, const struct job *job)
{
    TRY(add_sorting_launches(plan, menu, job));
    int indices[MAX_CLASSES];
    order_classes(menu, indices);
    size_t cleared_bytes = sizeof(struct counters);
    for (int i = 0; i < menu->count; i++) {
        const struct choice *choice = &menu->choices[indices[i]];
        struct loaded_kernel *kernel = &plan->planner->kernels[choice->kernel];
        struct launch launch = {.kernel = kernel,
                                .option = choice->row->option,
                                .row = choice->row,
                                .blocks = full_grid(plan->planner, kernel),
                                .order = i == 0 ? AFTER : BESIDE,
                                .class_bit = 1U << indices[i],
                                .arguments.job = *job};
        launch.arguments.job.schedule.size_class =
            scratch_at(plan, offsetof(struct counters, lists[indices[i]]), 0);
        add_counters(plan, &launch, indices[i], &cleared_bytes);
        TRY(add_launch(plan, &launch));
    }
    return shoal_status_success;
}

/* Only a chained launch needs a work counter. The others get a block for each piece, as with fixed sizes. */
static shoal_status add_sorted_job(struct plan *plan, const struct sorted_job *sorted, struct job job)
{
    struct extent *extents[] = {&job.m, &job.n, &job.k, &job.a.ld, &job.b.ld, &job.c.ld, &job.out.ld, NULL};
    for (struct extent **extent = extents; *extent; extent++)
        **extent = on_the_device(plan->study, **extent);

    const int first = plan->count;
    size_t cleared_bytes = sizeof(struct counters);
    for (int i = 0; i < sorted->count; i++) {
        const struct class_launch *class_launch = &sorted->launches[i];
        struct launch launch = {.kernel = &plan->planner->kernels[class_launch->kernel],
                                .option = class_launch->option,
                                .order = i == 0 ? AFTER : BESIDE,
                                .arguments.job = job};
        if (!class_launch->list) return add_fixed_launch(plan, &launch);
        const struct kernel *kernel = launch.kernel->kernel;
        const bool is_chained = needs_flags(kernel, launch.option);
        launch.blocks = (int)least_of(ceiling_of(class_launch->tile_count, kernel->groups),
                                      is_chained ? full_grid(plan->planner, launch.kernel) : MAX_BLOCKS);
        launch.arguments.job.schedule.size_class = class_launch->list;
        if (is_chained) add_counters(plan, &launch, i, &cleared_bytes);
        TRY(add_launch(plan, &launch));
        if (is_chained) plan->launches[first].cleared_bytes = cleared_bytes;
    }
    return shoal_status_success;
}

/* Null if the job is new to the batch plan and the stream is being captured. */
static shoal_status find_sorted_job(struct plan *plan, enum operation operation, const struct job *job,
                                    const struct sorted_job **found)
{
    const struct sorted_job wanted = {.position = plan->summary.jobs, .tuning_id = plan->planner->tuning.id};
    for (*found = plan->study->jobs; *found; *found = (*found)->next)
        if ((*found)->position == wanted.position && (*found)->tuning_id == wanted.tuning_id)
            return shoal_status_success;
    if (plan->is_captured) return shoal_status_success;

    struct sorted_job *sorted = malloc(sizeof *sorted);
    if (!sorted) return fail(shoal_status_memory_error, "no host memory for a batch plan");
    *sorted = wanted;
    const shoal_status status = sort_on_host(plan, operation, job, sorted);
    if (status != shoal_status_success) {
        backend_free(sorted->lists);
        free(sorted);
        return status;
    }
    sorted->next = plan->study->jobs;
    while (!atomic_compare_exchange_weak(&plan->study->jobs, &sorted->next, sorted))
        ;
    *found = sorted;
    return shoal_status_success;
}

shoal_status add_variable_job(struct plan *plan, enum operation operation, const struct job *job)
{
    const struct menu *menu = menu_of(plan, operation, true);
    if (menu->count == 0 || !is_unlimited(menu->choices[menu->count - 1].limits))
        return fail(shoal_status_internal_error, "no tuning table has a variable %s row for any size",
                    operations[operation].name);
    const struct sorted_job *sorted = NULL;
    if (plan->study) TRY(find_sorted_job(plan, operation, job, &sorted));
    return sorted ? add_sorted_job(plan, sorted, *job) : add_unsorted_job(plan, menu, job);
}
