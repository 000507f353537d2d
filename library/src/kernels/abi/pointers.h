/* The arguments of fill_pointers, copy_batch and clear_words. */
#pragma once

#include <stdint.h>

struct pointer_series {
    uintptr_t *array;
    const uintptr_t *origins; /* or null */
    uintptr_t first, step;    /* a step backwards wraps around */
    int64_t count;
    const int32_t *rows, *columns, *ld; /* of a corner in each matrix; null for 0 */
    uintptr_t element_bytes;
};

/* The matrices are seen as 32-bit words. */
struct batch_copy {
    const uint32_t *const *from;
    uint32_t *const *to;
    int64_t rows, columns, from_ld, to_ld, count;
};

struct words {
    uint64_t *first;
    int count;
};
