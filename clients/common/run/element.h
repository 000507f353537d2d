/* Elements of any type in host memory. */
#pragma once

#include <complex.h>

#include "base/type.h"

/* Work on fewer elements than this is not worth sharing between threads. */
enum { PARALLEL_ELEMENTS = 1 << 16 };

static inline double complex load(enum type type, const void *from)
{
    switch (type) {
    case TYPE_S: return *(const float *)from;
    case TYPE_D: return *(const double *)from;
    case TYPE_C: return *(const float complex *)from;
    default: return *(const double complex *)from;
    }
}

static inline void store(enum type type, void *to, double complex value)
{
    switch (type) {
    case TYPE_S: *(float *)to = (float)creal(value); break;
    case TYPE_D: *(double *)to = creal(value); break;
    case TYPE_C: *(float complex *)to = (float complex)value; break;
    default: *(double complex *)to = value; break;
    }
}
