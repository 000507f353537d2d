#include "plan/run.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "kernels/abi/pointers.h"
#include "plan/batch_plan.h"
#include "plan/compact.h"
#include "plan/mapped.h"
#include "plan/size_check.h"
#include "plan/view.h"

static bool has_host_results(const struct queue *queue, const struct call *call)
{
    return result_operand(call) >= 0 && is_in_host_memory(call, result_operand(call), queue->pointer_mode);
}

static size_t result_bytes(const struct call *call)
{
    return (size_t)call->batch_count * type_size(operand_shape(call, result_operand(call)).type);
}

shoal_status clear_results(const struct queue *queue, const struct call *call)
{
    if (result_operand(call) < 0 || call->batch_count <= 0) return shoal_status_success;
    void *results = call->operands[result_operand(call)].data;
    if (!has_host_results(queue, call)) return backend_fill(results, 0, result_bytes(call), queue->stream);
    memset(results, 0, result_bytes(call));
    return shoal_status_success;
}

static struct plan empty_plan(const struct queue *queue, const struct call *call)
{
    return (struct plan){.planner = queue->planner,
                         .call = call,
                         .stream = queue->stream,
                         .pointer_mode = queue->pointer_mode,
                         .size_check = queue->size_check};
}

static shoal_status fill_plan(const struct queue *queue, struct plan *plan, plan_function *fill)
{
    struct job job = {.count = plan->call->batch_count,
                      .alpha = alpha_argument(queue, plan->call),
                      .beta = beta_argument(queue, plan->call),
                      .gate = constant(1),
                      .form = general_form(),
                      .slices = 1};
    plan->count = 0;
    plan->summary.jobs = 0;
    return fill(plan, plan->call, &job);
}

/* Results for the host are computed after the rest of the scratch. Returns where they start. */
static size_t add_room_for_results(struct plan *plan)
{
    const size_t offset = ceiling_of((int64_t)plan->scratch_bytes, SCRATCH_ALIGNMENT) * SCRATCH_ALIGNMENT;
    plan->scratch_bytes = offset + result_bytes(plan->call);
    return offset;
}

shoal_status draft_plan(const struct queue *queue, const struct call *call, plan_function *fill,
                        struct plan *plan)
{
    *plan = empty_plan(queue, call);
    plan->is_draft = true;
    TRY(fill_plan(queue, plan, fill));
    if (has_host_results(queue, call)) add_room_for_results(plan);
    return shoal_status_success;
}

void free_plan(struct plan *plan)
{
    free(plan->launches);
    plan->launches = NULL;
}

static shoal_status queue_launch(const struct launch *launch, enum order order, void *stream)
{
    struct loaded_kernel *loaded = launch->kernel;
    struct compact_job compact;
    const bool is_compact =
        loaded->has_twin && make_compact(loaded->kernel, &launch->arguments.job, launch->blocks, &compact);
    if (is_compact) {
        TRY(backend_launch(loaded->kernel->twin, launch->blocks, &compact, order, stream));
    } else if (loaded->kernel->needs & SM_90A) {
        _Alignas(64) struct mapped_job mapped;
        make_mapped(loaded->kernel, &launch->arguments.job, &mapped);
        TRY(backend_launch(loaded->kernel, launch->blocks, &mapped, order, stream));
    } else {
        TRY(backend_launch(loaded->kernel, launch->blocks, &launch->arguments, order, stream));
    }
    loaded->launches++;
    loaded->compact_launches += is_compact;
    return shoal_status_success;
}

static shoal_status queue_clearing(const struct plan *plan, void *scratch, size_t bytes)
{
    struct loaded_kernel *loaded = &plan->planner->kernels[plan->planner->clear_words];
    const struct words words = {scratch, (int)(bytes / sizeof *words.first)};
    loaded->launches++;
    return backend_launch(loaded->kernel, (int)tiles_in(words.count, loaded->kernel->threads), &words, AFTER,
                          plan->stream);
}

/* The host never waits for the census. A device that is behind loses little by a launch with no work, and
 * one that keeps up reports while the first classes are being launched. */
static bool is_known_to_be_empty(const struct sorting *sorting, unsigned class_bit)
{
    const uint64_t census = __atomic_load_n(&sorting->report->census, __ATOMIC_RELAXED);
    return census_of(sorting->launch, (unsigned)census % (1U << MAX_CLASSES)) == census &&
           !(census & class_bit);
}

