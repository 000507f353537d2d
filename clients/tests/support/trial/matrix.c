#include "trial/matrix.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "reference/stored_matrix.h"

double epsilon_of(enum type type)
{
    return is_single(type) ? FLT_EPSILON : DBL_EPSILON;
}

number rounded(enum type type, number value)
{
    double complex room;
    store_number(type, &room, value);
    return load_number(type, &room);
}

long double modulus(number value)
{
    const long double re = creall(value), im = cimagl(value);
    return im == 0 ? fabsl(re) : sqrtl(re * re + im * im);
}

struct matrix zero_matrix(int64_t rows, int64_t columns)
{
    return (struct matrix){rows, columns, allocate(rows * columns, sizeof(number))};
}

struct matrix identity_matrix(int64_t order)
{
    const struct matrix identity = zero_matrix(order, order);
    for (int64_t i = 0; i < order; i++)
        *at(identity, i, i) = 1;
    return identity;
}

struct matrix transpose(struct matrix matrix)
{
    const struct matrix transposed = zero_matrix(matrix.columns, matrix.rows);
    for (int64_t j = 0; j < matrix.columns; j++)
        for (int64_t i = 0; i < matrix.rows; i++)
            *at(transposed, j, i) = *at(matrix, i, j);
    free(matrix.elements);
    return transposed;
}

struct matrix conjugate(struct matrix matrix)
{
    for (int64_t i = 0; i < matrix.rows * matrix.columns; i++)
        matrix.elements[i] = conjl(matrix.elements[i]);
    return matrix;
}

struct matrix invert_triangle(struct matrix triangle, bool upper, int64_t bandwidth)
{
    const struct matrix lower = upper ? transpose(triangle) : triangle;
    const struct matrix inverse = identity_matrix(lower.rows);
    for (int64_t j = 0; j < lower.rows; j++) {
        const int64_t end = j + bandwidth < lower.rows ? j + bandwidth : lower.rows;
        for (int64_t k = j; k < end; k++) {
            const number solved = *at(inverse, k, j) /= *at(lower, k, k);
            for (int64_t i = k + 1; i < end; i++)
                *at(inverse, i, j) -= *at(lower, i, k) * solved;
        }
    }
    free(lower.elements);
    return upper ? transpose(inverse) : inverse;
}

/* A row or a column, laid out for dot products, and the range outside which it is zero. */
struct strip {
    struct term {
        long double re, im, size;
    } * terms;
    int64_t first, end;
};

static struct strip read_strip(struct term *terms, const number *elements, const struct sum *sums,
                               int64_t length, int64_t step)
{
    struct strip strip = {terms, length, 0};
    for (int64_t i = 0; i < length; i++) {
        const number value = sums ? sums[i * step].value : elements[i * step];
        terms[i] = (struct term){creall(value), cimagl(value), sums ? sums[i * step].size : modulus(value)};
        if (terms[i].size == 0) continue;
        if (strip.first == length) strip.first = i;
        strip.end = i + 1;
    }
    return strip;
}

static struct sum dot(struct strip row, struct strip column, bool complex_type)
{
    const int64_t first = row.first > column.first ? row.first : column.first;
    const int64_t end = row.end < column.end ? row.end : column.end;
    const struct term *x = row.terms, *y = column.terms;
    long double re = 0, im = 0, size = 0;
    if (complex_type) {
        for (int64_t i = first; i < end; i++) {
            re += x[i].re * y[i].re - x[i].im * y[i].im;
            im += x[i].re * y[i].im + x[i].im * y[i].re;
            size += x[i].size * y[i].size;
        }
    } else {
        for (int64_t i = first; i < end; i++) {
            re += x[i].re * y[i].re;
            size += x[i].size * y[i].size;
        }
    }
    return (struct sum){re + im * I, size};
}

/* NOLINTNEXTLINE(misc-no-recursion): each level has one factor fewer */
struct sum *multiply(const struct matrix *factors, int count, bool complex_type)
{
    const struct matrix left = factors[0], right = factors[count - 1];
    const int64_t depth = left.columns;
    struct sum *rest = count > 2 ? multiply(factors + 1, count - 1, complex_type) : NULL;
    struct sum *sums = allocate(left.rows * right.columns, sizeof *sums);
    struct term *terms = allocate((right.columns + 1) * depth, sizeof *terms);
    struct strip *columns = allocate(right.columns, sizeof *columns);
    for (int64_t j = 0; j < right.columns; j++)
        columns[j] =
            read_strip(terms + (j + 1) * depth, at(right, 0, j), rest ? rest + j * depth : NULL, depth, 1);
    for (int64_t i = 0; i < left.rows; i++) {
        const struct strip row = read_strip(terms, at(left, i, 0), NULL, depth, left.rows);
        for (int64_t j = 0; j < right.columns; j++)
            sums[i + j * left.rows] = dot(row, columns[j], complex_type);
    }
    free(rest);
    free(columns);
    free(terms);
    return sums;
}
