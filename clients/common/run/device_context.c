#include "run/device_context.h"

#include <malloc.h>

#include "api/internals.h"
#include "base/error.h"
#include "run/element.h"

/* The matrix that evicts the caches has 2 MB for each processor, over twice any card's last-level cache. */
enum { FILLER_ROWS = 1 << 14, FILLER_COLUMNS_PER_PROCESSOR = 32 };

static shoal_status create_resources(struct device_context *context, int device)
{
    TRY(backend_set_device(device));
    TRY(backend_describe(device, &context->device));

    TRY(shoal_create_handle(&context->handle));
    TRY(shoal_create_handle(&context->helper));
    TRY(backend_create_stream(&context->stream, false));
    TRY(shoal_set_stream(context->handle, context->stream));
    TRY(shoal_set_stream(context->helper, context->stream));
    TRY(backend_create_event(&context->begin, true));
    return backend_create_event(&context->end, true);
}

shoal_status open_device_context(struct device_context *context, int device)
{
    /* Keep freed host memory for the next case: faulting it in again would cost more than filling it. */
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);

    *context = (struct device_context){0};
    const shoal_status status = create_resources(context, device);
    if (status != shoal_status_success) close_device_context(context);
    return status;
}

void close_device_context(struct device_context *context)
{
    if (context->handle) shoal_destroy_handle(context->handle);
    if (context->helper) shoal_destroy_handle(context->helper);
    if (context->workspace) backend_free(context->workspace);
    if (context->cache_filler) backend_free(context->cache_filler);
    if (context->begin) backend_destroy_event(context->begin);
    if (context->end) backend_destroy_event(context->end);
    if (context->stream) backend_destroy_stream(context->stream);
    *context = (struct device_context){0};
}

shoal_status configure_handle(shoal_handle handle, const struct bench_case *bench_case)
{
    TRY(shoal_set_pointer_mode(handle, pointer_mode(bench_case)));
    const shoal_size_check check =
        bench_case->has_plan ? shoal_size_check_deferred : shoal_size_check_immediate;
    if (queue_of(handle)->size_check != check) TRY(shoal_set_size_check(handle, check));
    TRY(shoal_set_atomics_mode(handle, atomics_mode(bench_case)));
    TRY(shoal_set_batch_alpha_stride(handle, bench_case->alpha_stride));
    return shoal_set_batch_beta_stride(handle, bench_case->beta_stride);
}

shoal_status lend_workspace(struct device_context *context, size_t bytes)
{
    if (context->workspace) {
        TRY(shoal_set_workspace(context->handle, NULL, 0));
        TRY(backend_free(context->workspace));
        context->workspace = NULL;
    }
    if (bytes == 0) return shoal_status_success;
    TRY(backend_malloc(&context->workspace, bytes));
    return shoal_set_workspace(context->handle, context->workspace, bytes);
}

shoal_status add_product_on_device(const struct device_context *context, enum type type,
                                   shoal_operation operation, int64_t m, int64_t n, void *a, int64_t lda,
                                   void *x, void *y)
{
    double complex one;
    store(sum_type(type), &one, 1);
    const int64_t outputs = operation == shoal_operation_none ? m : n, terms = m + n - outputs;
    const struct operand sums = {.data = y, .ld.value = outputs};
    const struct call product = {
        .routine = is_narrow(type) ? GEMM_EX_WIDE_OUTPUT : GEMM,
        .type = type,
        .trans_a = operation,
        .trans_b = shoal_operation_none,
        .m.value = outputs,
        .n.value = 1,
        .k.value = terms,
        .alpha = &one,
        .beta = &one,
        .operands = {{.data = a, .ld.value = lda}, {.data = x, .ld.value = terms}, sums, sums},
        .batch_count = 1,
    };
    return run_call(queue_of(context->helper), &product);
}

/* Reads the matrix with a gemv. Writing it would leave dirty cache lines, which the timed call would pay to
 * flush. */
shoal_status evict_caches(struct device_context *context)
{
    const int64_t m = FILLER_ROWS, n = (int64_t)FILLER_COLUMNS_PER_PROCESSOR * context->device.processors;
    if (!context->cache_filler) {
        const size_t bytes = (m * n + m + n) * sizeof(float);
        TRY(backend_malloc((void **)&context->cache_filler, bytes));
        TRY(backend_fill(context->cache_filler, 0, bytes, context->stream));
    }
    float *a = context->cache_filler, *x = a + m * n, *y = x + m;
    return add_product_on_device(context, TYPE_S, shoal_operation_transpose, m, n, a, m, x, y);
}
