#include "api/scratch.h"

#include <stdlib.h>

#include "api/handle.h"
#include "backend/backend.h"

enum { SMALLEST_BUFFER = 256 << 10 };

struct allocation {
    struct allocation *next;
    void *memory;
};

/* The memory lasts as long as the handle, because freeing it would wait for the device. */
static shoal_status allocate(struct scratch *scratch, size_t bytes, void **memory)
{
    TRY(backend_malloc(memory, bytes));
    struct allocation *allocation = malloc(sizeof *allocation);
    if (!allocation) {
        backend_free(*memory);
        return fail(shoal_status_memory_error, "out of host memory");
    }
    *allocation = (struct allocation){scratch->allocations, *memory};
    scratch->allocations = allocation;
    return shoal_status_success;
}

/* Doubling keeps the outgrown buffers together smaller than the present one. */
static shoal_status grow_buffer(struct scratch *scratch, size_t bytes)
{
    const size_t doubled = scratch->buffer.bytes ? 2 * scratch->buffer.bytes : SMALLEST_BUFFER;
    if (bytes < doubled) bytes = doubled;
    void *memory;
    TRY(allocate(scratch, bytes, &memory));
    scratch->buffer = (struct region){memory, bytes};
    return shoal_status_success;
}

static shoal_status find_room(struct scratch *scratch, size_t bytes, void **memory)
{
    const struct region workspace = scratch->workspace;
    const size_t padding = -(uintptr_t)workspace.memory % SCRATCH_ALIGNMENT;
    const bool fits = padding + bytes <= workspace.bytes;
    if (!fits && bytes > scratch->buffer.bytes) TRY(grow_buffer(scratch, bytes));
    *memory = fits ? workspace.memory + padding : scratch->buffer.memory;
    return shoal_status_success;
}

shoal_status acquire_scratch(shoal_handle handle, size_t bytes, void **memory)
{
    struct scratch *scratch = &handle->scratch;
    *memory = NULL;
    if (bytes == 0) return shoal_status_success;

    /* A graph may be launched at any time on any stream, so it shares its scratch with nobody. */
    bool capturing;
    TRY(backend_is_capturing(handle->stream, &capturing));
    if (capturing) return allocate(scratch, bytes, memory);

    /* The same address need not be the same stream as last time, so the wait is always queued. */
    TRY(find_room(scratch, bytes, memory));
    TRY(scratch->last_use ? backend_stream_wait(handle->stream, scratch->last_use)
                          : backend_create_event(&scratch->last_use, false));
    scratch->borrowed = true;
    return shoal_status_success;
}

shoal_status release_scratch(shoal_handle handle)
{
    if (!handle->scratch.borrowed) return shoal_status_success;
    handle->scratch.borrowed = false;
    return backend_record(handle->scratch.last_use, handle->stream);
}

void destroy_scratch(struct scratch *scratch)
{
    for (struct allocation *each = scratch->allocations, *next; each; each = next) {
        next = each->next;
        backend_free(each->memory);
        free(each);
    }
    if (scratch->reserved) backend_free(scratch->reserved);
    if (scratch->last_use) backend_destroy_event(scratch->last_use);
}