static shoal_status queue_launches(const struct plan *plan, void *scratch)
{
    const struct planner *planner = plan->planner;
    const int result = result_operand(plan->call);
    if (plan->study && plan->study->has_empty_problems && result >= 0)
        TRY(backend_fill(plan->call->operands[result].data, 0, result_bytes(plan->call), plan->stream));

    const struct sorting *sorting = NULL;
    bool must_wait = false;
    for (const struct launch *launch = plan->launches; launch < plan->launches + plan->count; launch++) {
        must_wait |= launch->order == AFTER;
        if (sorting && launch->class_bit && is_known_to_be_empty(sorting, launch->class_bit)) continue;
        if (launch->cleared_bytes) TRY(queue_clearing(plan, scratch, launch->cleared_bytes));
        TRY(queue_launch(launch, must_wait ? AFTER : BESIDE, plan->stream));
        must_wait = false;
        if (launch->kernel != &planner->kernels[planner->scatter_pieces]) continue;
        if (!sorting && plan->size_check == shoal_size_check_immediate)
            TRY(backend_record(planner->sizes_checked, plan->stream));
        sorting = &launch->arguments.sorting;
    }
    return shoal_status_success;
}

/* A plan holds addresses, so it is made again once it has its scratch. */
static shoal_status run_in_scratch(const struct queue *queue, struct plan *plan, plan_function *fill,
                                   char *scratch)
{
    plan->scratch = (uintptr_t)scratch;
    TRY(fill_plan(queue, plan, fill));
    return queue_launches(plan, scratch);
}

static shoal_status run_for_the_host(const struct queue *queue, struct plan *plan, plan_function *fill,
                                     char *scratch, char *results)
{
    const struct call *call = plan->call;
    const int operand = result_operand(call);
    struct call on_device = *call;
    on_device.operands[operand].data = results;
    plan->call = &on_device;
    const shoal_status status = run_in_scratch(queue, plan, fill, scratch);
    plan->call = call;
    TRY(status);
    const size_t bytes = result_bytes(call);
    TRY(backend_copy(call->operands[operand].data, bytes, results, bytes, bytes, 1, queue->stream));
    return backend_synchronize(queue->stream);
}

static shoal_status carry_out(struct queue *queue, struct plan *plan, plan_function *fill)
{
    const bool to_host = has_host_results(queue, plan->call);
    if (to_host && !may_wait(queue))
        return fail(shoal_status_invalid_value,
                    "%s: a result in host memory cannot be captured; use shoal_pointer_mode_device",
                    function_name(plan->call).text);
    TRY(fill_plan(queue, plan, fill));
    const size_t results = to_host ? add_room_for_results(plan) : 0;
    if (plan->scratch_bytes == 0) return queue_launches(plan, NULL);

    char *scratch;
    TRY(acquire_scratch(&queue->scratch, queue->stream, plan->scratch_bytes, (void **)&scratch));
    const shoal_status status = to_host ? run_for_the_host(queue, plan, fill, scratch, scratch + results)
                                        : run_in_scratch(queue, plan, fill, scratch);
    const shoal_status released = release_scratch(&queue->scratch, queue->stream);
    return status == shoal_status_success ? released : status;
}

static shoal_status carry_out_and_check_sizes(struct queue *queue, struct plan *plan, plan_function *fill)
{
    if (plan->is_captured || plan->study || describe(plan->call)->rules == LEVEL_1)
        plan->size_check = shoal_size_check_deferred;
    if (plan->size_check == shoal_size_check_deferred) return carry_out(queue, plan, fill);

    struct size_report *report = &plan->planner->reports[shoal_size_check_immediate];
    const shoal_status status = carry_out(queue, plan, fill);
    if (status != shoal_status_success) {
        /* The check may have been queued, and its report must not be blamed on a later call. */
        backend_synchronize(queue->stream);
        report->pending = 0;
        return status;
    }
    TRY(backend_wait(plan->planner->sizes_checked));
    return take_report(report);
}

static shoal_status carry_out_variable(struct queue *queue, struct plan *plan, plan_function *fill)
{
    TRY(backend_is_capturing(queue->stream, &plan->is_captured));
    if (plan_in_use(queue)) TRY(find_study(queue, plan->call, plan->is_captured, &plan->study));
    return carry_out_and_check_sizes(queue, plan, fill);
}

shoal_status run_plan(struct queue *queue, const struct call *call, plan_function *fill)
{
    struct plan plan = empty_plan(queue, call);
    const shoal_status status =
        (call->layout == VBATCHED ? carry_out_variable : carry_out)(queue, &plan, fill);
    free_plan(&plan);
    return status;
}
