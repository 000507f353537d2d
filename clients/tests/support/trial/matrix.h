/* Dense arithmetic on the host, in more precision than any of the library's types. */
#pragma once

#include <complex.h>
#include <stdint.h>

#include "allocate.h"
#include "reference/stored_matrix.h"

typedef long double complex number;

double epsilon_of(enum type type);

number rounded(enum type type, number value);
long double modulus(number value);

struct matrix {
    int64_t rows, columns;
    number *elements;
};

static inline number *at(struct matrix matrix, int64_t row, int64_t column)
{
    return &matrix.elements[row + column * matrix.rows];
}

struct matrix zero_matrix(int64_t rows, int64_t columns);
struct matrix identity_matrix(int64_t order);

/* These two free their argument. */
struct matrix transpose(struct matrix matrix);
struct matrix invert_triangle(struct matrix triangle, bool upper, int64_t bandwidth);

struct matrix conjugate(struct matrix matrix); /* in place */

/* An element of a product, and the sum of its terms' moduli, on which rounding errors depend. */
struct sum {
    number value;
    long double size;
};

/* Of two factors or more. Column-major, for the caller to free. */
struct sum *multiply(const struct matrix *factors, int count, bool complex_type);
