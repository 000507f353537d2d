/* The types of elements. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Routines and kernels come in the first TYPE_COUNT. The integers are for indices. */
enum type { TYPE_S, TYPE_D, TYPE_C, TYPE_Z, TYPE_COUNT, TYPE_INT32 = TYPE_COUNT, TYPE_INT64 };

static inline size_t type_size(enum type type)
{
    static const unsigned char sizes[] = {4, 8, 8, 16, 4, 8};
    return sizes[type];
}

static inline bool is_complex(enum type type)
{
    return type == TYPE_C || type == TYPE_Z;
}

static inline bool is_single(enum type type)
{
    return type == TYPE_S || type == TYPE_C;
}

static inline enum type real_type(enum type type)
{
    return is_single(type) ? TYPE_S : TYPE_D;
}

static inline char type_letter(enum type type)
{
    return "sdcz"[type];
}
