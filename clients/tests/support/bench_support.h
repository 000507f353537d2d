/* For the suites that use shoal-bench or its parts. All that these return lasts until the test ends. */
#pragma once

#include "harness/harness.h"
#include "harness/process.h"
#include "read/log.h"
#include "run/operands.h"

/* Routines times layouts times types, without the _64 forms: the least that a walk over all of them must
 * meet. */
enum { RELEASED_FUNCTIONS = 172 };

struct workload *new_workload(void);
/* The first case of these flags. */
const struct bench_case *case_of(const char *flags);
struct device_context *new_device_context(void);
struct operands *new_operands(struct device_context *context, const char *flags,
                              enum initialization initialization);

struct bench_run {
    int status;
    const char *out, *err;
};

/* Runs a shell command in the test's folder, with shoal-bench on the path. */
struct bench_run run_command(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* -f, and the types where the name has none. */
const char *function_flags(const struct call *call);
