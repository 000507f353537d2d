/* Every kernel in the build. scripts/generate_kernels.py defines the entries from scripts/variants.py. */
#pragma once

#include "kernels/job.h"

/* What a kernel computes: see job.h. gemv has two forms, for an `a` whose columns or rows are contiguous.
 * A utility has an argument struct of its own and is launched by name, not through a tuning table. */
enum operation { OP_GEMM, OP_GEMV_N, OP_GEMV_T, OP_GER, OP_TRSM, OP_TRMM, OP_TRTRI, OP_TRSM_INV, OP_UTILITY };

/* The variants that need an AMD_CARD are shaped for its small shared memory, and empty in other builds. No
 * device has ANOTHER_COMPILER, which marks a variant that this build's compiler could get wrong. */
enum feature { MATRIX_F32 = 1, MATRIX_F64 = 2, AMD_CARD = 4, ANOTHER_COMPILER = 8 };

struct kernel {
    const char *name;    /* "dtrsm_mma_64x64", as a profiler shows it */
    const char *variant; /* "mma_64x64", as a tuning table names it */
    enum operation operation;
    enum type type;
    unsigned needs; /* features */
    int threads, shared_bytes;
    int groups;         /* items that a block works on side by side */
    int tile_m, tile_n; /* the part of `out` in one piece */
    int max_m;          /* 0 if any will do */
    bool chains;        /* it can run as a chained launch */
    size_t argument_bytes;
    const void *entry;
};

#ifdef __cplusplus
extern "C" {
#endif
extern const struct kernel *const kernels[];
extern const int kernel_count;
#ifdef __cplusplus
}
#endif
