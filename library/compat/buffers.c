#include "buffers.h"

#include <stdlib.h>

#include "base/error.h"

struct buffer {
    struct buffer *next;
    void *stream, *memory;
    size_t bytes;
};

shoal_status borrow_buffer(struct buffer **list, shoal_handle handle, size_t bytes, void **memory)
{
    struct buffer fresh = {.next = *list, .bytes = 2 * bytes}; /* so that slow growth leaves few behind */
    TRY(shoal_get_stream(handle, &fresh.stream));
    struct buffer *buffer = *list;
    while (buffer && (buffer->stream != fresh.stream || buffer->bytes < bytes))
        buffer = buffer->next;
    if (!buffer) {
        TRY(shoal_malloc(&fresh.memory, fresh.bytes));
        if (!(buffer = malloc(sizeof *buffer))) {
            shoal_free(fresh.memory);
            return shoal_status_memory_error;
        }
        *buffer = fresh;
        *list = buffer;
    }
    *memory = buffer->memory;
    return shoal_status_success;
}

void release_buffers(struct buffer *list)
{
    for (struct buffer *next; list; list = next) {
        next = list->next;
        shoal_free(list->memory);
        free(list);
    }
}
