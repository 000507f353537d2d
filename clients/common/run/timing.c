#include "run/timing.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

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
    if (describe(call)->rules == LAPACK && is_output(call, 0))
        return 1; /* the next would get other matrices */
    const bool is_reused = operand_shape(call, 0).structure == TRIANGLE || is_output(call, 0);
    const double factor = cabs(is_reused ? bench_case->alpha : bench_case->beta);
    const double bits_per_call = (factor > 0 ? fabs(log2(factor)) : 0) + (is_reused ? 1 : 0);
    const double bits = is_single(call->type) ? 64 : 512;
    return (int64_t)fmax(1, fmin(bits / bits_per_call, INT32_MAX));
}

static shoal_status queue_calls(const struct operands *operands, struct work work, int64_t calls)
{
    for (int64_t i = 0; i < calls; i++)
        TRY(work.queue(operands, work.argument));
    return shoal_status_success;
}

static shoal_status time_span(const struct operands *operands, struct work work, int64_t calls, double *us)
{
    const struct device_context *context = operands->context;
    TRY(backend_record(context->begin, context->stream));
    TRY(queue_calls(operands, work, calls));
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

static int ascending(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static double median_of(double *times, int64_t count)
{
    qsort(times, count, sizeof *times, ascending);
    return times[count / 2];
}

/* Each eviction also keeps the device busy while the host queues the calls. */
static shoal_status time_after_evictions(const struct operands *operands, struct work work, int evictions,
                                         int64_t calls, double *us)
{
    TRY(restore_outputs(operands));
    for (int i = 0; i < evictions; i++)
        TRY(evict_caches(operands->context));
    return time_span(operands, work, calls, us);
}

static shoal_status time_median(const struct operands *operands, struct work work, int evictions,
                                int64_t calls, int64_t runs, double *us)
{
    double *times = calloc(runs, sizeof *times);
    if (!times) return out_of_memory();
    shoal_status status = shoal_status_success;
    for (int64_t i = 0; i < runs && status == shoal_status_success; i++)
        status = time_after_evictions(operands, work, evictions, calls, &times[i]);
    *us = median_of(times, runs);
    free(times);
    return status;
}

enum { RUNS_OF_A_CHAIN = 3 };

static shoal_status time_host(const struct operands *operands, struct work work, int64_t calls, double *us)
{
    double times[RUNS_OF_A_CHAIN];
    for (int i = 0; i < RUNS_OF_A_CHAIN; i++) {
        TRY(restore_outputs(operands));
        const double start = omp_get_wtime();
        TRY(queue_calls(operands, work, calls));
        times[i] = (omp_get_wtime() - start) * 1e6;
        TRY(backend_synchronize(operands->context->stream));
    }
    *us = median_of(times, RUNS_OF_A_CHAIN);
    return shoal_status_success;
}

static shoal_status time_chain(const struct operands *operands, struct work work, int64_t calls, double *us)
{
    enum { LEAST_EVICTION_US = 60, MOST_EVICTIONS = 100 };
    TRY(time_host(operands, work, calls, us));
    const int evictions = (int)fmin(1 + *us / LEAST_EVICTION_US, MOST_EVICTIONS);
    return time_median(operands, work, strcmp(backend_name(), "cpu") == 0 ? 0 : evictions, calls,
                       RUNS_OF_A_CHAIN, us);
}

static shoal_status launch_graph(const struct operands *operands, void *graph)
{
    return backend_launch_graph(graph, operands->context->stream);
}

static shoal_status time_graph(const struct operands *operands, struct work work, int64_t calls, double *us)
{
    void *graph = NULL;
    TRY(backend_begin_capture(operands->context->stream));
    shoal_status status = queue_calls(operands, work, calls);
    const shoal_status ended = backend_end_capture(operands->context->stream, &graph);
    if (status == shoal_status_success) status = ended;
    if (status == shoal_status_success)
        status = time_chain(operands, (struct work){launch_graph, graph}, 1, us);
    backend_destroy_graph(graph);
    return status;
}

shoal_status time_work(const struct operands *operands, struct work work, const struct timing *timing,
                       double *us)
{
    TRY(time_series(operands, work, timing->warm_ups, us));
    if (timing->mode == ALONE) return time_median(operands, work, 1, 1, timing->iterations, us);
    int64_t calls = calls_between_restores(&operands->bench_case);
    if (timing->mode == SERIES || timing->iterations < calls) calls = timing->iterations;
    static shoal_status (*const ways[])(const struct operands *, struct work, int64_t, double *) = {
        [SERIES] = time_series, [CHAIN] = time_chain, [GRAPH] = time_graph, [HOST_TIME] = time_host};
    TRY(ways[timing->mode](operands, work, calls, us));
    *us /= (double)calls;
    return shoal_status_success;
}
