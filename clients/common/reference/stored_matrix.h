/* An operand in host memory: which of its elements a routine refers to, and where they are. */
#pragma once

#include <complex.h>
#include <stdint.h>

#include "base/type.h"

struct stored_matrix { /* NOLINT(clang-analyzer-optin.performance.Padding): grouped by meaning */
    enum type type;
    int64_t rows, columns; /* a vector is one row */
    int64_t below, above;  /* how many diagonals it has on each side of the main one */
    bool is_triangle;
    bool has_unit_diagonal; /* which is not stored */
    bool has_real_diagonal; /* whatever is stored */
    bool is_mirrored;       /* it stands for a symmetric matrix, or with a real diagonal a Hermitian one */

    /* With a block, a triangle has only its diagonal blocks of that order, or only the rest. */
    int64_t block;
    bool lacks_diagonal_blocks;

    int64_t first_swap,
        swapped_rows; /* of pivots: the first that counts, and the order of their permutation */

    enum { FULL_STORAGE, BAND_STORAGE, PACKED_STORAGE, STACKED_BLOCKS } storage;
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
    if (matrix->storage == BAND_STORAGE) row += matrix->above - column;
    int64_t before = column * matrix->ld;
    if (matrix->storage == PACKED_STORAGE)
        before = matrix->above ? column * (column + 1) / 2 : column * (2 * matrix->rows - column - 1) / 2;
    return matrix->origin + (row + before) * (int64_t)type_size(matrix->type);
}

/* In more precision than any of the library's types. */
long double complex load_number(enum type type, const void *element);
void store_number(enum type type, void *element, long double complex value);

/* The most that rounding a float of that size to a 16-bit type adds to its error. In any other type, 0. */
long double narrowing_error(enum type type, long double size);

static inline long double complex value_at(const struct stored_matrix *matrix, int64_t row, int64_t column)
{
    const long double complex value = load_number(matrix->type, element_at(matrix, row, column));
    return matrix->has_real_diagonal && row == column ? creall(value) : value;
}

static inline void set_value(const struct stored_matrix *matrix, int64_t row, int64_t column,
                             long double complex value)
{
    store_number(matrix->type, element_at(matrix, row, column), value);
}

#define FOR_EACH_ELEMENT(matrix, row, column)                                                              \
    for (int64_t column = 0; (column) < (matrix)->columns; (column)++)                                     \
        for (int64_t row = stored_rows(matrix, column).first, row##_end = stored_rows(matrix, column).end; \
             (row) < row##_end; (row)++)
