/* What the suites of the planner and the tuner share. They find kernels by their properties, because the
 * variants change with the tuning. */
#pragma once

#include "api/internals.h"
#include "bench_support.h"
#include "call/operand.h"
#include "run/verify.h"

/* One that every device runs, for doubles: with a limit on m or without, or one that can be chained. */
enum kernel_kind { LIMITED_KERNEL, UNLIMITED_KERNEL, CHAINING_KERNEL };
const struct kernel *portable_kernel(enum operation operation, enum kernel_kind kind);

/* Both last until the test ends. */
static inline struct operands *operands_of(struct device_context *context, const char *bench_flags)
{
    return new_operands(context, bench_flags, HPL);
}

const char *explanation_of(const struct operands *operands);

/* Handles that are made from now until the test ends read this table. */
void use_table(const char *text);

void assert_right(const struct operands *operands, struct work work);
