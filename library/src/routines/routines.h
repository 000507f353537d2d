/* A call through its routine's plan function. The files beside this one hold those functions, each of which
 * states a routine as jobs in the canonical forms of kernels/abi/job.h. */
#pragma once

#include "plan/run.h"

/* Generated from the descriptions, so the build fails where a routine has no plan_NAME. */
extern plan_function *const plans[ROUTINE_COUNT];

/* These take a call that has passed its checks and is not empty. */
static inline shoal_status run_call(struct queue *queue, const struct call *call)
{
    return run_plan(queue, call, plans[call->routine]);
}

/* Neither of these reads an operand or a size array. */
struct call_summary summarize_call(const struct queue *queue, const struct call *call);

/* Prints what run_call would queue: kernels, tiles, grids and the table rows that chose them. */
void explain_call(const struct queue *queue, const struct call *call, FILE *out);
