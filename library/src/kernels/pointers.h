/* The argument of fill_pointers. */
#pragma once

#include <stdint.h>

struct pointer_series {
    uintptr_t *array;
    uintptr_t first, step; /* a step backwards wraps around */
    int64_t count;
};
