/* Elements of any type in host memory. */
#pragma once

#include <complex.h>

#include "reference/stored_matrix.h"

/* Work on fewer elements than this is not worth sharing between threads. */
enum { PARALLEL_ELEMENTS = 1 << 16 };

/* Products are summed in double precision, which these read and write without a detour. */
static inline double complex load(enum type type, const void *from)
{
    if (type == TYPE_S) return *(const float *)from;
    if (type == TYPE_D) return *(const double *)from;
    return type == TYPE_Z ? *(const double complex *)from : (double complex)load_number(type, from);
}

static inline void store(enum type type, void *to, double complex value)
{
    if (type == TYPE_S)
        *(float *)to = (float)creal(value);
    else if (type == TYPE_D)
        *(double *)to = creal(value);
    else
        store_number(type, to, value);
}

static inline double complex rounded_to(enum type type, double complex value)
{
    double complex room;
    store(type, &room, value);
    return load(type, &room);
}
