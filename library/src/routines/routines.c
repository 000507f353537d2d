#include "routines/routines.h"

struct call_summary summarize_call(const struct queue *queue, const struct call *call)
{
    struct plan plan;
    draft_plan(queue, call, plans[call->routine], &plan);
    free_plan(&plan);
    plan.summary.scratch_bytes = plan.scratch_bytes;
    return plan.summary;
}

void explain_call(const struct queue *queue, const struct call *call, FILE *out)
{
    struct plan plan;
    if (draft_plan(queue, call, plans[call->routine], &plan) == shoal_status_success)
        print_plan(&plan, out);
    else
        fprintf(out, "%s has no plan: %s\n", function_name(call).text, shoal_last_error());
    free_plan(&plan);
}
