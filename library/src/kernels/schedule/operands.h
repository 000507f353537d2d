/* One problem's sizes, scalars and matrices, out of a job's arguments in any layout and pointer mode. */
#ifndef OPERANDS_H
#define OPERANDS_H

#include "kernels/abi/job.h"
#include "kernels/device/element.h"

struct matrix {
    stored *origin;
    int64_t row_step, column_step;
    int conjugated; /* as a bool, its padding would stay in AMD's scratch memory */
};

/* `is_simple` repeats the schedule's flag. Callers pass a constant, so that the compiler drops the handling
 * of size arrays, slices and negative increments, which would cost as much as a tiny problem does. */
struct problem_index {
    int64_t problem, slice;
    bool is_simple;
};

DEVICE stored *element(const struct matrix *matrix, int64_t row, int64_t column)
{
    stored *address = matrix->origin + (row * matrix->row_step + column * matrix->column_step);
    ASSUME_GLOBAL(address);
    return address;
}

DEVICE bool columns_are_contiguous(const struct matrix *matrix)
{
    return matrix->row_step == 1 || matrix->row_step == -1;
}

DEVICE int64_t extent_of(const struct extent *extent, int64_t problem)
{
    return extent->each ? extent->each[problem] : extent->value;
}

DEVICE int64_t extent_at(const struct extent *extent, struct problem_index index)
{
    return index.is_simple ? extent->value : extent_of(extent, index.problem);
}

DEVICE int64_t size_of_slice(int64_t size, const struct cut *cut, struct problem_index index)
{
    return !index.is_simple && cut->size ? least(cut->size, size - index.slice * cut->step) : size;
}

DEVICE number load_scalar(const void *array, int64_t index, bool is_real)
{
    const real *parts = (const real *)array + index * (IS_COMPLEX && !is_real ? 2 : 1);
    return make_number(parts[RE], IS_COMPLEX && !is_real ? parts[IM] : 0);
}

DEVICE number scalar_of(const struct scalar *scalar, int64_t problem)
{
    if (!scalar->device) return make_number((real)scalar->re, (real)scalar->im);
    if (IS_NARROW && scalar->is_narrow)
        return widen(((const stored *)scalar->device)[problem * scalar->stride]);
    return conjugate_if(scalar->conjugated,
                        load_scalar(scalar->device, problem * scalar->stride, scalar->is_real));
}

/* Finding a matrix takes two steps. The first only loads, so that the loads for all of a problem's matrices
 * are in flight together. */
DEVICE struct matrix look_up(const struct view *view, struct problem_index index)
{
    const int64_t ld = extent_at(&view->ld, index);
    struct matrix matrix = {(stored *)view->base, view->transposed ? ld : 1, view->transposed ? 1 : ld,
                            view->conjugated};
    if (view->indirect & (view->base != NULL)) matrix.origin = ((stored *const *)view->base)[index.problem];
    return matrix;
}

/* `rows` and `columns` are those of the whole problem. */
DEVICE int64_t offset_of_origin(const struct matrix *matrix, const struct view *view,
                                struct problem_index index, int64_t rows, int64_t columns)
{
    int64_t offset = view->offset + index.slice * view->slice_stride;
    if (!view->indirect) offset += index.problem * view->stride;
    if (!index.is_simple && matrix->row_step < 0) offset -= (rows - 1) * matrix->row_step;
    if (!index.is_simple && matrix->column_step < 0) offset -= (columns - 1) * matrix->column_step;
    return offset;
}

/* A null matrix keeps a null origin. */
DEVICE void move_origin(struct matrix *matrix, int64_t offset, int element_bytes)
{
    if (matrix->origin) matrix->origin = (stored *)((char *)matrix->origin + offset * element_bytes);
}

DEVICE void move_to_origin(struct matrix *matrix, const struct view *view, struct problem_index index,
                           int64_t rows, int64_t columns)
{
    move_origin(matrix, offset_of_origin(matrix, view, index, rows, columns), sizeof(stored));
}

DEVICE struct matrix transposed(struct matrix matrix)
{
    const struct matrix turned = {matrix.origin, matrix.column_step, matrix.row_step, matrix.conjugated};
    return turned;
}

/* A pivot or an info, whose width the job's function gives. */
DEVICE int64_t load_index(const void *array, int64_t index, int function)
{
    ASSUME_GLOBAL(array);
    return function & WIDE_INDEX ? ((const int64_t *)array)[index] : ((const int32_t *)array)[index];
}

DEVICE void store_index(void *array, int64_t index, int function, int64_t value)
{
    ASSUME_GLOBAL(array);
    if (function & WIDE_INDEX)
        ((int64_t *)array)[index] = value;
    else
        ((int32_t *)array)[index] = (int32_t)value;
}

/* Read from its last element backwards, an upper triangle is a lower one. */
DEVICE void reverse(struct matrix *matrix, int64_t rows, bool columns_too)
{
    if (matrix->origin) matrix->origin = element(matrix, rows - 1, columns_too ? rows - 1 : 0);
    matrix->row_step = -matrix->row_step;
    if (columns_too) matrix->column_step = -matrix->column_step;
}

DEVICE bool is_reversed(const struct matrix *triangle)
{
    return triangle->row_step < 0;
}

#endif
