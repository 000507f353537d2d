/* Times, on one case, every kernel that could serve it. */
#pragma once

#include "plan/plan.h"
#include "run/case.h"
#include "run/rig.h"

enum { MAX_CANDIDATES = 64 };

struct candidate {
    const struct kernel *kernel;
    enum row_option option;
};

/* The candidates for one operation and type. */
struct field {
    enum operation operation;
    enum type type;
    int count;
    struct candidate candidates[MAX_CANDIDATES];
    /* If set, each is forced within its limits, so that all make as many launches. */
    const struct row *size_class;
    const struct menu *in_force; /* the tables' rows for fixed sizes; null with the times of another device */
};

/* Microseconds, or INFINITY for a candidate that did not take part or gave a wrong result. */
struct times {
    double tables; /* of what the tables in force choose */
    double us[MAX_CANDIDATES];
};

struct tuner {
    struct rig rig;
    double shape_bytes;   /* of operands that keep the device busy for long enough to time it */
    const char *variants; /* a shell pattern */
    bool exhaustive;      /* even a candidate that has no hope runs */
    int wrong_results;
};

void gather_field(const struct tuner *tuner, enum operation operation, enum type type, struct field *field);

/* What the tables in force run for a shape. The kernel is null if that is not known. */
struct candidate choice_in_force(const struct field *field, const int64_t measures[MEASURE_COUNT]);

/* `entered` has a bit for each candidate that is to take part. A wrong result is reported and counted. */
shoal_status hold_contest(struct tuner *tuner, const struct bench_case *bench_case, const struct field *field,
                          uint64_t entered, struct times *times);

/* The candidates that take any problem of up to that many rows, with fixed or variable sizes. */
uint64_t able_candidates(const struct field *field, int64_t rows, bool variable);

int fastest(const struct field *field, const struct times *times);
