/* The argument of compare_sizes, which checks the promise of a batch plan. */
#pragma once

#include "kernels/abi/size_classes.h"

struct size_comparison {
    const int32_t *current[MAX_RULES];
    const int32_t *remembered; /* the same arrays, one after another */
    int64_t count;
    int arrays;
    uint64_t *report; /* in pinned memory */
    uint64_t on_change;
};
