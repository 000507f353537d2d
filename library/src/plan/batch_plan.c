#include "plan/batch_plan.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "kernels/abi/compare_sizes.h"
#include "plan/size_check.h"

struct held_plan {
    struct held_plan *next;
    shoal_batch_plan plan;
};

static shoal_status out_of_memory(void)
{
    return fail(shoal_status_memory_error, "no host memory for a batch plan");
}

static struct study_key key_of(const struct call *call)
{
    struct study_key key = {{call->routine, call->type, call->side, call->uplo, call->trans_a, call->trans_b,
                             call->diag, is_in_place(call)},
                            .count = call->batch_count};
    const int32_t **array = key.arrays;
    FOR_EACH_ARGUMENT (argument, call)
        if (is_extent(argument)) *array++ = get_pointer(call, argument);
    return key;
}

static bool has_key(const void *study, const void *key)
{
    return memcmp(&((const struct study *)study)->key, key, sizeof(struct study_key)) == 0;
}

static void free_study(void *item)
{
    struct study *study = item;
    for (struct sorted_job *job = study->jobs, *next; job; job = next) {
        next = job->next;
        backend_free(job->lists);
        free(job);
    }
    backend_free(study->on_device);
    free_sizes(&study->sizes);
    free(study);
}

void forget_studies(shoal_batch_plan plan)
{
    free_set(&plan->studies, free_study);
}

static shoal_status complete_study(struct study *study, void *stream)
{
    const int64_t count = study->key.count;
    for (int array = 0; array < study->sizes.arrays; array++) {
        const int32_t *entries = study->sizes.entries + array * count;
        if (memcmp(entries, entries + 1, (count - 1) * sizeof *entries) == 0)
            study->is_uniform |= 1U << array;
    }
    for (int64_t problem = 0; problem < count; problem++)
        study->has_empty_problems |= is_empty_problem(&study->sizes.call, problem);
    const size_t bytes = study->sizes.arrays * count * sizeof(int32_t);
    TRY(backend_malloc((void **)&study->on_device, bytes));
    TRY(backend_copy(study->on_device, bytes, study->sizes.entries, bytes, bytes, 1, stream));
    return backend_synchronize(stream);
}

/* A call with a bad entry gets no study, and the usual check then reports it. */
static shoal_status add_study(struct queue *queue, const struct call *call, struct study **added)
{
    struct sizes sizes;
    TRY(fetch_sizes(&sizes, call, queue->stream));
    const bool is_valid = meets_rules(&sizes.call);
    struct study *study = is_valid ? malloc(sizeof *study) : NULL;
    if (!study) {
        free_sizes(&sizes);
        return is_valid ? out_of_memory() : shoal_status_success;
    }
    *study = (struct study){.key = key_of(call), .sizes = sizes};
    shoal_status status = complete_study(study, queue->stream);
    pthread_mutex_lock(&queue->batch_plan->lock);
    if (status == shoal_status_success &&
        !add_to_set(&queue->batch_plan->studies, hash_bytes(&study->key, sizeof study->key), study))
        status = out_of_memory();
    pthread_mutex_unlock(&queue->batch_plan->lock);
    if (status == shoal_status_success)
        *added = study;
    else
        free_study(study);
    return status;
}

static shoal_status name_the_change(const struct queue *queue, const struct call *call,
                                    const struct study *study)
{
    struct sizes now;
    TRY(fetch_sizes(&now, call, queue->stream));
    fail(shoal_status_invalid_value, "%s: its sizes have changed under a batch plan",
         function_name(call).text);
    FOR_EACH_ARGUMENT (argument, call) {
        if (!is_extent(argument)) continue;
        const int32_t *is = get_pointer(&now.call, argument),
                      *was = get_pointer(&study->sizes.call, argument);
        int problem = 0;
        while (problem < call->batch_count && is[problem] == was[problem])
            problem++;
        if (problem == call->batch_count) continue;
        fail(shoal_status_invalid_value,
             "%s: problem %d: %s[%d] = %d, but was %d when the batch plan first saw it",
             function_name(call).text, problem, argument->name, problem, is[problem], was[problem]);
        break;
    }
    free_sizes(&now);
    return shoal_status_invalid_value;
}

static shoal_status check_promise(const struct queue *queue, const struct call *call,
                                  const struct study *study)
{
    enum { ENTRIES_PER_BLOCK = 1024 };
    struct size_comparison comparison = {.remembered = study->on_device,
                                         .count = call->batch_count,
                                         .arrays = study->sizes.arrays,
                                         .report =
                                             &queue->planner->reports[shoal_size_check_immediate].census,
                                         .on_change = census_of(next_census(), 0)};
    memcpy(comparison.current, study->key.arrays, sizeof study->key.arrays);
    TRY(launch_utility(queue, "compare_sizes", TYPE_S, call->batch_count / ENTRIES_PER_BLOCK + 1,
                       &comparison));
    TRY(backend_synchronize(queue->stream));
    return *comparison.report == comparison.on_change ? name_the_change(queue, call, study)
                                                      : shoal_status_success;
}

static void let_go(void *plan)
{
    ((shoal_batch_plan)plan)->holders--;
}

/* Where the runtime does not say when a graph is gone, the handle holds the plan in its place. */
static shoal_status hold_for_graph(struct queue *queue)
{
    shoal_batch_plan plan = queue->batch_plan;
    for (const struct held_plan *held = queue->held_plans; held; held = held->next)
        if (held->plan == plan) return shoal_status_success;
    plan->holders++;
    if (backend_tie_to_graph(queue->stream, let_go, plan)) return shoal_status_success;
    struct held_plan *held = malloc(sizeof *held);
    if (!held) {
        let_go(plan);
        return out_of_memory();
    }
    *held = (struct held_plan){queue->held_plans, plan};
    queue->held_plans = held;
    return shoal_status_success;
}

void release_batch_plans(struct queue *queue)
{
    if (queue->batch_plan) let_go(queue->batch_plan);
    for (struct held_plan *next; queue->held_plans; queue->held_plans = next) {
        next = queue->held_plans->next;
        let_go(queue->held_plans->plan);
        free(queue->held_plans);
    }
}

shoal_status find_study(struct queue *queue, const struct call *call, bool capturing, struct study **study)
{
    const struct study_key key = key_of(call);
    pthread_mutex_lock(&queue->batch_plan->lock);
    *study = find_in_set(&queue->batch_plan->studies, hash_bytes(&key, sizeof key), has_key, &key);
    pthread_mutex_unlock(&queue->batch_plan->lock);
    if (!*study) return capturing ? shoal_status_success : add_study(queue, call, study);
    if (capturing) return hold_for_graph(queue);
    return queue->size_check == shoal_size_check_immediate ? check_promise(queue, call, *study)
                                                           : shoal_status_success;
}

static struct extent in_copy(const struct study *study, struct extent callers, const int32_t *copy)
{
    for (int array = 0; callers.each && array < study->sizes.arrays; array++) {
        if (study->key.arrays[array] != callers.each) continue;
        const int64_t first = array * study->key.count;
        if (study->is_uniform >> array & 1) return (struct extent){.value = study->sizes.entries[first]};
        return (struct extent){.each = copy + first};
    }
    return callers;
}

struct extent on_the_host(const struct study *study, struct extent callers)
{
    return in_copy(study, callers, study->sizes.entries);
}

struct extent on_the_device(const struct study *study, struct extent callers)
{
    return in_copy(study, callers, study->on_device);
}
