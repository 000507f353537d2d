/* For the samples that call shoalBLAS by its own names. */
#pragma once

#include <shoal/shoal.h>
#include <stdio.h>
#include <stdlib.h>

static inline void check(shoal_status status)
{
    if (status == shoal_status_success) return;
    fprintf(stderr, "%s\n", shoal_last_error());
    exit(EXIT_FAILURE);
}

/* A new device array with the same contents. */
static inline void *upload(const void *host, int64_t count, size_t size)
{
    void *device;
    check(shoal_malloc(&device, count * size));
    check(shoal_set_vector_64(count, size, host, 1, device, 1));
    return device;
}
