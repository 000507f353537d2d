/* The path of every call: log, check, scan the inputs, run, scan the output. */
#include "api/execute.h"

#include "api/handle.h"
#include "call/check.h"
#include "call/datatypes.h"
#include "layers/layers.h"
#include "routines/routines.h"

/* A query's pointers may be anything. Null ones all coincide, and working in place needs the most. */
static struct call without_pointers(const struct call *call)
{
    struct call blind = *call;
    FOR_EACH_ARGUMENT (argument, call)
        if (is_pointer(argument)) set_pointer(&blind, argument, NULL);
    return blind;
}

static shoal_status answer_query(shoal_handle handle, const struct call *call)
{
    const shoal_status checked = check_arguments(call);
    if (checked != shoal_status_success && has_quirk(call, CHECKED_IN_A_QUERY)) return checked;
    if (checked != shoal_status_success || is_empty(call)) return shoal_status_size_unchanged;

    const struct call blind = without_pointers(call);
    const size_t units =
        (summarize_call(&handle->queue, &blind).scratch_bytes + SCRATCH_ALIGNMENT - 1) / SCRATCH_ALIGNMENT;
    if (units * SCRATCH_ALIGNMENT <= handle->largest_query) return shoal_status_size_unchanged;
    handle->largest_query = units * SCRATCH_ALIGNMENT;
    return shoal_status_size_increased;
}

static shoal_status check_and_run(const struct layers *layers, struct queue *queue, const struct call *call)
{
    if (layers) log_call(layers, queue, call);
    const shoal_status checked = check_call(call, queue->pointer_mode);
    if (checked == shoal_status_success) return clear_results(queue, call);
    if (checked != shoal_status_continue) return checked;
    return layers ? run_checking_numerics(layers, queue, call) : run_call(queue, call);
}

static shoal_status run_between_events(shoal_handle handle, const struct call *call)
{
    if (handle->start_event) TRY(backend_record(handle->start_event, handle->queue.stream));
    TRY(check_and_run(handle->layers, &handle->queue, call));
    return handle->stop_event ? backend_record(handle->stop_event, handle->queue.stream)
                              : shoal_status_success;
}

shoal_status execute(shoal_handle handle, const struct call *call)
{
    if (!is_handle(handle)) return check_handle(handle, function_name(call).text);
    if (handle->querying) return answer_query(handle, call);

    void *callers_context;
    TRY(enter_device(handle, &callers_context));
    const shoal_status status = run_between_events(handle, call);
    leave_device(handle, callers_context);
    return status;
}

shoal_status execute_in_types(shoal_handle handle, const struct call *call,
                              const shoal_datatype types[TYPE_FLAG_COUNT])
{
    if (!is_handle(handle)) return check_handle(handle, function_name(call).text);
    if (is_in_place(call) && types[C_TYPE] != types[D_TYPE])
        return fail(shoal_status_invalid_value, "%s: D is C, so d_type must equal c_type",
                    function_name(call).text);
    struct call typed = *call;
    const unsigned all = describe(call)->type_flags;
    return choose_types(&typed, types, all) ? execute(handle, &typed) : refuse_types(call, types, all);
}
