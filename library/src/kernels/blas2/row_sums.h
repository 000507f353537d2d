/* The products of TILE_M rows of a matrix with one vector, at the speed of memory. Needs GROUPS.
 *
 * A group's lanes form a grid of ROW_LANES x TERM_LANES, which is laid over the matrix ROWS x COLUMNS times
 * in a step. A lane starts all its loads before it uses one: that many bytes in flight fill the memory bus
 * with loads of single elements, so alignment does not matter. The lanes of a row add up in shared memory. */
#ifndef ROW_SUMS_H
#define ROW_SUMS_H

#include "kernels/schedule/piece.h"

enum { ROWS = TILE_M / ROW_LANES, TERM_LANES = LANES / ROW_LANES, STEP = TERM_LANES * COLUMNS };
enum { ROWS_OUTSIDE = OPERATION == OP_GEMV_T }; /* the inner loop runs along memory, where that is known */

STATIC_ASSERT(TILE_M % ROW_LANES == 0 && LANES % ROW_LANES == 0, "the grid covers the tile evenly");
STATIC_ASSERT(GROUPS == 1 || LANES <= 32, "a group is a block, or lies within a warp");

struct lane_layout {
    int row, term;
};

struct terms {
    loaded of[ROWS][COLUMNS];
};

struct partial_sums {
    number of[TILE_M][TERM_LANES + 1]; /* padded, to spread the rows over the banks */
};

DEVICE void group_sync(void)
{
    if (GROUPS == 1)
        block_sync();
    else
        warp_sync();
}

/* Neighbouring lanes read neighbouring elements. */
DEVICE struct lane_layout lane_layout_of(int lane, bool down)
{
    const struct lane_layout layout = {down ? lane % ROW_LANES : lane / TERM_LANES,
                                       down ? lane / ROW_LANES : lane % TERM_LANES};
    return layout;
}

/* Loads the step that starts at (row, term). Past `rows` rows and `count` columns, it gives zeros. */
DEVICE void fetch_terms(struct terms *terms, const struct matrix *a, struct lane_layout layout, int64_t row,
                        int64_t term, int rows, int count)
{
    const int64_t row_step = ROW_LANES * a->row_step, term_step = TERM_LANES * a->column_step;
    const int outer = ROWS_OUTSIDE ? ROWS : COLUMNS, inner = ROWS * COLUMNS / outer;
    const stored *line = element(a, row + layout.row, term + layout.term);
    UNROLL
    for (int o = 0; o < outer; o++) {
        const stored *from = line;
        UNROLL
        for (int n = 0; n < inner; n++) {
            const int i = ROWS_OUTSIDE ? o : n, j = ROWS_OUTSIDE ? n : o;
            terms->of[i][j] =
                load_if(i * ROW_LANES < rows - layout.row && j * TERM_LANES < count - layout.term, from);
            from += ROWS_OUTSIDE ? term_step : row_step;
            if (IS_TRIANGULAR) OPAQUE_POINTER(from);
        }
        line += ROWS_OUTSIDE ? row_step : term_step;
        OPAQUE_POINTER(line);
    }
}

#if !NARROW_BYTES
/* The same for a matrix with a form, whose elements that are not stored count as zeros. */
DEVICE void fetch_stored_terms(struct terms *terms, const struct matrix *a, const struct form *form,
                               struct lane_layout layout, int64_t row, int64_t term, int rows, int count)
{
    const struct diagonals diagonals = diagonals_from(form, row + layout.row, term + layout.term);
    int64_t row_offsets[ROWS];
    UNROLL
    for (int i = 0; i < ROWS; i++)
        row_offsets[i] = offset_along(row + layout.row + i * ROW_LANES, a->row_step, form->row_curve);
    UNROLL
    for (int j = 0; j < COLUMNS; j++) {
        const int across = j * TERM_LANES;
        const number *line = stored_element(a, form, 0, term + layout.term + across);
        UNROLL
        for (int i = 0; i < ROWS; i++) {
            const int down = i * ROW_LANES;
            const bool wanted = (down < rows - layout.row) & (across < count - layout.term) &
                                is_stored(diagonals, down, across);
            terms->of[i][j] = as_stored(diagonals, down, across, load_if(wanted, line + row_offsets[i]));
        }
    }
}
#endif

/* sums += terms x, where `x` points to the vector's first element of this step. */
DEVICE void add_terms(number sums[ROWS], const struct terms *terms, struct lane_layout layout,
                      const stored *x, int64_t x_step, bool conjugated, int count)
{
    loaded factors[COLUMNS];
    x += layout.term * x_step;
    UNROLL
    for (int j = 0; j < COLUMNS; j++, x += TERM_LANES * x_step) {
        OPAQUE_POINTER(x);
        factors[j] = load_if(j * TERM_LANES < count - layout.term, x);
    }
    LOADS_FIRST();
    UNROLL
    for (int j = 0; j < COLUMNS; j++) {
        UNROLL
        for (int i = 0; i < ROWS; i++)
            sums[i] =
                multiply_add(widen(terms->of[i][j]), conjugate_if(conjugated, widen(factors[j])), sums[i]);
    }
}

/* Every LANES-th of the `rows` elements of a column from `first` on, starting at `row`. */
DEVICE void load_outputs(number *old, int count, int function, const struct matrix *c, int64_t first, int row,
                         int rows)
{
    UNROLL
    for (int i = 0; i < count; i++, row += LANES)
        old[i] = row < rows ? load_output(function, element(c, first + row, 0)) : make_number(0, 0);
}

DEVICE void clear_sums(number sums[ROWS])
{
    UNROLL
    for (int i = 0; i < ROWS; i++)
        sums[i] = make_number(0, 0);
}

DEVICE void publish_sums(struct partial_sums *partials, const number sums[ROWS], struct lane_layout layout)
{
    UNROLL
    for (int i = 0; i < ROWS; i++)
        partials->of[layout.row + i * ROW_LANES][layout.term] = sums[i];
    group_sync();
}

/* A row's total, in each of the `adders` neighbouring lanes that ask for it. */
DEVICE number total_of(const struct partial_sums *partials, int row, int lane, int adders)
{
    const number *own = &partials->of[row][lane % adders];
    number total = own[0];
    UNROLL
    for (int j = adders; j < TERM_LANES; j += adders)
        total = add(total, own[j]);
    UNROLL
    for (int mask = 1; mask < adders; mask *= 2)
        total = add(total, shuffle_xor(total, mask));
    return total;
}

#endif
