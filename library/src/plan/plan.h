/* A plan: the launches that carry out one call. A routine adds its jobs in order, and each job becomes the
 * launches that the tuning table asks for. */
#pragma once

#include "kernels/abi/rotations.h"
#include "kernels/abi/split_k.h"
#include "plan/queue.h"

struct launch {
    struct loaded_kernel *kernel;
    enum row_option option;
    const struct row *row; /* that chose the kernel, if one did */
    int blocks;
    enum order order;
    unsigned class_bit;   /* in the census, if the device sorts its job */
    size_t cleared_bytes; /* at the start of the scratch, zeroed just before */
    union {
        struct job job;
        struct split_k_reduction split_k_reduction;
        struct sorting sorting;
        struct rotations rotations;
    } arguments;
};

/* How the tables see a call. Of a variable-size call they know only the operations. */
struct call_summary {
    int jobs;
    unsigned operations; /* a bit for each that a job has */
    size_t scratch_bytes;
    enum operation operation; /* this and the rest are those of the last job */
    int64_t measures[MEASURE_COUNT];
    int64_t pieces, lanes_per_piece; /* of its launch with the most pieces */
};

struct plan {
    struct planner *planner;
    const struct call *call;
    void *stream;
    shoal_pointer_mode pointer_mode;
    bool is_draft;    /* it will not be run, so its pointers may be anything */
    bool is_captured; /* known only for variable sizes */
    shoal_size_check size_check;
    struct study *study;  /* from a batch plan, or null */
    uintptr_t scratch;    /* its address, or 0 in a plan that will not be run */
    size_t scratch_bytes; /* each job has all of it in turn */
    struct launch *launches;
    int count, capacity;
    struct call_summary summary;
};

/* Adds a routine's jobs. `job` arrives with the call's count and scalars, and is the routine's to fill in. */
typedef shoal_status plan_function(struct plan *plan, const struct call *call, struct job *job);

/* `operation` is OP_GEMM for any product: one with a single row or column goes to the gemv kernels. */
shoal_status add_job(struct plan *plan, enum operation operation, const struct job *job);

const struct menu *menu_of(const struct plan *plan, enum operation operation, bool variable);

/* What the tables choose for a job of fixed sizes, or null. */
const struct choice *choice_for(const struct plan *plan, enum operation operation, const struct job *job);

void print_plan(const struct plan *plan, FILE *out);

/* The two halves of add_job, and what they share. */
shoal_status add_fixed_job(struct plan *plan, enum operation operation, const struct job *job);
shoal_status add_variable_job(struct plan *plan, enum operation operation, const struct job *job);
shoal_status add_fixed_launch(struct plan *plan,
                              struct launch *launch); /* with its kernel chosen; not split */
shoal_status add_launch(struct plan *plan, const struct launch *launch);
void *scratch_at(struct plan *plan, size_t offset, size_t bytes);

static inline int64_t ceiling_of(int64_t dividend, int64_t divisor)
{
    return dividend / divisor + (dividend % divisor > 0);
}

static inline int64_t least_of(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t largest_slice(struct extent size, struct cut cut)
{
    return cut.size ? least_of(cut.size, size.value) : size.value;
}

/* A triangular job that may be split is otherwise chained. */
static inline bool chains_tiles(const struct kernel *kernel, enum row_option option)
{
    return kernel->operation == OP_GETRF_TALL ||
           (operations[kernel->operation].is_triangular && option != NO_OPTION);
}

/* Whether a piece is a whole column of tiles. */
static inline bool takes_whole_columns(const struct kernel *kernel, enum row_option option)
{
    return operations[kernel->operation].is_triangular &&
           (!chains_tiles(kernel, option) || kernel->operation == OP_GETRF);
}

static inline bool takes_whole_rows(const struct kernel *kernel, enum row_option option)
{
    return operations[kernel->operation].is_sequential && option != CHAINED;
}
