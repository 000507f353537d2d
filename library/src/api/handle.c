/* A handle's life. */
#include "api/handle.h"

#include <stdarg.h>
#include <stdlib.h>

#include "api/internals.h"
#include "backend/backend.h"
#include "base/environment.h"
#include "base/error.h"
#include "layers/layers.h"
#include "plan/batch_plan.h"

shoal_status check_handle(shoal_handle handle, const char *function)
{
    if (is_handle(handle)) return shoal_status_success;
    return fail(shoal_status_invalid_handle, "%s: handle %s", function,
                handle ? "is not from shoal_create_handle" : "is null");
}

shoal_status enter_device(shoal_handle handle, void **callers_context)
{
    void *own = handle->context->runtime_context;
    *callers_context = backend_get_context();
    return *callers_context == own ? shoal_status_success : backend_set_context(own);
}

void leave_device(shoal_handle handle, void *callers_context)
{
    if (callers_context != handle->context->runtime_context) backend_set_context(callers_context);
}

struct queue *queue_of(shoal_handle handle)
{
    return &handle->queue;
}

shoal_status trace_helper(shoal_handle handle, const char *format, ...)
{
    if (!handle->layers) return shoal_status_success;
    va_list values;
    va_start(values, format);
    log_helper(handle->layers, &handle->queue, format, values);
    va_end(values);
    return shoal_status_success;
}

shoal_status launch_helper(shoal_handle handle, const char *kernel, enum type type, int64_t blocks,
                           const void *arguments)
{
    void *callers_context;
    TRY(enter_device(handle, &callers_context));
    const shoal_status status = launch_utility(&handle->queue, kernel, type, blocks, arguments);
    leave_device(handle, callers_context);
    return status;
}

static shoal_status set_up(shoal_handle handle, const char *prefix)
{
    handle->tag = HANDLE_TAG;
    TRY(join_context(&handle->context, &handle->queue.planner));
    handle->queue.scratch.pool = &handle->context->pool;
    if (environment_number(prefix, "DEFAULT_ATOMICS_MODE"))
        handle->queue.atomics_mode = shoal_atomics_allowed;
    TRY(shoal_set_device_memory_size(handle, environment_number(prefix, "DEVICE_MEMORY_SIZE")));
    return create_layers(prefix, &handle->layers);
}

static void tear_down(shoal_handle handle)
{
    destroy_layers(handle->layers);
    release_batch_plans(&handle->queue);
    free_unused_batch_plans();
    if (handle->context) {
        destroy_scratch(&handle->queue.scratch);
        leave_context(handle->context, handle->queue.planner);
    }
    *(volatile uint64_t *)&handle->tag = 0; /* a plain store before free() would be optimised away */
    free(handle);
}

shoal_status shoal_create_handle_with_env_prefix(shoal_handle *handle, const char *prefix)
{
    if (!handle) return fail(shoal_status_invalid_handle, "shoal_create_handle: handle is null");
    *handle = NULL;
    shoal_handle created = calloc(1, sizeof *created);
    if (!created) return fail(shoal_status_memory_error, "shoal_create_handle: out of host memory");
    const shoal_status status = set_up(created, prefix);
    if (status != shoal_status_success) {
        tear_down(created);
        return fail(status, "shoal_create_handle: %s", shoal_last_error());
    }
    trace_helper(created, "%s", "shoal_create_handle");
    *handle = created;
    return shoal_status_success;
}

shoal_status shoal_create_handle(shoal_handle *handle)
{
    return shoal_create_handle_with_env_prefix(handle, NULL);
}

shoal_status shoal_destroy_handle(shoal_handle handle)
{
    REQUIRE_HANDLE(handle);
    trace_helper(handle, "%s", __func__);
    /* In an exit handler the runtime may be gone already, and the device's memory with it. */
    void *callers_context;
    const bool switched = enter_device(handle, &callers_context) == shoal_status_success &&
                          callers_context != handle->context->runtime_context;
    tear_down(handle);
    return switched ? backend_set_context(callers_context) : shoal_status_success;
}

void shoal_initialize(void)
{
    struct context *context;
    struct planner *planner = NULL;
    if (join_context(&context, &planner) == shoal_status_success) leave_context(context, planner);
}
