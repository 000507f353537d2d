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

enum timing_mode {
    SERIES,   /* the mean of calls in a row, at the pace of the host or the device, whichever is slower */
    ALONE,    /* the median of calls that each find the caches cold */
    CHAIN,    /* calls in a row that the host has queued in advance */
    GRAPH,    /* calls in a row as one graph */
    HOST_TIME /* that it takes to queue them */
};

struct timing {
    int64_t warm_ups, iterations; /* at least one iteration */
    enum timing_mode mode;
};

/* The time of one run, in microseconds. The output is restored often enough, outside the timed spans, that
 * its values stay far from overflow and underflow. */
shoal_status time_work(const struct operands *operands, struct work work, const struct timing *timing,
                       double *us);
