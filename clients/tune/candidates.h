/* What a table row could name for an operation and type: each kernel that the device can run, once with each
 * option that it takes. A set of candidates is a mask, with a bit for each place in that list. */
#pragma once

#include "api/internals.h"
#include "run/case.h"
#include "run/device_context.h"

enum { MAX_CANDIDATES = 64 };

struct candidate {
    const struct kernel *kernel;
    enum row_option option;
};

/* The candidates for one operation and type. */
struct candidates {
    enum operation operation;
    enum type type;
    int count;
    struct candidate each[MAX_CANDIDATES];
    /* If set, a candidate is forced only within this class's limits, so that each makes as many launches as
     * the tables do. */
    const struct row *size_class;
    const struct menu *in_force; /* the tables' rows for fixed sizes; null with the times of another device */
};

/* Microseconds, or INFINITY for a candidate that did not take part or gave a wrong result. */
struct times {
    double tables; /* of what the tables in force choose */
    double us[MAX_CANDIDATES];
};

struct tuner {
    struct device_context context;
    double shape_bytes;   /* the operands of a batch that fills the device */
    const char *variants; /* a shell pattern */
    bool exhaustive;      /* time even the candidates that are far from the best */
    int wrong_results;
};

void gather_candidates(const struct tuner *tuner, enum operation operation, enum type type,
                       struct candidates *candidates);

/* What the tables in force run for a shape. The kernel is null if that is not known. */
struct candidate choice_in_force(const struct candidates *candidates, const int64_t measures[MEASURE_COUNT]);

/* The candidates that take any problem of up to that many rows, with fixed or variable sizes. */
uint64_t able_candidates(const struct candidates *candidates, int64_t rows, int64_t columns, bool variable);

int fastest(const struct candidates *candidates, const struct times *times);
