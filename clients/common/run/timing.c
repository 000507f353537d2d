#include "run/timing.h"

#include <math.h>
#include <stdlib.h>

#include "backend/backend.h"
#include "base/error.h"

static shoal_status queue_library_call(const struct operands *operands, void *argument)
{
    (void)argument;
    return invoke(operands->context->handle, &operands->call);
}

const struct work LIBRARY_CALL = {.queue = queue_library_call};

/* How many calls may follow each other before the output has used up half of its exponent range. */
static int64_t calls_between_restores(const struct bench_case *bench_case)
{
    const struct call *call = &bench_case->call;
    const bool triangular = operand_shape(call, 0).structure == TRIANGLE;
    const double factor = cabs(triangular ? bench_case->alpha : bench_case->beta);
    const double bits_per_call = (factor > 0 ? fabs(log2(factor)) : 0) + (triangular ? 1 : 0);
    const double bits = is_single(call->type) ? 64 : 512;
    return (int64_t)fmax(1, fmin(bits / bits_per_call, INT32_MAX));
}

static shoal_status time_span(const struct operands *operands, struct work work, int64_t calls, double *us)
{
    const struct device_context *context = operands->context;
    TRY(backend_record(context->begin, context->stream));
    for (int64_t i = 0; i < calls; i++)
        TRY(work.queue(operands, work.argument));
    TRY(backend_record(context->end, context->stream));
    TRY(backend_wait(context->end));
    return backend_elapsed_us(context->begin, context->end, us);
}

static shoal_status time_series(const struct operands *operands, struct work work, int64_t calls,
                                double *total_us)
{
    const int64_t most = calls_between_restores(&operands->bench_case);
    *total_us = 0;
    for (int64_t left = calls; left > 0; left -= most) {
        double us;
        TRY(restore_outputs(operands));
        TRY(time_span(operands, work, left < most ? left : most, &us));
        *total_us += us;
    }
    return shoal_status_success;
}

static shoal_status time_cold_call(const struct operands *operands, struct work work, double *us)
{
    TRY(restore_outputs(operands));
    TRY(evict_caches(operands->context));
    return time_span(operands, work, 1, us);
}

static int ascending(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static shoal_status time_cold_median(const struct operands *operands, struct work work, int64_t calls,
                                     double *us)
{
    double *times = calloc(calls, sizeof *times);
    if (!times) return out_of_memory();
    shoal_status status = shoal_status_success;
    for (int64_t i = 0; i < calls && status == shoal_status_success; i++)
        status = time_cold_call(operands, work, &times[i]);
    qsort(times, calls, sizeof *times, ascending);
    *us = times[calls / 2];
    free(times);
    return status;
}

shoal_status time_work(const struct operands *operands, struct work work, const struct timing *timing,
                       double *us)
{
    TRY(time_series(operands, work, timing->warm_ups, us));
    if (timing->cold_cache) return time_cold_median(operands, work, timing->iterations, us);
    TRY(time_series(operands, work, timing->iterations, us));
    *us /= (double)timing->iterations;
    return shoal_status_success;
}
