#include "scratch/scratch.h"

#include "backend/backend.h"
#include "base/error.h"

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

shoal_status acquire_scratch(struct scratch *scratch, void *stream, size_t bytes, void **memory)
{
    struct pool *pool = scratch->pool;
    *memory = NULL;
    if (bytes == 0) return shoal_status_success;

    /* A graph may be launched at any time on any stream, so it shares its scratch with nobody. */
    bool capturing;
    TRY(backend_is_capturing(stream, &capturing));
    if (capturing) return lend_to_graph(pool, bytes, stream, scratch, memory);

    uint64_t stream_id;
    TRY(backend_stream_id(stream, &stream_id));
    TRY(try_workspace(scratch, bytes, stream_id, memory));
    if (*memory) return shoal_status_success;
    struct loan *loan;
    TRY(lend_to_stream(pool, bytes, stream, stream_id, &loan));
    if (loan->bytes > scratch->largest_loan) scratch->largest_loan = loan->bytes;
    scratch->loan = loan;
    *memory = loan->memory;
    return shoal_status_success;
}

shoal_status release_scratch(struct scratch *scratch, void *stream)
{
    struct loan *loan = scratch->loan;
    const bool had_workspace = scratch->has_workspace;
    scratch->loan = NULL;
    scratch->has_workspace = false;
    if (had_workspace) return backend_record(scratch->last_use.event, stream);
    return loan ? end_loan(loan, stream) : shoal_status_success;
}

void destroy_scratch(const struct scratch *scratch)
{
    end_graph_loans(scratch->pool, scratch);
    if (scratch->reserved) backend_free(scratch->reserved);
    if (scratch->last_use.event) backend_destroy_event(scratch->last_use.event);
}
