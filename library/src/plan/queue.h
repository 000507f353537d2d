/* Where and how a call runs: all of a handle that the plans and the layers need. */
#pragma once

#include "call/operand.h"
#include "plan/planner.h"
#include "scratch/scratch.h"

struct queue {
    struct planner *planner;
    struct scratch scratch;
    void *stream;
    shoal_pointer_mode pointer_mode;
    shoal_atomics_mode atomics_mode;
    shoal_size_check size_check;
    shoal_stride alpha_stride, beta_stride;
    shoal_batch_plan batch_plan;
    struct held_plan *held_plans; /* for the graphs that it has captured */
};

/* Scalars as a kernel takes them. One that is null, or that the routine lacks, is 0. */
struct scalar scalar_argument(const struct queue *queue, const void *scalar, enum type type,
                              shoal_stride stride);
struct scalar alpha_argument(const struct queue *queue, const struct call *call);
struct scalar beta_argument(const struct queue *queue, const struct call *call);

/* Launches a utility kernel, which strides over its work if it gets fewer than `blocks`. */
shoal_status launch_utility(const struct queue *queue, const char *name, enum type type, int64_t blocks,
                            const void *arguments);

/* False while the stream is being captured. */
bool may_wait(const struct queue *queue);
