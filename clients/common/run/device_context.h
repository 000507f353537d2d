/* What every case runs on: one device, one stream, and the means to time it. */
#pragma once

#include "backend/backend.h"
#include "run/case.h"

struct device_context {
    shoal_handle handle; /* for the calls under test */
    shoal_handle helper; /* for the client's own work, so that it leaves that handle alone */
    void *stream, *begin, *end;
    void *workspace;
    float *cache_filler; /* allocated at the first eviction */
    struct device device;
};

/* Selects the device. After a failure there is nothing to close. */
shoal_status open_device_context(struct device_context *context, int device);
void close_device_context(struct device_context *context);

/* Gives the handle the case's modes and scalar strides. */
shoal_status configure_handle(shoal_handle handle, const struct bench_case *bench_case);

/* Lends the handle this much device memory in place of what it had; 0 leaves it to manage its own. */
shoal_status lend_workspace(struct device_context *context, size_t bytes);

/* Queues y += op(A) x on the helper handle. A is m x n, and not empty. */
shoal_status add_product_on_device(const struct device_context *context, enum type type,
                                   shoal_operation operation, int64_t m, int64_t n, void *a, int64_t lda,
                                   void *x, void *y);

/* Queues a read of enough other memory to push the operands out of the device's caches. */
shoal_status evict_caches(struct device_context *context);
