/* Trials aimed at one kernel of the registry. */
#pragma once

#include "api/internals.h"
#include "trial/trial.h"

struct forced_kernel {
    shoal_handle handle; /* on which the kernel is forced */
    const struct kernel *kernel;
    enum row_option option;
    bool
        is_first_model; /* else the kernel has been visited before, with other warps or another matrix unit */
    struct random random;
};

struct kernel_sweep {
    bool (*visit)(struct forced_kernel *); /* runs in any thread, so it must not use cmocka's assertions */
    bool (*wanted)(const struct kernel *); /* null for all */
    bool every_model; /* the cpu back end repeats a visit on each device that runs the kernel differently */
    bool one_thread;
};

/* Visits each kernel that the command line names, in each way that it can be launched. The test fails if a
 * visit returns false or never launches the kernel. SHOAL_CPU_DEVICE confines the cpu back end to one device.
 */
void visit_kernels(struct kernel_sweep sweep);

/* False if machine code is being interpreted, and the kernel has none. */
bool may_force(const struct kernel *kernel);

static inline bool is_solver(const struct kernel *kernel)
{
    return kernel->operation == OP_TRSM;
}

/* Of the operation's examples, those that have the kernel's type in that layout. */
int count_examples(const struct kernel *kernel, enum layout layout);

static inline bool takes_variable_sizes(const struct forced_kernel *forced)
{
    const struct kernel *kernel = forced->kernel;
    return (forced->option != SPLIT || kernel->chains) && operations[kernel->operation].has_variable_sizes &&
           takes_option(kernel->operation, true, forced->option) &&
           (!is_narrow(kernel->type) || count_examples(kernel, VBATCHED) > 0);
}

/* A triangle's sums are as long as its order, and are split when they are half as long as others. */
static inline struct problem_size with_sums_to_split(const struct forced_kernel *forced,
                                                     struct problem_size size)
{
    if (forced->option == SPLIT && forced->kernel->operation == OP_TRMM) size.m = size.k / 2;
    return size;
}

/* A bit for each operation that the routine's plans use. */
unsigned operations_of(shoal_handle handle, const struct call *entry_point);

/* Has the call's scratch_trial() split its sums or chain its tiles if it can, whatever the tables say. */
void force_scratch_user(shoal_handle handle, const struct call *call);

/* How many trial numbers it takes to go through every set of options that reaches the kernel. */
int kernel_option_count(const struct kernel *kernel);

/* `out` is m x n and sums have k terms, as in kernels/abi/job.h. Triangles have order m. Scalars and storage
 * are those of batch_trial(). */
struct trial kernel_trial(const struct kernel *kernel, int number, enum layout layout,
                          struct problem_size size, int64_t count);

/* Such a size, in the terms of that trial's routine. */
struct problem_size stored_size(const struct kernel *kernel, struct call call, struct problem_size size);
