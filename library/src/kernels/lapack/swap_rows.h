/* Row swaps by a group of lanes. Needs row_index, an integer type that holds any row.
 *
 * Swaps are made in turn, and one at a time each would wait for device memory. So the lanes take as many as
 * they are. Each follows its two rows back through those swaps, and then all the rows move at once. */
#ifndef SWAP_ROWS_H
#define SWAP_ROWS_H

#include "kernels/schedule/piece.h"

/* Swap i, for first <= i < end, is of row i and row pivots[i] - 1 - base. One with a row that is not among
 * the `base` before the matrix or its own `rows` is left out, so that a caller's bad pivots touch nothing
 * else. */
struct swaps {
    struct matrix pivots;
    int function; /* for the width of a pivot */
    row_index first, end, base, rows;
    bool is_backwards;
};

DEVICE row_index shuffle_row(row_index row, int lane, int lanes)
{
    const uint64_t low = (uint32_t)shuffle_i32((int)row, lane, lanes);
    if (sizeof row == sizeof(int)) return (row_index)low;
    return (row_index)((uint64_t)shuffle_i32((int)((int64_t)row >> 32), lane, lanes) << 32 | low);
}

/* On the first `columns` <= `width` of the matrix. All lanes of the warp call this, in groups of `lanes`. */
DEVICE void swap_rows(const struct matrix *matrix, int columns, struct swaps swaps, int lanes, int width)
{
    enum { MOST_COLUMNS = 8 };
    const int lane = thread_index() % lanes, direction = swaps.is_backwards ? -1 : 1;
    ROLLED
    for (row_index done = 0; warp_any(done < swaps.end - swaps.first); done += lanes) {
        const row_index start = swaps.is_backwards ? swaps.end - 1 - done : swaps.first + done;
        const row_index own = start + direction * lane;
        row_index other = own;
        if (done + lane < swaps.end - swaps.first)
            other = (row_index)load_index(swaps.pivots.origin, own * swaps.pivots.row_step, swaps.function) -
                    1 - swaps.base;
        if (other < -swaps.base || other >= swaps.rows) other = own;
        const row_index rows[2] = {own, other};
        row_index sources[2] = {own, other};
        ROLLED
        for (int i = lanes - 1; i >= 0; i--) {
            const row_index a = start + direction * i, b = shuffle_row(other, i, lanes);
            UNROLL
            for (int s = 0; s < 2; s++)
                sources[s] = sources[s] == a ? b : sources[s] == b ? a : sources[s];
        }
        number values[2][MOST_COLUMNS];
        UNROLL
        for (int e = 0; e < 2 * width; e++)
            values[e % 2][e / 2] = load_if(sources[e % 2] != rows[e % 2] && e / 2 < columns,
                                           element(matrix, sources[e % 2], e / 2));
        warp_sync();
        UNROLL
        for (int e = 0; e < 2 * width; e++)
            if (sources[e % 2] != rows[e % 2] && e / 2 < columns)
                *element(matrix, rows[e % 2], e / 2) = values[e % 2][e / 2];
        warp_sync();
    }
}

#endif
