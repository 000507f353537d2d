/* A lower triangle of order at most ORDER in shared memory, for a group of ORDER lanes or of 32. It is folded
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

/* A row or a column, whichever coalesces, in two halves, since a row changes direction at the fold. */
DEVICE void move_line(const struct piece *piece, number *triangle, int line, bool stores)
{
    const struct matrix *a = &piece->a;
    const bool by_row = columns_are_contiguous(a);
    const int order = (int)piece->k, half = ORDER / 2, forwards = line < half ? 1 : -1;
    const int begin = by_row ? 0 : line + piece->unit, end = by_row ? line + !piece->unit : order;
    if (line >= order) return;
    UNROLL
    for (int j = 0; j < ORDER; j += half) {
        const int row = by_row ? line : j, column = by_row ? j : line;
        const unsigned mask =
            ORDER <= 32 ? mask_of(begin, end) >> j % 32 : mask_of(begin - j, (int)least(end - j, half));
        struct copy_iterator iterator = make_iterator(
            element(a, row, column), by_row ? a->column_step : a->row_step, triangle_index(row, column),
            !by_row ? forwards
            : j     ? -FOLDED_PITCH
                    : FOLDED_PITCH);
        if (stores)
            copy_from_shared(&iterator, triangle, 0, half, mask);
        else
            copy_to_shared(&iterator, triangle, 0, half, mask, SKIP);
    }
    if (piece->unit) triangle[triangle_index(line, line)] = make_number(1, 0);
}

/* To or from the piece's `a`. */
DEVICE void move_triangle(const struct piece *piece, number *triangle, int lane, bool stores)
{
    ROLLED
    for (int first = 0; first < ORDER; first += 32)
        move_line(piece, triangle, first + lane, stores);
}

#endif
