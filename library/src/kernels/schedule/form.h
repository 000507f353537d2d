/* The elements of a matrix that has a form: a band, a triangle, packed storage or symmetry. */
#ifndef FORM_H
#define FORM_H

#include "kernels/schedule/operands.h"

/* An element's address is the origin, plus this for its row, plus this for its column. */
DEVICE int64_t offset_along(int64_t index, int64_t step, int curve)
{
    return index * step + curve * (index * (index + 1) >> 1);
}

DEVICE stored *stored_element(const struct matrix *matrix, const struct form *form, int64_t row,
                              int64_t column)
{
    stored *address = matrix->origin + (offset_along(row, matrix->row_step, form->row_curve) +
                                        offset_along(column, matrix->column_step, form->column_curve));
    ASSUME_GLOBAL(address);
    return address;
}

DEVICE bool is_stored_by_columns(const struct matrix *matrix, const struct form *form)
{
    return form->column_curve || (!form->row_curve && columns_are_contiguous(matrix));
}

/* A form's limits as seen from one element, so that tests for its neighbours take 32 bits. */
struct diagonals {
    int first, last, main;
};

DEVICE int clamp_distance(int64_t distance)
{
    const int64_t far = 1 << 20;
    return (int)(distance < -far ? -far : least(distance, far));
}

DEVICE struct diagonals diagonals_from(const struct form *form, int64_t row, int64_t column)
{
    const int64_t own = row - column;
    const struct diagonals diagonals = {clamp_distance(-form->above - own), clamp_distance(form->below - own),
                                        form->symmetry == HERMITIAN_FORM ? clamp_distance(-own) : 1 << 20};
    return diagonals;
}

/* Of the element that lies `down` rows and `across` columns on. */
DEVICE bool is_stored(struct diagonals diagonals, int down, int across)
{
    return (down - across >= diagonals.first) & (down - across <= diagonals.last);
}

/* A Hermitian diagonal is real, whatever its memory holds. */
DEVICE number as_stored(struct diagonals diagonals, int down, int across, number x)
{
    return IS_COMPLEX && down - across == diagonals.main ? make_number(x.part[RE], 0) : x;
}

#endif
