/* The epilogue: from the accumulators straight to device memory. */
#ifndef EPILOGUE_H
#define EPILOGUE_H

#include "kernels/tile/accumulators.h"

/* Steps through a thread's elements of a tile in device memory, atom by atom. */
struct output_iterator {
    stored *atom;
    int64_t down, across, offsets[4];
    struct diagonals diagonals;
};

DEVICE struct output_iterator make_output_iterator(const struct tile *tile, const struct matrix *matrix,
                                                   const struct form *form, int64_t row, int64_t column)
{
    const struct lane_layout *layout = &tile->layout;
    struct output_iterator iterator;
    iterator.atom = element(matrix, row + (atom_row(tile, 0) + layout->row),
                            column + (atom_column(tile, 0) + layout->column));
    iterator.diagonals = diagonals_from(form, row + (atom_row(tile, 0) + layout->row),
                                        column + (atom_column(tile, 0) + layout->column));
    iterator.down = WAVES_M * ATOM * matrix->row_step;
    iterator.across = WAVES_N * ATOM * matrix->column_step - (ATOMS_M - 1) * iterator.down;
    UNROLL
    for (int slot = 0; slot < 4; slot++)
        iterator.offsets[slot] =
            row_offset(layout, slot) * matrix->row_step + column_offset(layout, slot) * matrix->column_step;
    return iterator;
}

/* Adds beta times the tile of `matrix` to the values, or with `stores` writes them there. */
DEVICE void visit_tile(const struct tile *tile, struct output_iterator iterator,
                       number values[ATOMS_N][ATOMS_M][4], number beta, int function, bool stores)
{
    const struct lane_layout *layout = &tile->layout;
    const int rows = tile->rows - atom_row(tile, 0) - layout->row;
    const int columns = tile->columns - atom_column(tile, 0) - layout->column;
    UNROLL
    for (int atom = 0; atom < ATOMS_M * ATOMS_N; atom++) {
        const int i = atom % ATOMS_M, j = atom / ATOMS_M;
        UNROLL
        for (int slot = 0; slot < 4; slot++) {
            stored *address = iterator.atom + iterator.offsets[slot];
            number *value = &values[j][i][slot];
            const int down = i * WAVES_M * ATOM + row_offset(layout, slot);
            const int across = j * WAVES_N * ATOM + column_offset(layout, slot);
            const bool inside = (down < rows) & (across < columns) &
                                (!OUTPUT_HAS_FORM || is_stored(iterator.diagonals, down, across));
            ASSUME_GLOBAL(address);
            number moved = stores ? *value : inside ? load_output(function, address) : make_number(0, 0);
            if (OUTPUT_HAS_FORM) moved = as_stored(iterator.diagonals, down, across, moved);
            if (!stores) *value = multiply_add(beta, moved, *value);
            if (stores && inside) store_output(function, address, moved);
        }
        iterator.atom += i == ATOMS_M - 1 ? iterator.across : iterator.down;
        OPAQUE_POINTER(iterator.atom);
    }
}

/* out = alpha accumulators + beta c, unless they hold a solution. All loads come before the first store,
 * which may alias them, so that they are in flight together. */
DEVICE void store_tile(const struct tile *tile, const struct piece *piece, int64_t row)
{
    const number alpha = piece->alpha, beta = piece->beta;
    number values[ATOMS_N][ATOMS_M][4];
    UNROLL
    for (int e = 0; e < ATOMS_M * ATOMS_N * 4; e++) {
        const int i = e / 4 % ATOMS_M, j = e / 4 / ATOMS_M;
        const number slot = accumulator_at(tile, i, j, e % 4);
        values[j][i][e % 4] = BY_INVERSES ? slot : multiply(alpha, slot);
    }
    if (OPERATION == OP_GEMM && !is_zero(beta))
        visit_tile(tile, make_output_iterator(tile, &piece->c, &piece->form, row, piece->column), values,
                   beta, piece->function, false);
    visit_tile(tile, make_output_iterator(tile, &piece->out, &piece->form, row, piece->column), values, beta,
               piece->function, true);
}

#endif
