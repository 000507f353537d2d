/* The argument of add_slices, which ends a product whose sums were split. */
#pragma once

#include "kernels/job.h"

enum { MAX_SUM_LANES = 64 };

struct slice_sum {
    struct job job;       /* the whole product, with an item for each element of `out` */
    const void *partials; /* item i of slice s is element s * items + i, and includes alpha */
    int64_t slices;
    int lanes; /* the threads that share an item: a power of two */
};
