/* The argument of split_k_reduce, which ends a product whose sums were split. */
#pragma once

#include "kernels/abi/job.h"

enum { MAX_SUM_LANES = 64 };

struct split_k_reduction {
    struct job job;       /* the whole product, with a tile id for each element of `out` */
    const void *partials; /* tile i of slice s is element s * tile_count + i, and includes alpha */
    int64_t slices;
    int lanes; /* the threads that share an element: a power of two */
};
