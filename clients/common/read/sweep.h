/* The sizes that -m, -n, -k and --batch_count run through: 8..512 doubles, and 8..512..8 adds 8. */
#pragma once

#include "read/request.h"

enum { SWEPT_FLAGS = FLAG_BATCH_COUNT - FLAG_M + 1 };

/* Equal ranges move together, and different ones are combined in every way. */
struct sweep {
    struct range {
        int64_t first, last, step; /* a step of 0 doubles */
        int64_t value;
        int leader; /* the first of the ranges that equal this one */
    } ranges[SWEPT_FLAGS];
};

/* Leaves the sweep at its first point. */
shoal_status read_sweep(const struct request *request, struct sweep *sweep);
/* False after the last point. */
bool advance_sweep(struct sweep *sweep);
int64_t swept_value(const struct sweep *sweep, enum flag flag);
