/* A worst-case rounding bound grows so fast with the sizes that a wrong element would hide under it. Rounding
 * errors in fact add up like a random walk, so each sum here carries the sum of its terms' squares, and a
 * residual is judged against the root of that. */
#include "run/freivalds.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "reference/notation.h"
#include "run/values.h"

enum { TASK_ROWS = 32 };

struct sum {
    double re, im, squares;
};

static struct stored_matrix matrix_of(const struct snapshots *snapshots, struct factor factor)
{
    return part_of(snapshots->of[factor.is_after][factor.operand], factor);
}

static int64_t rows_of(const struct snapshots *snapshots, struct factor factor)
{
    const struct stored_matrix matrix = matrix_of(snapshots, factor);
    return factor.part == PERMUTATION ? matrix.swapped_rows
           : factor.transposed        ? matrix.columns
                                      : matrix.rows;
}

static int64_t columns_of(const struct snapshots *snapshots, struct factor factor)
{
    return rows_of(snapshots, transpose_of(factor));
}

static inline void add_product(struct sum *sum, double complex a, struct sum x)
{
    const double re = creal(a), im = cimag(a);
    sum->re += re * x.re - im * x.im;
    sum->im += re * x.im + im * x.re;
    sum->squares += (re * re + im * im) * x.squares;
}

static double complex stored_value(const struct stored_matrix *matrix, bool conjugated, int64_t i, int64_t j)
{
    const double complex value = load(matrix->type, element_at(matrix, i, j));
    return matrix->has_real_diagonal && i == j ? creal(value) : conjugated ? conj(value) : value;
}

/* y += scale * factor * x, in the rows of y from `top` up to `bottom`. Only the stored elements count. */
static void multiply_rows(const struct stored_matrix *matrix, struct factor factor, double scale, int64_t top,
                          int64_t bottom, const struct sum *x, struct sum *y)
{
    const int64_t leftmost = top > matrix->below ? top - matrix->below : 0, reach = bottom + matrix->above;
    const int64_t end = factor.transposed ? bottom : reach < matrix->columns ? reach : matrix->columns;
    for (int64_t j = factor.transposed ? top : leftmost; j < end; j++) {
        struct span rows = stored_rows(matrix, j);
        if (!factor.transposed && rows.first < top) rows.first = top;
        if (!factor.transposed && rows.end > bottom) rows.end = bottom;
        for (int64_t i = rows.first; i < rows.end; i++)
            add_product(&y[factor.transposed ? j : i], scale * stored_value(matrix, factor.conjugated, i, j),
                        x[factor.transposed ? i : j]);
    }
}

static void multiply_whole_rows(const struct stored_matrix *matrix, struct factor factor, double scale,
                                int64_t top, int64_t bottom, const struct sum *x, struct sum *y)
{
    multiply_rows(matrix, factor, scale, top, bottom, x, y);
    for (int64_t i = top; matrix->has_unit_diagonal && i < bottom && i < matrix->columns; i++)
        add_product(&y[i], scale, x[i]);
    if (!matrix->is_mirrored) return;
    struct stored_matrix without_diagonal = *matrix;
    without_diagonal.has_unit_diagonal = true;
    multiply_rows(&without_diagonal, adjoint_if(matrix->has_real_diagonal, factor), scale, top, bottom, x, y);
}

/* Frees y and returns null if memory is short. */
static struct sum *permute(const struct stored_matrix *pivots, bool transposed, double scale,
                           const struct sum *x, struct sum *y)
{
    int64_t *rows = permuted_rows(pivots);
    if (!rows) free(y);
    if (!rows) return NULL;
    if (rows[0] < 0) y->re = NAN;
    for (int64_t i = 0; rows[0] >= 0 && i < pivots->swapped_rows; i++)
        add_product(&y[transposed ? rows[i] : i], scale, x[transposed ? i : rows[i]]);
    free(rows);
    return y;
}

static struct sum *multiply(const struct snapshots *snapshots, struct factor factor, double scale,
                            const struct sum *x)
{
    const struct stored_matrix part = matrix_of(snapshots, factor), *matrix = &part;
    const int64_t rows = rows_of(snapshots, factor);
    struct sum *y = calloc(rows + 1, sizeof *y);
    if (!y) return NULL;
    if (factor.part == PERMUTATION) return permute(matrix, factor.transposed, scale, x, y);
#pragma omp taskloop if (matrix->rows * matrix->columns > PARALLEL_ELEMENTS)
    for (int64_t top = 0; top < rows; top += TASK_ROWS)
        multiply_whole_rows(matrix, factor, scale, top, top + TASK_ROWS < rows ? top + TASK_ROWS : rows, x,
                            y);
    return y;
}

static double complex factor_value(const struct snapshots *snapshots, struct factor factor, int64_t i,
                                   int64_t j)
{
    return stored_value(&snapshots->of[factor.is_after][factor.operand], factor.conjugated,
                        factor.transposed ? j : i, factor.transposed ? i : j);
}

/* total += weight * the triangle of a b * x, for dense factors. Row i takes the terms of b x up to column i,
 * or from there on, so a running sum serves all the rows. */
