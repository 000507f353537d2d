#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* calloc that never returns null. */
static inline void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory) {
        perror("shoal-tests");
        abort();
    }
    return memory;
}

static inline void *copy_of(const void *memory, size_t bytes)
{
    return memcpy(allocate(bytes, 1), memory, bytes);
}
