/* Checks a result on the host, against the routine's definition. It shares nothing with the kernels. */
#pragma once

#include "run/probe.h"
#include "run/timing.h"

struct verdict {
    struct residual worst; /* over the problems */
    int64_t first_wrong;   /* a problem, or -1 if all are right */
    double host_us;
};

/* Restores the output, runs the work once and checks every problem. A wrong result is a verdict, not a failed
 * status. */
shoal_status verify_work(const struct operands *operands, struct work work, struct verdict *verdict);
