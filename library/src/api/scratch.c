#include "api/scratch.h"

#include "api/handle.h"
#include "backend/backend.h"

/* Leaves `memory` null if the workspace is too small, or still in use on another stream. */
static shoal_status try_workspace(struct scratch *scratch, size_t bytes, uint64_t stream_id, void **memory)
{
    struct last_use *last = &scratch->last_use;
    const size_t padding = -(uintptr_t)scratch->workspace % SCRATCH_ALIGNMENT;
    if (padding + bytes > scratch->workspace_bytes) return shoal_status_success;
    if (!last->event)
        TRY(backend_create_event(&last->event, false));
    else if (last->stream != stream_id && !backend_has_passed(last->event))
        return shoal_status_success;
    last->stream = stream_id;
    scratch->has_workspace = true;
    *memory = scratch->workspace + padding;
    return shoal_status_success;
}

shoal_status acquire_scratch(shoal_handle handle, size_t bytes, void **memory)
{
    struct scratch *scratch = &handle->scratch;
    struct pool *pool = &handle->context->pool;
    *memory = NULL;
    if (bytes == 0) return shoal_status_success;

    /* A graph may be launched at any time on any stream, so it shares its scratch with nobody. */
    bool capturing;
    TRY(backend_is_capturing(handle->stream, &capturing));
    if (capturing) return lend_to_graph(pool, bytes, handle->stream, handle, memory);

    uint64_t stream_id;
    TRY(backend_stream_id(handle->stream, &stream_id));
    TRY(try_workspace(scratch, bytes, stream_id, memory));
    if (*memory) return shoal_status_success;
    struct loan *loan;
    TRY(lend_to_stream(pool, bytes, handle->stream, stream_id, &loan));
    if (loan->bytes > scratch->largest_loan) scratch->largest_loan = loan->bytes;
    scratch->loan = loan;
    *memory = loan->memory;
    return shoal_status_success;
}

shoal_status release_scratch(shoal_handle handle)
{
    struct scratch *scratch = &handle->scratch;
    struct loan *loan = scratch->loan;
    const bool had_workspace = scratch->has_workspace;
    scratch->loan = NULL;
    scratch->has_workspace = false;
    if (had_workspace) return backend_record(scratch->last_use.event, handle->stream);
    return loan ? end_loan(loan, handle->stream) : shoal_status_success;
}

void destroy_scratch(shoal_handle handle)
{
    const struct scratch *scratch = &handle->scratch;
    end_graph_loans(&handle->context->pool, handle);
    if (scratch->reserved) backend_free(scratch->reserved);
    if (scratch->last_use.event) backend_destroy_event(scratch->last_use.event);
}
