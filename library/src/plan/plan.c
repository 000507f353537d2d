#include "plan/plan.h"

#include <stdlib.h>

#include "api/description.h"
#include "api/error.h"
#include "api/handle.h"
#include "plan/size_check.h"
#include "plan/view.h"
#include "routines/routines.h"

struct scalar scalar_argument(shoal_handle handle, const struct call *call, const void *scalar,
                              shoal_stride stride)
{
    if (!scalar) return constant(0);
    if (handle->pointer_mode == shoal_pointer_mode_host) return read_scalar(call->type, scalar);
    return (struct scalar){.device = scalar, .stride = call->layout == PLAIN ? 0 : stride};
}

static struct plan empty_plan(shoal_handle handle, const struct call *call)
{
    return (struct plan){.planner = handle->planner, .call = call, .size_check = handle->size_check};
}

static shoal_status fill_plan(shoal_handle handle, struct plan *plan)
{
    static plan_routine *const routines[ROUTINE_COUNT] = {
        [GEMV] = plan_gemv,        [GER] = plan_ger,   [GERU] = plan_ger,    [GERC] = plan_ger,
        [GEMM] = plan_gemm,        [TRSM] = plan_trsm, [TRMM] = plan_trmm,   [TRSM_OUTOFPLACE] = plan_trsm,
        [TRSV] = plan_trsv,        [TRMV] = plan_trmv, [TRTRI] = plan_trtri, [TRTRI_DIAG] = plan_trtri_diag,
        [TRSM_INV] = plan_trsm_inv};
    const struct call *call = plan->call;
    struct job job = {.count = call->batch_count,
                      .alpha = scalar_argument(handle, call, call->alpha, handle->alpha_stride),
                      .beta = scalar_argument(handle, call, call->beta, handle->beta_stride),
                      .gate = constant(1),
                      .slices = 1};
    plan->count = 0;
    return routines[call->routine](plan, call, &job);
}

static struct plan plan_without_launches(shoal_handle handle, const struct call *call)
{
    struct plan plan = empty_plan(handle, call);
    fill_plan(handle, &plan);
    free(plan.launches);
    plan.launches = NULL;
    return plan;
}

size_t scratch_needed(shoal_handle handle, const struct call *call)
{
    return plan_without_launches(handle, call).scratch_bytes;
}

struct call_summary summarize_call(shoal_handle handle, const struct call *call)
{
    return plan_without_launches(handle, call).summary;
}

static shoal_status queue_launches(const struct plan *plan, void *scratch, void *stream)
{
    struct planner *planner = plan->planner;
    for (const struct launch *launch = plan->launches; launch < plan->launches + plan->count; launch++) {
        if (launch->cleared_bytes) TRY(backend_fill(scratch, 0, launch->cleared_bytes, stream));
        TRY(backend_launch(launch->kernel->kernel, launch->blocks, &launch->arguments, launch->order,
                           stream));
        launch->kernel->launches++;
        if (launch->kernel == &planner->kernels[planner->file_pieces] &&
            plan->size_check == shoal_size_check_immediate)
            TRY(backend_record(planner->sizes_checked, stream));
    }
    return shoal_status_success;
}

/* A plan holds addresses, so one that turns out to need scratch is made again once it has some. */
static shoal_status run_plan(shoal_handle handle, struct plan *plan)
{
    TRY(fill_plan(handle, plan));
    if (plan->scratch_bytes == 0) return queue_launches(plan, NULL, handle->stream);

    void *scratch;
    TRY(acquire_scratch(handle, plan->scratch_bytes, &scratch));
    plan->scratch = (uintptr_t)scratch;
    shoal_status status = fill_plan(handle, plan);
    if (status == shoal_status_success) status = queue_launches(plan, scratch, handle->stream);
    const shoal_status released = release_scratch(handle);
    return status == shoal_status_success ? released : status;
}

static shoal_status run_variable_plan(shoal_handle handle, struct plan *plan)
{
    bool capturing;
    TRY(backend_is_capturing(handle->stream, &capturing));
    if (capturing) plan->size_check = shoal_size_check_deferred;
    if (plan->size_check == shoal_size_check_deferred) return run_plan(handle, plan);

    struct size_report *report = &plan->planner->reports[shoal_size_check_immediate];
    const shoal_status status = run_plan(handle, plan);
    if (status != shoal_status_success) {
        /* The check may have been queued, and its report must not be blamed on a later call. */
        backend_synchronize(handle->stream);
        report->pending = 0;
        return status;
    }
    TRY(backend_wait(plan->planner->sizes_checked));
    return take_report(report);
}

shoal_status run_call(shoal_handle handle, const struct call *call)
{
    struct plan plan = empty_plan(handle, call);
    const shoal_status status =
        call->layout == VBATCHED ? run_variable_plan(handle, &plan) : run_plan(handle, &plan);
    free(plan.launches);
    return status;
}

void explain_call(shoal_handle handle, const struct call *call, FILE *out)
{
    struct plan plan = empty_plan(handle, call);
    if (fill_plan(handle, &plan) == shoal_status_success)
        print_plan(&plan, out);
    else
        fprintf(out, "%s has no plan: %s\n", function_name(call).text, shoal_last_error());
    free(plan.launches);
}
