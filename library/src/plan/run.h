/* From a checked call that is not empty, and its routine's plan function, to launches on a stream. */
#pragma once

#include "plan/plan.h"

shoal_status run_plan(struct queue *queue, const struct call *call, plan_function *fill);

/* The plan that run_plan would carry out, with no addresses of scratch. Whatever the status, free_plan
 * follows. It reads no operand and no size array. */
shoal_status draft_plan(const struct queue *queue, const struct call *call, plan_function *fill,
                        struct plan *plan);
void free_plan(struct plan *plan);

/* Of a call that is empty, and has passed its checks. */
shoal_status clear_results(const struct queue *queue, const struct call *call);
