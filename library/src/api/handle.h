/* What is behind a shoal_handle. */
#pragma once

#include "api/context.h"
#include "api/error.h"
#include "api/scratch.h"

struct shoal_context {
    uint64_t tag; /* first, so that telling another library's handle from ours reads little of it */
    struct context *context;
    void *stream;
    shoal_pointer_mode pointer_mode;
    shoal_atomics_mode atomics_mode;
    shoal_size_check size_check;
    shoal_stride alpha_stride, beta_stride;
    bool querying;        /* a size query is open */
    size_t largest_query; /* in bytes */
    struct scratch scratch;
    struct planner *planner; /* plan/plan.h */
    struct layers *layers;   /* layers/layers.h; null when all are off */
};

#define HANDLE_TAG UINT64_C(0x31424c414f485353)

static inline bool is_handle(shoal_handle handle)
{
    return handle && handle->tag == HANDLE_TAG;
}

/* invalid_handle, with a message that names the function, unless is_handle(). */
shoal_status check_handle(shoal_handle handle, const char *function);
#define REQUIRE_HANDLE(handle) TRY(check_handle(handle, __func__))

/* Makes the handle's device and context current, until leave_device() restores the caller's. */
shoal_status enter_device(shoal_handle handle, void **callers_context);
void leave_device(shoal_handle handle, void *callers_context);
