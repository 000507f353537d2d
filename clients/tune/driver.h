/* Runs the tuner, one operation and type after another:
 *
 *   sampling   times the candidates on the grid's shapes or a log's, unless the file of timings has them
 *   fit        turns those samples into rows for fixed sizes, and merge joins the types' rows
 *   classes    times the size classes, if a log has variable sizes
 *   new_table  prints the rows, and keeps what is still needed of the old table
 *
 * "The tables in force" are those that a handle reads today: SHOAL_TUNING_FILE, then the built-in ones. */
#pragma once

#include "read/workload.h"
#include "timings.h"

struct driver {
    unsigned operations, types;      /* a bit for each that is to be tuned */
    const struct workload *workload; /* null for the grid */
    struct timings timings;
};

static inline bool is_tunable(int operation)
{
    return operation >= 0 && operations[operation].is_tunable;
}

static inline bool is_chosen(const struct driver *driver, int operation, enum type type)
{
    return driver->operations >> operation & 1 && driver->types >> type & 1;
}

/* invalid_value if there was nothing to time. */
shoal_status run_driver(struct tuner *tuner, struct driver *driver, FILE *out);
