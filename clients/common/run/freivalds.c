/* A worst-case rounding bound grows so fast with the sizes that a wrong element would hide under it. Rounding
 * errors in fact add up like a random walk, so each sum here carries the sum of its terms' squares, and a
 * residual is judged against the root of that. */
#include "run/freivalds.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "run/values.h"

enum { TOLERANCE = 8, BAND_ROWS = 32 };

struct sum {
    double re, im, squares;
};

struct factor transposed(struct factor factor)
{
    const struct matrix old = factor.matrix;
    factor.matrix.rows = old.columns;
    factor.matrix.columns = old.rows;
    factor.matrix.row_step = old.column_step;
    factor.matrix.column_step = old.row_step;
    if (factor.part != WHOLE) factor.part = factor.part == LOWER ? UPPER : LOWER;
    return factor;
}

static inline void add_product(struct sum *sum, double complex a, struct sum x)
{
    const double re = creal(a), im = cimag(a);
    sum->re += re * x.re - im * x.im;
    sum->im += re * x.im + im * x.re;
    sum->squares += (re * re + im * im) * x.squares;
}

/* y += scale * factor * x, in the rows from `top` up to `bottom`. */
static void multiply_band(struct factor factor, double scale, int64_t top, int64_t bottom,
                          const struct sum *x, struct sum *y)
{
    const struct matrix *matrix = &factor.matrix;
    const int64_t end = factor.part == LOWER ? bottom : matrix->columns;
    for (int64_t j = factor.part == UPPER ? top : 0; j < end; j++) {
        const int64_t first = factor.part == LOWER && j > top ? j : top;
        const int64_t last = factor.part == UPPER && j < bottom ? j : bottom - 1;
        for (int64_t i = first; i <= last; i++) {
            const double complex a = factor.unit && i == j ? 1 : load(matrix->type, element(matrix, i, j));
            add_product(&y[i], scale * (factor.conjugated ? conj(a) : a), x[j]);
        }
    }
}

static struct sum *multiply(const struct factor *factor, double scale, const struct sum *x)
{
    const int64_t rows = factor->matrix.rows;
    struct sum *y = calloc(rows + 1, sizeof *y);
    if (!y) return NULL;
#pragma omp taskloop if (rows * factor->matrix.columns > PARALLEL_ELEMENTS)
    for (int64_t top = 0; top < rows; top += BAND_ROWS)
        multiply_band(*factor, scale, top, top + BAND_ROWS < rows ? top + BAND_ROWS : rows, x, y);
    return y;
}

/* total += term * x / size. The division comes first, or the squares of a huge or tiny result would leave the
 * range. */
static bool add_term(const struct term *term, double size, const struct sum *x, int64_t rows,
                     struct sum *total)
{
    const double magnitude = cabs(term->weight);
    double scale = magnitude / size;
    struct sum *product = NULL;
    for (int i = term->count - 1; i >= 0; i--) {
        struct sum *next = multiply(&term->factors[i], scale, x);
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

static double longest_sum(const struct equation *equation)
{
    double length = 1;
    for (const struct term *term = equation->terms; term < equation->terms + MAX_TERMS; term++)
        if (term->count == 2) length = fmax(length, (double)term->factors[0].matrix.columns);
    return length;
}

/* The size to expect of the result's elements. Operands are near 1, so it is that of the larger scalar. */
static double result_size(const struct equation *equation)
{
    const double size = fmax(cabs(equation->terms[1].weight), cabs(equation->terms[2].weight));
    return size > 0 ? fmax(size, DBL_MIN) : 1;
}

static struct residual judge(const struct equation *equation, double size, const struct sum *total)
{
    const bool single = is_single(equation->type);
    const double depth = longest_sum(equation) + 1, width = (double)equation->columns;
    const double subnormal_noise = (single ? FLT_MIN : DBL_MIN) / fmin(size, 1) * sqrt(depth * (width + 1));
    const double their_rounding = (single ? FLT_EPSILON : DBL_EPSILON) * sqrt(depth);
    const double our_rounding = DBL_EPSILON * sqrt(depth + width);

    double largest = 0, squares = 0;
    for (int64_t i = 0; i < equation->rows; i++) {
        double error = hypot(total[i].re, total[i].im) / (sqrt(total[i].squares) + subnormal_noise);
        if (isnan(error) || !isfinite(total[i].squares)) error = INFINITY;
        largest = fmax(largest, error);
        squares += error * error;
    }
    return (struct residual){
        .largest = largest,
        .mean = sqrt(squares / fmax(1, (double)equation->rows)),
        .within_rounding = largest <= TOLERANCE * (their_rounding + our_rounding),
    };
}

bool freivalds_check(const struct equation *equation, struct residual *residual)
{
    struct sum *x = calloc(equation->columns + equation->rows + 1, sizeof *x);
    if (!x) return false;
    struct sum *total = x + equation->columns;
    draw_random_vector(x, equation->columns);

    const double size = result_size(equation);
    bool enough_memory = true;
    for (int i = 0; i < MAX_TERMS && enough_memory; i++)
        if (equation->terms[i].weight != 0)
            enough_memory = add_term(&equation->terms[i], size, x, equation->rows, total);
    *residual = judge(equation, size, total);
    free(x);
    return enough_memory;
}
