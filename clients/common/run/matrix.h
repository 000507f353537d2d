/* A matrix in host memory, of any element type. */
#pragma once

#include <complex.h>

#include "api/call.h"

struct matrix {
    char *data; /* element (0, 0) */
    enum type type;
    int64_t rows, columns;
    int64_t row_step, column_step; /* in bytes */
};

/* Work on fewer elements than this is not worth sharing between threads. */
enum { PARALLEL_ELEMENTS = 1 << 16 };

static inline bool is_complex(enum type type)
{
    return type == TYPE_C || type == TYPE_Z;
}

static inline bool is_single(enum type type)
{
    return type == TYPE_S || type == TYPE_C;
}

static inline char *element(const struct matrix *matrix, int64_t i, int64_t j)
{
    return matrix->data + i * matrix->row_step + j * matrix->column_step;
}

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
