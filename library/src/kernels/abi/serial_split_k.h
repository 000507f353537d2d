/* Serial split-K: how a chained launch cuts a long sum into slices, with no scratch for partial results. The
 * slices start together, and add their parts to the output one after another. So that none waits for its
 * turn, each is longer than the last by about the terms that a block sums during one turn. */
#pragma once

#include "kernels/abi/portable.h"

enum { FIRST_SLICE = 8192, SLICE_GROWTH = 1024 };

HOST_DEVICE int64_t start_of_slice(int64_t slice)
{
    return slice * FIRST_SLICE + slice * (slice - 1) * (SLICE_GROWTH / 2);
}

HOST_DEVICE int64_t count_slices(int64_t terms)
{
    int64_t slices = 1;
    while (start_of_slice(slices) < terms)
        slices++;
    return slices;
}
