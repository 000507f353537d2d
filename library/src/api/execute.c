/* The path of every call: log, check, scan the inputs, run, scan the output. */
#include "api/check.h"
#include "api/description.h"
#include "api/handle.h"
#include "layers/layers.h"
#include "plan/plan.h"

/* As in rocBLAS, the other routines answer a size query whatever their arguments are. */
static bool is_checked_in_a_query(enum routine routine)
{
    return routine == TRSM || routine == TRSM_OUTOFPLACE || routine == TRSM_INV || routine == TRSV ||
           routine == TRMV;
}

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
    if (checked != shoal_status_success && is_checked_in_a_query(call->routine)) return checked;
    if (checked != shoal_status_success || is_empty(call)) return shoal_status_size_unchanged;

    const struct call blind = without_pointers(call);
    const size_t units = (scratch_needed(handle, &blind) + SCRATCH_ALIGNMENT - 1) / SCRATCH_ALIGNMENT;
    if (units * SCRATCH_ALIGNMENT <= handle->largest_query) return shoal_status_size_unchanged;
    handle->largest_query = units * SCRATCH_ALIGNMENT;
    return shoal_status_size_increased;
}

static shoal_status run_bare(shoal_handle handle, const struct call *call)
{
    const shoal_status checked = check_call(call, handle->pointer_mode);
    return checked == shoal_status_continue ? run_call(handle, call) : checked;
}

static shoal_status run_with_layers(shoal_handle handle, const struct call *call)
{
    log_call(handle, call);
    const shoal_status checked = check_call(call, handle->pointer_mode);
    return checked == shoal_status_continue ? run_checking_numerics(handle, call) : checked;
}

shoal_status execute(shoal_handle handle, const struct call *call)
{
    if (!is_handle(handle)) return check_handle(handle, function_name(call).text);
    if (handle->querying) return answer_query(handle, call);

    void *callers_context;
    TRY(enter_device(handle, &callers_context));
    const shoal_status status = handle->layers ? run_with_layers(handle, call) : run_bare(handle, call);
    leave_device(handle, callers_context);
    return status;
}
