/* The argument of a kernel that needs SM_90A: a job, and if its operands allow, the tensor maps by which the
 * copy engine (TMA) fetches their tiles. */
#pragma once

#include "kernels/abi/compact_job.h"

/* Only NVIDIA's driver and hardware know its contents, and insist on its alignment. */
struct tensor_map {
#ifdef __CUDACC__
    alignas(64)
#endif
        uint64_t opaque[16];
};

struct mapped_job {
    struct tensor_map a, b;
    bool is_compact, has_maps; /* the second only with the first */
    struct compact_job compact;
    struct job job;
};

/* Of `a` and `b`: whether the terms of a sum are contiguous. */
HOST_DEVICE bool is_k_major(const struct view *view, bool is_a)
{
    return view->transposed == is_a;
}
