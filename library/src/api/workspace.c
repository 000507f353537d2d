/* The caller's say in scratch memory: size queries and workspaces. */
#include "api/handle.h"
#include "backend/backend.h"

shoal_status shoal_start_device_memory_size_query(shoal_handle handle)
{
    REQUIRE_HANDLE(handle);
    if (handle->querying)
        return fail(shoal_status_size_query_mismatch, "%s: a query is already open", __func__);
    handle->querying = true;
    handle->largest_query = 0;
    return shoal_status_success;
}

shoal_status shoal_stop_device_memory_size_query(shoal_handle handle, size_t *size)
{
    REQUIRE_HANDLE(handle);
    if (!handle->querying) return fail(shoal_status_size_query_mismatch, "%s: no query is open", __func__);
    REQUIRE(size);
    *size = handle->largest_query;
    handle->querying = false;
    return shoal_status_success;
}

bool shoal_is_device_memory_size_query(shoal_handle handle)
{
    return is_handle(handle) && handle->querying;
}

shoal_status shoal_set_workspace(shoal_handle handle, void *address, size_t size)
{
    REQUIRE_HANDLE(handle);
    handle->queue.scratch.workspace = size ? address : NULL;
    handle->queue.scratch.workspace_bytes = address ? size : 0;
    return shoal_status_success;
}

static shoal_status reserve(struct scratch *scratch, size_t size)
{
    void *memory = NULL, *previous = scratch->reserved;
    if (size) TRY(backend_malloc(&memory, size));
    scratch->workspace = scratch->reserved = memory;
    scratch->workspace_bytes = size;
    return previous ? backend_free(previous) : shoal_status_success;
}

shoal_status shoal_set_device_memory_size(shoal_handle handle, size_t size)
{
    REQUIRE_HANDLE(handle);
    void *callers_context;
    TRY(enter_device(handle, &callers_context));
    const shoal_status status = reserve(&handle->queue.scratch, size);
    leave_device(handle, callers_context);
    return status;
}

shoal_status shoal_get_device_memory_size(shoal_handle handle, size_t *size)
{
    REQUIRE_HANDLE(handle);
    REQUIRE(size);
    const struct scratch *scratch = &handle->queue.scratch;
    *size = scratch->workspace ? scratch->workspace_bytes : scratch->largest_loan;
    return shoal_status_success;
}

bool shoal_is_managing_device_memory(shoal_handle handle)
{
    return is_handle(handle) && !handle->queue.scratch.workspace;
}

bool shoal_is_user_managing_device_memory(shoal_handle handle)
{
    return is_handle(handle) && handle->queue.scratch.reserved &&
           handle->queue.scratch.workspace == handle->queue.scratch.reserved;
}
