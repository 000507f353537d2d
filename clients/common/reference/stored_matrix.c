#include "reference/stored_matrix.h"

#include <math.h>

#include "kernels/abi/half.h"

static struct span overlap(struct span a, struct span b)
{
    return (struct span){a.first > b.first ? a.first : b.first, a.end < b.end ? a.end : b.end};
}

struct span stored_rows(const struct stored_matrix *matrix, int64_t column)
{
    struct span rows = overlap((struct span){0, matrix->rows},
                               (struct span){column - matrix->above, column + matrix->below + 1});
    struct span left_out = {column, column + matrix->has_unit_diagonal};
    if (matrix->block) {
        const int64_t corner = column / matrix->block * matrix->block;
        const struct span block = {corner, corner + matrix->block};
        if (matrix->lacks_diagonal_blocks)
            left_out = block;
        else
            rows = overlap(rows, block);
    }
    if (!matrix->is_triangle) return rows;
    return overlap(rows, matrix->above
                             ? (struct span){0, left_out.end > left_out.first ? left_out.first : rows.end}
                             : (struct span){left_out.end, rows.end});
}

static double triangle(int64_t order)
{
    return order > 0 ? (double)order * ((double)order + 1) / 2 : 0;
}

double count_elements(const struct stored_matrix *matrix)
{
    const int64_t rows = matrix->rows, columns = matrix->columns, block = matrix->block;
    const int64_t lower = rows - matrix->below - 1, upper = columns - matrix->above - 1;
    const double band = (double)rows * (double)columns - (triangle(lower) - triangle(lower - columns)) -
                        (triangle(upper) - triangle(upper - rows));
    if (!block) return band;
    const int64_t whole_blocks = rows / block;
    const double in_blocks = (double)whole_blocks * triangle(block) + triangle(rows % block);
    return matrix->lacks_diagonal_blocks ? band - in_blocks : in_blocks;
}

long double complex load_number(enum type type, const void *element)
{
    switch (type) {
    case TYPE_S: return *(const float *)element;
    case TYPE_D: return *(const double *)element;
    case TYPE_C: return *(const float complex *)element;
    case TYPE_Z: return *(const double complex *)element;
    case TYPE_H: return float_of_half(*(const uint16_t *)element);
    case TYPE_B: return float_of_bfloat16(*(const uint16_t *)element);
    case TYPE_I: return *(const int8_t *)element;
    case TYPE_INT32: return *(const int32_t *)element;
    case TYPE_INT64: return *(const int64_t *)element;
    }
    return 0;
}

void store_number(enum type type, void *element, long double complex value)
{
    switch (type) {
    case TYPE_S: *(float *)element = (float)value; break;
    case TYPE_D: *(double *)element = (double)value; break;
    case TYPE_C: *(float complex *)element = (float complex)value; break;
    case TYPE_Z: *(double complex *)element = (double complex)value; break;
    case TYPE_H: *(uint16_t *)element = half_of_float((float)value); break;
    case TYPE_B: *(uint16_t *)element = bfloat16_of_float((float)value); break;
    case TYPE_I: *(int8_t *)element = (int8_t)value; break;
    case TYPE_INT32: *(int32_t *)element = (int32_t)fmaxl(fminl(creall(value), INT32_MAX), INT32_MIN); break;
    case TYPE_INT64: *(int64_t *)element = (int64_t)value; break;
    }
}

long double narrowing_error(enum type type, long double size)
{
    if (type == TYPE_H) return fmaxl(0x1p-11 * size, 0x1p-25);
    return type == TYPE_B ? fmaxl(0x1p-8 * size, 0x1p-134) : 0;
}
