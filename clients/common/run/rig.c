#include "run/rig.h"

#include <malloc.h>

#include "api/error.h"
#include "plan/plan.h"

/* No card has a last-level cache of half this much for each of its processors. */
enum { FILLER_ROWS = 1 << 14, FILLER_COLUMNS_PER_PROCESSOR = 32 };

static shoal_status equip(struct rig *rig, int device)
{
    TRY(backend_set_device(device));
    TRY(backend_describe(device, &rig->device));

    TRY(shoal_create_handle(&rig->handle));
    TRY(shoal_create_handle(&rig->helper));
    TRY(backend_create_stream(&rig->stream, false));
    TRY(shoal_set_stream(rig->handle, rig->stream));
    TRY(shoal_set_stream(rig->helper, rig->stream));
    TRY(backend_create_event(&rig->begin, true));
    return backend_create_event(&rig->end, true);
}

shoal_status open_rig(struct rig *rig, int device)
{
    /* Keep freed host memory for the next case: faulting it in again would cost more than filling it. */
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);

    *rig = (struct rig){0};
    const shoal_status status = equip(rig, device);
    if (status != shoal_status_success) close_rig(rig);
    return status;
}

void close_rig(struct rig *rig)
{
    if (rig->handle) shoal_destroy_handle(rig->handle);
    if (rig->helper) shoal_destroy_handle(rig->helper);
    if (rig->workspace) backend_free(rig->workspace);
    if (rig->cache_filler) backend_free(rig->cache_filler);
    if (rig->begin) backend_destroy_event(rig->begin);
    if (rig->end) backend_destroy_event(rig->end);
    if (rig->stream) backend_destroy_stream(rig->stream);
    *rig = (struct rig){0};
}

shoal_status configure_handle(shoal_handle handle, const struct bench_case *bench_case)
{
    TRY(shoal_set_pointer_mode(handle, pointer_mode(bench_case)));
    TRY(shoal_set_atomics_mode(handle, atomics_mode(bench_case)));
    TRY(shoal_set_batch_alpha_stride(handle, bench_case->alpha_stride));
    return shoal_set_batch_beta_stride(handle, bench_case->beta_stride);
}

shoal_status lend_workspace(struct rig *rig, size_t bytes)
{
    if (rig->workspace) {
        TRY(shoal_set_workspace(rig->handle, NULL, 0));
        TRY(backend_free(rig->workspace));
        rig->workspace = NULL;
    }
    if (bytes == 0) return shoal_status_success;
    TRY(backend_malloc(&rig->workspace, bytes));
    return shoal_set_workspace(rig->handle, rig->workspace, bytes);
}

/* A gemv does the reading. A fill would leave dirty lines, and the timed call would pay to write them. */
shoal_status evict_caches(struct rig *rig)
{
    const int64_t m = FILLER_ROWS, n = (int64_t)FILLER_COLUMNS_PER_PROCESSOR * rig->device.processors;
    if (!rig->cache_filler) {
        const size_t bytes = (m * n + m + n) * sizeof(float);
        TRY(backend_malloc((void **)&rig->cache_filler, bytes));
        TRY(backend_fill(rig->cache_filler, 0, bytes, rig->stream));
    }
    float *a = rig->cache_filler, *x = a + m * n, *y = x + m;
    const float one = 1, zero = 0;
    const struct call gemv = {
        .routine = GEMV,
        .type = TYPE_S,
        .trans_a = shoal_operation_transpose,
        .m.value = m,
        .n.value = n,
        .alpha = &one,
        .beta = &zero,
        .operands = {{.data = a, .ld.value = m}, {.data = x, .ld.value = 1}, {.data = y, .ld.value = 1}},
        .batch_count = 1,
    };
    return run_call(rig->helper, &gemv);
}
