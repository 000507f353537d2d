/* Sorts a job into its size classes once and for all, from the sizes that a batch plan knows. Each problem
 * gets the class that the device would give it, and a kernel that rounds as that class's does. So a plan
 * changes no bits. */
#include <stdlib.h>

#include "base/error.h"
#include "plan/variable.h"

struct known_job {
    const struct plan *plan;
    const struct menu *menu;
    struct size_classes classes;
    struct extent m, n, k; /* on the host */
    int64_t count;
};

struct class_summary {
    int64_t problems, pieces;
    double outputs;
    struct sizes_of_problem largest;
    bool has_slices;
};

static struct sizes_of_problem sizes_of(const struct known_job *job, int64_t problem)
{
    return (struct sizes_of_problem){(int32_t)entry_of(job->m, problem), (int32_t)entry_of(job->n, problem),
                                     (int32_t)entry_of(job->k, problem)};
}

static int32_t larger(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

static void summarize_classes(const struct known_job *job, struct class_summary summaries[MAX_CLASSES])
{
    for (int i = 0; i < MAX_CLASSES; i++)
        summaries[i] = (struct class_summary){0};
    for (int64_t problem = 0; problem < job->count; problem++) {
        const struct sizes_of_problem sizes = sizes_of(job, problem);
        const struct classification found = classify(&job->classes, sizes);
        if (found.size_class == NO_CLASS) continue;
        const struct class_limits *limits = &job->classes.limits[found.size_class];
        struct class_summary *summary = &summaries[found.size_class];
        summary->problems++;
        summary->pieces += found.pieces;
        summary->outputs += (double)sizes.m * sizes.n;
        summary->largest = (struct sizes_of_problem){larger(summary->largest.m, sizes.m),
                                                     larger(summary->largest.n, sizes.n),
                                                     larger(summary->largest.k, sizes.k)};
        summary->has_slices |=
            found.pieces > tiles_in(sizes.m, (int)limits->tile_m) * tiles_in(sizes.n, (int)limits->tile_n);
    }
}

static bool has_equal_sizes(const struct known_job *job)
{
    return !job->m.each && !job->n.each && !job->k.each;
}

/* A class's own kernel suits many problems of mixed sizes. For few or equal ones, the fixed rows know better.
 */
static struct class_launch choose_launch(const struct known_job *job, int index,
                                         const struct class_summary *summary)
{
    const struct choice *choice = &job->menu->choices[index];
    const struct loaded_kernel *own = &job->plan->planner->kernels[choice->kernel];
    if (summary->has_slices) return (struct class_launch){choice->kernel, .option = SPLIT};

    const struct sizes_of_problem largest = summary->largest;
    int64_t measures[MEASURE_COUNT];
    measure_batch(largest.m, largest.n, largest.k, (int64_t)(summary->outputs / largest.m / largest.n + 0.5),
                  measures);
    const struct choice *fixed = choose(menu_of(job->plan, choice->row->operation, false), measures);
    const bool is_few =
        summary->pieces < 2 * (int64_t)full_grid(job->plan->planner, own) * own->kernel->groups;
    if (fixed && (is_few || has_equal_sizes(job)) && own->kernel->rounding &&
        kernels[fixed->kernel]->rounding == own->kernel->rounding)
        choice = fixed;
    const struct kernel *kernel = kernels[choice->kernel];
    const bool chains = chains_tiles(kernel, choice->row->option) && largest.m > kernel->tile_m;
    return (struct class_launch){choice->kernel, .option = chains ? CHAINED : NO_OPTION};
}

/* The lists' heads, and then their entries. */
struct lists {
    struct size_class heads[MAX_CLASSES];
    struct entry entries[];
};

static void fill_lists(const struct known_job *job, const int64_t starts[MAX_CLASSES], int shift,
                       struct lists *lists)
{
    for (int64_t problem = 0; problem < job->count; problem++) {
        const struct classification found = classify(&job->classes, sizes_of(job, problem));
        for (int32_t run = 0; (int64_t)run << shift < found.pieces; run++) {
            struct size_class *head = &lists->heads[found.size_class];
            lists->entries[starts[found.size_class] + (head->tile_count >> shift)] =
                (struct entry){(int32_t)problem, run};
            head->tile_count += (int64_t)1 << shift;
        }
    }
}

static int64_t lay_out_lists(const struct class_summary summaries[MAX_CLASSES], int shift,
                             int64_t starts[MAX_CLASSES])
{
    int64_t entries = 0;
    for (int i = 0; i < MAX_CLASSES; i++) {
        starts[i] = entries;
        entries += summaries[i].problems + ((summaries[i].pieces - summaries[i].problems) >> shift);
    }
    return entries;
}

static shoal_status upload_lists(const struct known_job *job, const int indices[], struct sorted_job *sorted)
{
    struct class_summary summaries[MAX_CLASSES];
    summarize_classes(job, summaries);
    int64_t starts[MAX_CLASSES];
    int shift = 0;
    while (lay_out_lists(summaries, shift, starts) > entries_for(job->count))
        shift++;
    const size_t bytes =
        sizeof(struct lists) + lay_out_lists(summaries, shift, starts) * sizeof(struct entry);
    TRY(backend_malloc(&sorted->lists, bytes));
    struct lists *lists = calloc(1, bytes), *on_device = sorted->lists;
    if (!lists) return fail(shoal_status_memory_error, "no host memory for a batch plan");

    fill_lists(job, starts, shift, lists);
    for (int i = 0; i < sorted->count; i++) {
        struct size_class *head = &lists->heads[indices[i]];
        *head = (struct size_class){on_device->entries + starts[indices[i]], head->tile_count, shift};
        sorted->launches[i].list = &on_device->heads[indices[i]];
        sorted->launches[i].tile_count = head->tile_count;
    }
    const shoal_status queued = backend_copy(on_device, bytes, lists, bytes, bytes, 1, job->plan->stream);
    const shoal_status arrived = backend_synchronize(job->plan->stream);
    free(lists);
    return queued == shoal_status_success ? arrived : queued;
}

shoal_status sort_on_host(const struct plan *plan, enum operation operation, const struct job *original,
                          struct sorted_job *sorted)
{
    const struct study *study = plan->study;
    struct known_job job = {plan,
                            menu_of(plan, operation, true),
                            .m = on_the_host(study, original->m),
                            .n = on_the_host(study, original->n),
                            .k = on_the_host(study, original->k),
                            .count = original->count};
    job.classes = classes_of(job.menu);
    struct class_summary summaries[MAX_CLASSES];
    summarize_classes(&job, summaries);

    int order[MAX_CLASSES], indices[MAX_CLASSES] = {0};
    order_classes(job.menu, order);
    for (const int *index = order; index < order + job.menu->count; index++) {
        if (summaries[*index].problems == 0) continue;
        const struct class_launch launch = choose_launch(&job, *index, &summaries[*index]);
        set_tiles(&job.classes, *index, kernels[launch.kernel], launch.option);
        indices[sorted->count] = *index;
        sorted->launches[sorted->count++] = launch;
    }
    if (sorted->count == 0 || (has_equal_sizes(&job) && sorted->launches->option != SPLIT))
        return shoal_status_success;
    return upload_lists(&job, indices, sorted);
}
