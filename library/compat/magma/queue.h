#pragma once

#include <magma_v2.h>
#include <shoal/shoal.h>

#include "buffers.h"

struct magma_queue {
    shoal_handle handle; /* its size check is deferred */
    void *stream;
    int device;
    bool owns_stream;
    int32_t *sizes; /* pinned: the host's copy of a checked call's arrays */
    size_t capacity;
    struct buffer *buffers;
};

/* A MAGMA function has no status to return, so a failure goes to stderr. */
void magma_report(const char *function, shoal_status status);

static inline shoal_handle magma_handle(magma_queue_t queue)
{
    return queue ? queue->handle : NULL;
}
