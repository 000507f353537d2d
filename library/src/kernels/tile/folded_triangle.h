/* A lower triangle of order at most ORDER in shared memory, for a group of at least ORDER lanes. It is folded
 * into a rectangle, to halve its size: the short columns lie backwards in the gaps above the long ones. */
#ifndef FOLDED_TRIANGLE_H
#define FOLDED_TRIANGLE_H

#include "kernels/schedule/piece.h"
#include "kernels/tile/copy.h"

/* The paddings spread lanes and groups over the banks, and keep the columns aligned for wide loads. */
enum { FOLDED_PITCH = ORDER + PER_16_BYTES, FOLDED_ELEMENTS = ORDER / 2 * FOLDED_PITCH + PER_16_BYTES };

DEVICE int triangle_index(int row, int column)
{
    return column < ORDER / 2 ? column * FOLDED_PITCH + PER_16_BYTES + row
                              : (ORDER - 1 - column) * FOLDED_PITCH + (ORDER - 1 - row);
}

/* To or from the piece's `a`. A lane copies a row or a column, whichever coalesces, in two halves, since a
 * row changes direction at the fold. */
DEVICE void move_triangle(const struct piece *piece, number *triangle, int lane, bool stores)
{
    const struct matrix *a = &piece->a;
    const bool by_row = columns_are_contiguous(a);
    const int order = (int)piece->k, half = ORDER / 2, forwards = lane < half ? 1 : -1;
    const unsigned mask = by_row ? mask_of(0, lane + !piece->unit) : mask_of(lane + piece->unit, order);
    if (lane >= order) return;
    UNROLL
    for (int j = 0; j < ORDER; j += half) {
        const int row = by_row ? lane : j, column = by_row ? j : lane;
        struct copy_iterator iterator = make_iterator(
            element(a, row, column), by_row ? a->column_step : a->row_step, triangle_index(row, column),
            !by_row ? forwards
            : j     ? -FOLDED_PITCH
                    : FOLDED_PITCH);
        if (stores)
            copy_from_shared(&iterator, triangle, 0, half, mask >> j);
        else
            copy_to_shared(&iterator, triangle, 0, half, mask >> j, SKIP);
    }
    if (piece->unit) triangle[triangle_index(lane, lane)] = make_number(1, 0);
}

#endif
