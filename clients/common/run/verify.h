/* Checks a result on the host, against the routine's definition. It shares nothing with the kernels. */
#pragma once

#include "run/freivalds.h"
#include "run/timing.h"

struct verdict {
    struct residual worst; /* over the problems */
    int64_t first_wrong;   /* a problem, or -1 if all are right */
    double host_us;
};

/* False where a scalar is not finite, or has a stand-in, or an output has an increment of 0: no verdict would
 * be about the call that was asked for. */
bool can_verify(const struct bench_case *bench_case);

/* Restores the output, runs the work once and checks every problem. A wrong result is a verdict, not a failed
 * status. */
shoal_status verify_work(const struct operands *operands, struct work work, struct verdict *verdict);
