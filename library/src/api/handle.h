/* What is behind a shoal_handle. */
#pragma once

#include "api/context.h"
#include "base/error.h"
#include "plan/queue.h"

struct shoal_context {
    uint64_t tag; /* first, so that telling another library's handle from ours reads little of it */
    struct context *context;
    struct queue queue;
    shoal_math_mode math_mode;
    shoal_performance_metric performance_metric;
    void *start_event, *stop_event;
    bool querying;         /* a size query is open */
    size_t largest_query;  /* in bytes */
    struct layers *layers; /* layers/layers.h; null when all are off */
};

#define HANDLE_TAG UINT64_C(0x31424c414f485353)

static inline bool is_handle(shoal_handle handle)
{
    return handle && handle->tag == HANDLE_TAG;
}

/* invalid_handle, with a message that names the function, unless is_handle(). */
shoal_status check_handle(shoal_handle handle, const char *function);
#define REQUIRE_HANDLE(handle) TRY(check_handle(handle, __func__))

/* Traces a function that is not a routine, if the handle traces. It returns success. */
shoal_status trace_helper(shoal_handle handle, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Launches a utility kernel for a function that is not a routine. */
shoal_status launch_helper(shoal_handle handle, const char *kernel, enum type type, int64_t blocks,
                           const void *arguments);

/* Those that are destroyed, and that nothing holds any more. It may wait for their devices. */
void free_unused_batch_plans(void);

/* Makes the handle's device and context current, until leave_device() restores the caller's. */
shoal_status enter_device(shoal_handle handle, void **callers_context);
void leave_device(shoal_handle handle, void *callers_context);
