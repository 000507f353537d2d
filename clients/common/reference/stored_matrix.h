/* An operand in host memory: which of its elements a routine refers to, and where they are. */
#pragma once

#include <stdint.h>

#include "base/type.h"

struct stored_matrix {
    enum type type;
    int64_t rows, columns; /* a vector is one row */
    int64_t below, above;  /* how many diagonals it has on each side of the main one */
    bool is_triangle;
    bool has_unit_diagonal; /* which is not stored */

    /* With a block, a triangle has only its diagonal blocks of that order, or only the rest. */
    int64_t block;
    bool lacks_diagonal_blocks;

    enum { DENSE, STACKED_BLOCKS } storage;
    char *origin; /* element (0, 0) */
    int64_t ld;
};

struct span {
    int64_t first, end;
};

/* The rows that are stored of one column. They are neighbours in memory. */
struct span stored_rows(const struct stored_matrix *matrix, int64_t column);

/* With a unit diagonal among them. */
double count_elements(const struct stored_matrix *matrix);

static inline char *element_at(const struct stored_matrix *matrix, int64_t row, int64_t column)
{
    if (matrix->storage == STACKED_BLOCKS) row %= matrix->block;
    return matrix->origin + (row + column * matrix->ld) * (int64_t)type_size(matrix->type);
}

#define FOR_EACH_ELEMENT(matrix, row, column)                                                              \
    for (int64_t column = 0; (column) < (matrix)->columns; (column)++)                                     \
        for (int64_t row = stored_rows(matrix, column).first, row##_end = stored_rows(matrix, column).end; \
             (row) < row##_end; (row)++)
