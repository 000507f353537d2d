#include "run/values.h"

#include <float.h>
#include <math.h>

static double draw(enum initialization initialization, enum type type, uint64_t key)
{
    const double fraction = random_fraction(key);
    switch (initialization) {
    case RAND_INT: return copysign(ceil(20 * fabs(fraction)), fraction);
    case TRIG_FLOAT: return sin(M_PI * fraction);
    case ZERO: return 0;
    case RAND_INT_ZERO_ONE: return fraction < 0;
    case DENORM: return fraction * (type == TYPE_H ? 0x1p-14 : is_single(type) ? FLT_MIN : DBL_MIN);
    default: return fraction;
    }
}

static void fill(const struct stored_matrix *matrix, enum initialization initialization, double scale,
                 uintptr_t key_origin)
{
    const enum type type = matrix->type;
#pragma omp taskloop collapse(2) if (matrix->rows * matrix->columns > PARALLEL_ELEMENTS)
    for (int64_t j = 0; j < matrix->columns; j++) {
        for (int64_t i = 0; i < matrix->rows; i++) {
            char *to = element_at(matrix, i, j);
            const uint64_t key = (uintptr_t)to - key_origin;
            const double imaginary = is_complex(type) ? draw(initialization, type, key + 1) : 0;
            store(type, to, scale * (draw(initialization, type, key) + imaginary * I));
        }
    }
}

void fill_general(const struct stored_matrix *matrix, enum initialization initialization,
                  uintptr_t key_origin)
{
    fill(matrix, initialization, 1, key_origin);
}

void fill_triangle(const struct stored_matrix *storage, const struct stored_matrix *matrix,
                   uintptr_t key_origin)
{
    /* Random signs cancel, so this scale keeps the norm of the off-diagonal part near 1/3. Entries of size
     * 1/order would be safe too, but so small that the check would miss one that a kernel had lost. */
    fill(storage, HPL, 0.5 / sqrt(fmin((double)matrix->rows, (double)(matrix->below + matrix->above + 1))),
         key_origin);
    for (int64_t i = 0; i < matrix->rows; i++) {
        char *to = element_at(matrix, i, i);
        const uint64_t key = (uintptr_t)to - key_origin;
        const double real = random_fraction(key) / 2, imaginary = random_fraction(key + 1) / 2;
        store(matrix->type, to, real + copysign(1, real) + imaginary * I);
    }
}
