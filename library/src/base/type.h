/* The types of elements. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Nearly every routine has the standard types. A few also have the narrow ones: half, bfloat16 and int8. The
 * wider integers are for indices, and for sums of int8. */
enum type {
    TYPE_S,
    TYPE_D,
    TYPE_C,
    TYPE_Z,
    STANDARD_TYPE_COUNT,
    TYPE_H = STANDARD_TYPE_COUNT,
    TYPE_B,
    TYPE_I,
    TYPE_COUNT,
    TYPE_INT32 = TYPE_COUNT,
    TYPE_INT64
};

#define TYPE_LETTERS "sdczhbi"

static inline size_t type_size(enum type type)
{
    static const unsigned char sizes[] = {4, 8, 8, 16, 2, 2, 1, 4, 8};
    return sizes[type];
}

static inline bool is_complex(enum type type)
{
    return type == TYPE_C || type == TYPE_Z;
}

static inline bool is_narrow(enum type type)
{
    return type >= STANDARD_TYPE_COUNT && type < TYPE_COUNT;
}

/* Whether its arithmetic is in float. */
static inline bool is_single(enum type type)
{
    return type == TYPE_S || type == TYPE_C || type == TYPE_H || type == TYPE_B;
}

static inline enum type real_type(enum type type)
{
    return type == TYPE_C ? TYPE_S : type == TYPE_Z ? TYPE_D : type;
}

/* Of a narrow type, or of float. */
static inline enum type wide_type(enum type type)
{
    return type == TYPE_S ? TYPE_D : type == TYPE_I ? TYPE_INT32 : TYPE_S;
}

static inline enum type sum_type(enum type type)
{
    return is_narrow(type) ? wide_type(type) : type;
}

static inline char type_letter(enum type type)
{
    return TYPE_LETTERS[type];
}
