/* The launches of a job whose sizes only the device knows: two that sort its pieces by size class, then one
 * for each class, on a grid that fills the device. */
#include "base/error.h"
#include "plan/plan.h"
#include "plan/size_check.h"

enum { CACHE_LINE = 128 };

_Static_assert(MAX_VARIABLE_ROWS + 1 <= MAX_CLASSES, "every choice of a menu needs a class");

/* The scratch starts with this. The flags of the chained classes follow, and then the entries. */
struct counters {
    struct class_counts class_counts;
    uint64_t work_counter[MAX_CLASSES][CACHE_LINE / sizeof(uint64_t)]; /* classes run side by side */
};

static struct class_limits limits_of(const struct choice *choice)
{
    const struct kernel *kernel = kernels[choice->kernel];
    struct class_limits limits = {.tile_m =
                                      takes_whole_columns(choice->row) ? INT32_MAX : (uint32_t)kernel->tile_m,
                                  .tile_n = (uint32_t)kernel->tile_n};
    for (int measure = BY_M; measure <= BY_K; measure++) {
        limits.least[measure] = (uint32_t)least_of(choice->limits[measure].least, UINT32_MAX);
        limits.most[measure] = (uint32_t)least_of(choice->limits[measure].most, UINT32_MAX);
    }
    return limits;
}

/* The host does not know how long the sums are, so it cannot set aside scratch for their partial results.
 * They are added into the output one after another instead: see kernels/abi/serial_split_k.h. */
static bool splits_serially(const struct choice *choice)
{
    return choice->row->option == SPLIT && kernels[choice->kernel]->chains;
}

static bool needs_chain(const struct choice *choice)
{
    return choice->row->option == CHAINED || splits_serially(choice);
}

static size_t chain_offset(const struct menu *menu, int size_class)
{
    size_t offset = sizeof(struct counters);
    for (int i = 0; i < size_class; i++)
        if (needs_chain(&menu->choices[i])) offset += sizeof(struct tile_flags);
    return offset;
}

/* Lists that run short pad each problem's pieces to whole runs, and spare entries keep that padding slight.
 * A small batch gets fewer, because every captured call keeps its own scratch. */
static int64_t entries_for(int64_t problems)
{
    enum { PER_PROBLEM = 4, SPARE_PER_PROBLEM = 64, LEAST_SPARE = 1 << 12, MOST_SPARE = 1 << 18 };
    const int64_t spare = least_of(LEAST_SPARE + SPARE_PER_PROBLEM * problems, MOST_SPARE);
    return least_of(PER_PROBLEM * problems + spare, INT32_MAX);
}

static shoal_status add_sorting_launch(struct plan *plan, struct launch *launch, int index)
{
    struct loaded_kernel *kernel = &plan->planner->kernels[index];
    const int64_t blocks = ceiling_of(launch->arguments.sorting.count, kernel->kernel->threads);
    launch->kernel = kernel;
    launch->blocks = (int)least_of(blocks, full_grid(plan->planner, kernel));
    return add_launch(plan, launch);
}

static shoal_status add_sorting_launches(struct plan *plan, enum operation operation, const struct job *job)
{
    const struct menu *menu = menu_of(plan, operation);
    struct launch launch = {.cleared_bytes = chain_offset(menu, menu->count)};
    struct sorting *sorting = &launch.arguments.sorting;
    *sorting = (struct sorting){
        .count = job->count,
        .m = job->m,
        .n = job->n,
        .k = job->k,
        .empty_without_k = operations[operation].is_empty_without_k,
        .class_counts =
            scratch_at(plan, offsetof(struct counters, class_counts), sizeof(struct class_counts)),
        .capacity = entries_for(job->count),
        .report = &plan->planner->reports[plan->size_check],
        .owner = plan->planner->reports->owner,
    };
    sorting->entries =
        scratch_at(plan, launch.cleared_bytes, (size_t)sorting->capacity * sizeof(struct entry));
    for (int i = 0; i < menu->count; i++) {
        sorting->classes[i] = limits_of(&menu->choices[i]);
        sorting->sliced_classes |= (unsigned)splits_serially(&menu->choices[i]) << i;
    }
    state_rules(plan->call, sorting);
    const int result = result_operand(plan->call);
    if (result >= 0) {
        sorting->results = plan->call->operands[result].data;
        sorting->result_words = (int)(type_size(operand_shape(plan->call, result).type) / sizeof(uint32_t));
    }

    TRY(add_sorting_launch(plan, &launch, plan->planner->count_pieces));
    launch.cleared_bytes = 0;
    launch.order = BESIDE; /* it waits by itself, which hides its start */
    return add_sorting_launch(plan, &launch, plan->planner->scatter_pieces);
}

static shoal_status add_class_launch(struct plan *plan, const struct menu *menu, int index, enum order order,
                                     const struct job *job)
{
    const struct choice *choice = &menu->choices[index];
    struct loaded_kernel *kernel = &plan->planner->kernels[choice->kernel];
    struct launch launch = {.kernel = kernel,
                            .row = choice->row,
                            .blocks = full_grid(plan->planner, kernel),
                            .order = order,
                            .arguments.job = *job};

    struct schedule *schedule = &launch.arguments.job.schedule;
    schedule->size_class =
        scratch_at(plan, offsetof(struct counters, class_counts.classes[index]), sizeof(struct size_class));
    schedule->work_counter =
        scratch_at(plan, offsetof(struct counters, work_counter[index]), sizeof(uint64_t));
    if (needs_chain(choice))
        schedule->chain = scratch_at(plan, chain_offset(menu, index), sizeof(struct tile_flags));
    return add_launch(plan, &launch);
}

static int64_t longest_sum(const struct choice *choice)
{
    return choice->limits[serial_size(choice->row->operation)].most;
}

/* The slowest pieces start first, and the quick ones fill in around them. Among equals the later row starts
 * first, since it takes what was too large for the earlier. */
static void sort_classes(const struct menu *menu, int indices[MAX_CLASSES])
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

shoal_status add_variable_job(struct plan *plan, enum operation operation, const struct job *job)
{
    const struct menu *menu = menu_of(plan, operation);
    if (menu->count == 0 || !is_unlimited(menu->choices[menu->count - 1].limits))
        return fail(shoal_status_internal_error, "no tuning table has a variable %s row for any size",
                    operations[operation].name);
    TRY(add_sorting_launches(plan, operation, job));
    int indices[MAX_CLASSES];
    sort_classes(menu, indices);
    for (int i = 0; i < menu->count; i++)
        TRY(add_class_launch(plan, menu, indices[i], i == 0 ? AFTER : BESIDE, job));
    return shoal_status_success;
}
