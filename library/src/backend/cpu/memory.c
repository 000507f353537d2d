/* Device memory is ordinary host memory. */
#include <stdatomic.h>

#include "backend/backend.h"
#include "backend/cpu/resource.h"
#include "backend/cpu/stream.h"
#include "base/error.h"

/* Beyond this, fresh memory is left untouched so that it costs nothing until it is used. */
enum { MAX_POISONED_BYTES = 1 << 20 };

static shoal_status allocate(enum resource_kind kind, void **memory, size_t bytes)
{
    *memory = NULL;
    if (bytes == 0) return shoal_status_success;
    TRY(create_resource(kind, bytes, memory));
    memset(*memory, POISON, bytes < MAX_POISONED_BYTES ? bytes : MAX_POISONED_BYTES);
    return shoal_status_success;
}

static shoal_status release(enum resource_kind kind, void *memory)
{
    if (!memory) return shoal_status_success;
    cpu_finish_all();
    return destroy_resource(kind, memory);
}

static atomic_bool is_full;

void cpu_set_memory_full(bool full)
{
    is_full = full;
}

shoal_status backend_malloc(void **memory, size_t bytes)
{
    *memory = NULL;
    if (is_full)
        return fail(shoal_status_memory_error, "cannot allocate %zu bytes: out of device memory", bytes);
    return allocate(DEVICE_MEMORY, memory, bytes);
}

shoal_status backend_free(void *memory)
{
    return release(DEVICE_MEMORY, memory);
}

shoal_status backend_malloc_pinned(void **memory, size_t bytes)
{
    return allocate(PINNED_MEMORY, memory, bytes);
}

shoal_status backend_free_pinned(void *memory)
{
    return release(PINNED_MEMORY, memory);
}

shoal_status backend_memory(size_t *free_bytes, size_t *total_bytes)
{
    /* The system's own count of free pages leaves out its file cache, which fills an idle machine. */
    *total_bytes = physical_bytes();
    *free_bytes = *total_bytes / 2;
    return shoal_status_success;
}

struct copy {
    char *to;
    const char *from;
    size_t to_pitch, from_pitch, bytes, runs;
};

static shoal_status run_copy(const void *task)
{
    const struct copy *copy = task;
    for (size_t run = 0; run < copy->runs; run++)
        memmove(copy->to + run * copy->to_pitch, copy->from + run * copy->from_pitch, copy->bytes);
    return shoal_status_success;
}

shoal_status backend_copy(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t bytes,
                          size_t runs, void *stream)
{
    if (bytes == 0 || runs == 0) return shoal_status_success;
    if (!to || !from) return fail(shoal_status_invalid_value, "a copy was given a null pointer");
    if (runs > 1 && (to_pitch < bytes || from_pitch < bytes))
        return fail(shoal_status_invalid_value, "a copy's pitch is shorter than its runs of %zu bytes",
                    bytes);
    const struct copy copy = {to, from, to_pitch, from_pitch, bytes, runs};
    return cpu_submit(stream, CPU_COPY, run_copy, &copy, sizeof copy);
}

struct fill {
    void *memory;
    int byte;
    size_t bytes;
};

static shoal_status run_fill(const void *task)
{
    const struct fill *fill = task;
    memset(fill->memory, fill->byte, fill->bytes);
    return shoal_status_success;
}

shoal_status backend_fill(void *memory, int byte, size_t bytes, void *stream)
{
    if (bytes == 0) return shoal_status_success;
    if (!memory) return fail(shoal_status_invalid_value, "a fill was given a null pointer");
    const struct fill fill = {memory, byte, bytes};
    return cpu_submit(stream, CPU_COPY, run_fill, &fill, sizeof fill);
}
