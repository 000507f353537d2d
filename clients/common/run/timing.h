/* Times work on the device, between two events on its stream. */
#pragma once

#include "run/operands.h"

/* Something to time or verify: `queue` puts one run of the operands' call on the context's stream. */
struct work {
    shoal_status (*queue)(const struct operands *operands, void *argument);
    void *argument;
};

/* The call, through its public entry point. */
extern const struct work LIBRARY_CALL;

struct timing {
    int64_t warm_ups, iterations; /* at least one iteration */
    bool cold_cache; /* the median of calls that each find the caches cold, not the mean of a series */
};

/* Device time of one run, in microseconds. The output is restored often enough, outside the timed spans, that
 * its values stay far from overflow and underflow. */
shoal_status time_work(const struct operands *operands, struct work work, const struct timing *timing,
                       double *us);