static void add_triangle_of_product(const struct term *term, const struct snapshots *snapshots, double size,
                                    const struct stored_matrix *triangle, const struct sum *x,
                                    struct sum *total)
{
    for (int64_t k = 0; k < columns_of(snapshots, term->factors[0]); k++) {
        struct sum running = {0};
        for (int64_t step = 0; step < triangle->rows; step++) {
            const int64_t i = triangle->above ? triangle->rows - 1 - step : step;
            const double complex a = term->weight / size * factor_value(snapshots, term->factors[0], i, k);
            const double complex b = factor_value(snapshots, term->factors[1], k, i);
            add_product(&total[i], a, running);
            add_product(&total[i], triangle->has_real_diagonal ? creal(a * b) : a * b, x[i]);
            if (triangle->has_real_diagonal) total[i].squares += cimag(a * b) * cimag(a * b) * x[i].squares;
            add_product(&running, b, x[i]);
        }
    }
}

/* total += term * x / size. The division comes first, or the squares of a huge or tiny result would leave the
 * range. */
static bool add_term(const struct term *term, const struct snapshots *snapshots, double size,
                     const struct sum *x, int64_t rows, struct sum *total)
{
    const double magnitude = cabs(term->weight);
    double scale = magnitude / size;
    struct sum *product = NULL;
    for (int i = term->count - 1; i >= 0; i--) {
        struct sum *next = multiply(snapshots, term->factors[i], scale, x);
        free(product);
        if (!next) return false;
        x = product = next;
        scale = 1;
    }
    for (int64_t i = 0; i < rows; i++)
        add_product(&total[i], scale * (term->weight / magnitude), x[i]);
    free(product);
    return true;
}

/* Every entry is between 0.5 and 1 in size: a small one would leave its column unchecked. */
static void draw_random_vector(struct sum *x, int64_t length)
{
    for (int64_t j = 0; j < length; j++) {
        const double fraction = random_fraction(j), value = fraction + copysign(0.5, fraction);
        x[j] = (struct sum){.re = value, .squares = value * value};
    }
}

static double longest_sum(const struct equation *equation, const struct snapshots *snapshots)
{
    double length = 1;
    for (const struct term *term = equation->terms; term < equation->terms + MAX_TERMS; term++)
        for (int i = 0; i < term->count - 1; i++) {
            const int64_t block = matrix_of(snapshots, term->factors[i]).block;
            length = fmax(length, (double)(block ? block : columns_of(snapshots, term->factors[i])));
        }
    return length;
}

/* The size to expect of the result's elements. Operands are near 1, so it is that of the larger scalar. */
static double result_size(const struct equation *equation)
{
    const double size = fmax(cabs(equation->terms[1].weight), cabs(equation->terms[2].weight));
    return size > 0 ? fmax(size, DBL_MIN) : 1;
}

static struct residual judge(enum type type, double depth, double width, double size, const struct sum *total,
                             int64_t rows)
{
    const bool single = is_single(type);
    const double least_normal = type == TYPE_H ? 0x1p-14 : single ? FLT_MIN : DBL_MIN;
    const double subnormal_noise = least_normal / fmin(size, 1) * sqrt(depth * (width + 1));
    /* A 16-bit result is rounded once, by about half of the most that it can be. */
    const double their_rounding =
        (single ? FLT_EPSILON : DBL_EPSILON) * sqrt(depth) + (double)narrowing_error(type, 1) / 2;
    const double our_rounding = DBL_EPSILON * sqrt(depth + width);

    double largest = 0, squares = 0;
    for (int64_t i = 0; i < rows; i++) {
        double error = hypot(total[i].re, total[i].im) / (sqrt(total[i].squares) + subnormal_noise);
        if (isnan(error) || !isfinite(total[i].squares)) error = INFINITY;
        largest = fmax(largest, error);
        squares += error * error;
    }
    return (struct residual){
        .largest = largest,
        .mean = sqrt(squares / fmax(1, (double)rows)),
        .within_rounding = largest <= TOLERANCE * (their_rounding + our_rounding),
    };
}

bool freivalds_check(const struct equation *equation, const struct snapshots *snapshots,
                     struct residual *residual)
{
    const struct term *first = equation->terms;
    const int64_t rows = rows_of(snapshots, first->factors[0]);
    const int64_t columns = columns_of(snapshots, first->factors[first->count - 1]);
    struct sum *x = calloc(columns + rows + 1, sizeof *x);
    if (!x) return false;
    struct sum *total = x + columns;
    draw_random_vector(x, columns);

    const double size = result_size(equation);
    const struct stored_matrix *result = &snapshots->of[first->factors->is_after][first->factors->operand];
    bool enough_memory = true;
    for (const struct term *term = first; term < first + MAX_TERMS && enough_memory; term++)
        if (term->weight != 0 && term->count == 2 && first->count == 1 && result->is_triangle)
            add_triangle_of_product(term, snapshots, size, result, x, total);
        else if (term->weight != 0)
            enough_memory = add_term(term, snapshots, size, x, rows, total);
    *residual = judge(matrix_of(snapshots, first->factors[first->count - 1]).type,
                      longest_sum(equation, snapshots) + 1, (double)columns, size, total, rows);
    free(x);
    return enough_memory;
}
