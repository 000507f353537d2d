#include "plan/host_sizes.h"

#include <stdlib.h>

#include "backend/backend.h"
#include "base/error.h"

static shoal_status queue_copies(struct sizes *sizes, const struct call *call, void *stream)
{
    const size_t bytes = (size_t)call->batch_count * sizeof(int32_t);
    int32_t *next = sizes->entries;
    FOR_EACH_ARGUMENT (argument, call) {
        if (!is_extent(argument)) continue;
        TRY(backend_copy(next, bytes, get_pointer(call, argument), bytes, bytes, 1, stream));
        set_pointer(&sizes->call, argument, next);
        next += call->batch_count;
    }
    return shoal_status_success;
}

shoal_status fetch_sizes(struct sizes *sizes, const struct call *call, void *stream)
{
    *sizes = (struct sizes){.call = *call};
    if (call->batch_count <= 0) return shoal_status_success;
    FOR_EACH_ARGUMENT (argument, call) {
        if (is_extent(argument) && !get_pointer(call, argument)) return shoal_status_invalid_pointer;
        sizes->arrays += is_extent(argument);
    }
    sizes->entries = reallocarray(NULL, (size_t)call->batch_count, sizes->arrays * sizeof(int32_t));
    if (!sizes->entries) return fail(shoal_status_memory_error, "out of host memory for a copy of the sizes");

    const shoal_status queued = queue_copies(sizes, call, stream), arrived = backend_synchronize(stream);
    const shoal_status status = queued != shoal_status_success ? queued : arrived;
    if (status != shoal_status_success) free_sizes(sizes);
    return status;
}

void free_sizes(struct sizes *sizes)
{
    free(sizes->entries);
}
