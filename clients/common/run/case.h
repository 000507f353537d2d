/* A case is a call without its data: all that is needed to make the call again. */
#pragma once

#include <complex.h>

#include "layers/format.h"
#include "out_of_memory.h"
#include "reference/reference.h"
#include "run/size_table.h"

enum distribution { UNIFORM, SKEWED };

/* In a variable-size case, each problem's sizes come from `sizes`, and `call` gives the columns that it
 * lacks. Without a table they are drawn, up to the m, n and k of `call`. There, a leading dimension of 0
 * means tight in each problem, and with a table a k of 0 means each problem's n. */
struct bench_case {
    struct call call; /* its pointers are null */
    double complex alpha, beta;
    int64_t alpha_stride, beta_stride; /* for device scalars */
    bool device_scalars, in_place, atomics_allowed;
    bool has_plan;          /* a batch plan, with the deferred check of sizes */
    bool scalar_is_unknown; /* a log gave it as nan, and 1 stands in its place */
    bool named_ex;          /* the user knows this trsm_inv as rocBLAS's trsm_ex */
    enum distribution distribution;
    const struct size_table *sizes;
};

/* One problem of the batch, as a plain call. */
struct call problem_call(const struct bench_case *bench_case, int64_t index);
/* Likewise, with the largest of each size. */
struct call largest_problem(const struct bench_case *bench_case);

/* That problem with its scalars, for its reference. */
struct instance problem_instance(const struct bench_case *bench_case, int64_t index);

/* For what holds of the routine at any size. */
static inline struct reference routine_reference(const struct call *call)
{
    return reference_of(&(struct instance){.call = {.routine = call->routine, .type = call->type}});
}

/* The scalar of one problem. With a stride, neighbours get different ones, so that the check notices a kernel
 * that reads the wrong one. */
double complex problem_scalar(double complex value, int64_t stride, int64_t index);

/* The call with pointers that will do for checking and planning it, but not for running it. */
struct call stand_in_call(const struct bench_case *bench_case, double complex storage[MAX_ARGUMENTS]);

shoal_pointer_mode pointer_mode(const struct bench_case *bench_case);
shoal_atomics_mode atomics_mode(const struct bench_case *bench_case);

/* Fails with the library's reason if it would refuse the call. */
shoal_status check_case(const struct bench_case *bench_case);

/* The columns of an operand's storage: the last inverted block takes up as many as the others. */
int64_t stored_columns(const struct shape *shape);
int64_t tight_ld(const struct call *call, int operand);

/* The shoal-bench command that runs the case. */
void format_case(struct line *line, const struct bench_case *bench_case);
