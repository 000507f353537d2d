/* Serial split-K: how a chained launch cuts a long sum into slices, with no scratch for partial results. The
 * slices start together, and add their parts to the output one after another. So that none waits for its
 * turn, each is longer than the last by about the terms that a block sums during one turn.
 *
 * The slices follow from a problem's own sizes, so its bits do not depend on the rest of the batch. */
#pragma once

#include "kernels/abi/portable.h"

struct slicing {
    int64_t first, growth;
};

/* A problem with many tiles gets few slices, since about PIECES_WANTED pieces fill any device. */
HOST_DEVICE struct slicing slicing_of(bool is_gemm, int64_t tiles, int64_t k)
{
    enum { PIECES_WANTED = 256, ALIGNMENT = 64 };
    struct slicing slicing = {is_gemm ? 512 : 8192, is_gemm ? 128 : 1024};
    const int64_t share = tiles >= PIECES_WANTED ? k : k * tiles / PIECES_WANTED;
    if (is_gemm && share > slicing.first) slicing.first = (share + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    return slicing;
}

HOST_DEVICE int64_t start_of_slice(struct slicing slicing, int64_t slice)
{
    return slice * slicing.first + slice * (slice - 1) * (slicing.growth / 2);
}

HOST_DEVICE int64_t count_slices(struct slicing slicing, int64_t k)
{
    int64_t slices = 1;
    while (start_of_slice(slicing, slices) < k)
        slices++;
    return slices;
}
