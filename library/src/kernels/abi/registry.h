/* Every kernel in the build. scripts/generate_kernels.py defines the entries from scripts/routines/. */
#pragma once

#include "kernels/abi/job.h"
#include "operation_enum.h"

/* The variants that need an AMD_CARD are shaped for its small shared memory, and empty in other builds. No
 * device has ANOTHER_COMPILER, which marks a variant that this build's compiler could get wrong. A card with
 * MATRIX_F16 has an instruction for int8 too. */
enum feature {
    MATRIX_F32 = 1,
    MATRIX_F64 = 2,
    AMD_CARD = 4,
    ANOTHER_COMPILER = 8,
    MATRIX_F16 = 16,
    MATRIX_BF16 = 32,
    AMPERE_MMA = 64,         /* matrix instructions for 32 lanes */
    SM_90A = 128,            /* TMA, wgmma and setmaxnreg. A kernel that needs it takes a mapped_job */
    COOPERATIVE_LAUNCH = 256 /* all of a grid's blocks run at once, so any may wait for any other */
};
enum { AMPERE_FEATURES = AMPERE_MMA | MATRIX_F16 | MATRIX_BF16 | MATRIX_F64 | COOPERATIVE_LAUNCH };
enum { CDNA_FEATURES = AMD_CARD | MATRIX_F32 | MATRIX_F16 | MATRIX_BF16 };

struct kernel {
    const char *name;    /* "dtrsm_mma_64x64", as a profiler shows it */
    const char *variant; /* "mma_64x64", as a tuning table names it */
    enum operation operation;
    enum type type;
    unsigned needs; /* features */
    int threads, shared_bytes;
    int groups;         /* pieces that a block works on side by side */
    int tile_m, tile_n; /* the part of `out` in one piece */
    int max_m;          /* 0 if any will do */
    bool chains;        /* it can run as a chained launch */
    bool splits;        /* it takes a slice of a sum */
    size_t argument_bytes;
    const void *entry;
    int rounding; /* kernels of one operation with the same nonzero value give the same bits, unless split */
    const struct kernel *twin; /* the same body for a compact_job, or null. It is not in the registry. */
};

HOST_DEVICE bool is_getrf(enum operation operation)
{
    return operation == OP_GETRF || operation == OP_GETRF_TALL;
}

/* Whether `b` holds pivots, which are indices. */
HOST_DEVICE bool has_pivots(enum operation operation)
{
    return is_getrf(operation) || operation == OP_GETRS || operation == OP_LASWP;
}

HOST_DEVICE bool is_lapack(enum operation operation)
{
    return has_pivots(operation) || operation == OP_POTRF || operation == OP_LAUUM;
}

/* 0 if any will do. The lanes of a small LU hold whole rows. */
static inline int max_n_of(const struct kernel *kernel)
{
    return kernel->operation == OP_GETRF && kernel->groups > 1 ? kernel->max_m : 0;
}

/* What the kernels of an operation take for granted, to save an address computation in their inner loops. */
static inline bool suits_operation(const struct job *job, enum operation operation)
{
    if (operation == OP_GEMV_N || operation == OP_GEMV_T)
        return job->a.transposed == (operation == OP_GEMV_T);
    return (operation != OP_GER && operation != OP_SYR && !is_getrf(operation)) || !job->out.transposed;
}

#ifdef __cplusplus
extern "C" {
#endif
extern const struct kernel *const kernels[];
extern const int kernel_count;
#ifdef __cplusplus
}
#endif
