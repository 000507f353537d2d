/* A plan: the launches that carry out one call. A routine adds its jobs in order, and each job becomes the
 * launches that the tuning table asks for. */
#pragma once

#include "kernels/slices.h"
#include "plan/planner.h"

struct launch {
    struct loaded_kernel *kernel;
    const struct row *row; /* that chose the kernel; null for a utility */
    int blocks;
    enum order order;
    size_t cleared_bytes; /* at the start of the scratch, zeroed just before */
    union {
        struct job job;
        struct slice_sum slice_sum;
        struct filing filing;
    } arguments;
};

struct plan {
    struct planner *planner;
    const struct call *call;
    shoal_size_check size_check;
    uintptr_t scratch;    /* its address, or 0 in a plan that will not be run */
    size_t scratch_bytes; /* each job has all of it in turn */
    struct launch *launches;
    int count, capacity;
    struct call_summary summary;
};

/* `operation` is OP_GEMM for any product: one with a single row or column goes to the gemv kernels. */
shoal_status add_job(struct plan *plan, enum operation operation, const struct job *job);

const struct menu *menu_of(const struct plan *plan, enum operation operation);

/* What the tables choose for a job of fixed sizes, or null. */
const struct choice *choice_for(const struct plan *plan, enum operation operation, const struct job *job);

void print_plan(const struct plan *plan, FILE *out);

/* The two halves of add_job, and what they share. */
shoal_status add_fixed_job(struct plan *plan, enum operation operation, const struct job *job);
shoal_status add_variable_job(struct plan *plan, enum operation operation, const struct job *job);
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

/* Whether a piece is a whole column of tiles. */
static inline bool walks_rows(const struct row *row)
{
    const enum operation operation = row->operation;
    return (operation == OP_TRSM || operation == OP_TRMM || operation == OP_TRTRI ||
            operation == OP_TRSM_INV) &&
           row->option != CHAINED;
}
