/* Calls that the planner turns into one job of a given operation, for the tuner and the tests. */
#pragma once

#include "call/operand.h"
#include "tuning/operation.h"

/* Left, lower, non-unit and transposed only if the operation needs that. It has no sizes yet. */
struct call example_call(enum operation operation, enum type type);

/* Sets those that the routine takes. A general band gets k diagonals on one side, and fewer on the other. */
void set_sizes(struct call *call, int64_t m, int64_t n, int64_t k);

/* Gives the call the sizes for which its job, as kernels/abi/job.h states it, has these. */
void set_job_sizes(struct call *call, enum operation operation, int64_t m, int64_t n, int64_t k);
