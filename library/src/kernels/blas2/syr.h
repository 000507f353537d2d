/* syr: out += alpha a b in the triangle that the form gives, dense or packed, for a column and a row.
 * RANK_TWO adds the transpose of that product too, conjugated if the form is Hermitian.
 *
 * A group of LANES threads owns a tile of TILE_M x TILE_N, and a tile outside the triangle is an empty piece.
 * The lanes form a grid of ROW_LANES x COLUMN_LANES, which is laid over the tile ROWS x COLUMNS times. Memory
 * is the limit, so a lane starts all its loads before it stores. */

enum { GROUPS = THREADS / LANES, MAX_M = 0, RASTER_GROUP = 1 << 30, NEEDS = 0, STORAGE_BYTES = 0 };
enum { COLUMN_LANES = LANES / ROW_LANES, ROWS = TILE_M / ROW_LANES, COLUMNS = TILE_N / COLUMN_LANES };

#include "kernels/schedule/piece.h"

/* The two vectors at one index: `a`, and alpha `b`. */
struct factors {
    number a, b;
};

DEVICE struct factors load_factors(const struct piece *piece, int64_t index, bool wants_a, bool wants_b)
{
    const number b = conjugate_if(piece->b.conjugated, load_if(wants_b, element(&piece->b, 0, index)));
    const struct factors factors = {load_if(wants_a, element(&piece->a, index, 0)), scaled(piece->alpha, b)};
    return factors;
}

DEVICE void compute(const struct piece *piece, struct tile_flags *chain, char *shared)
{
    const int lane = thread_index() % LANES;
    const int64_t row = piece->row + lane % ROW_LANES, column = piece->column + lane / ROW_LANES;
    const int rows = (int)(piece->row_end - row), columns = (int)least(TILE_N, piece->n - column);
    const bool is_rank_two = piece->function == RANK_TWO,
               is_hermitian = piece->form.symmetry == HERMITIAN_FORM;
    const struct diagonals diagonals = diagonals_from(&piece->form, row, column);
    (void)chain, (void)shared;
    if (piece->k == 0) return;

    struct factors of_rows[ROWS], of_columns[COLUMNS];
    number old[COLUMNS][ROWS], *lines[COLUMNS];
    UNROLL
    for (int j = 0; j < COLUMNS; j++) {
        const int across = j * COLUMN_LANES;
        lines[j] = stored_element(&piece->out, &piece->form, 0, column + across) + row;
        UNROLL
        for (int i = 0; i < ROWS; i++)
            old[j][i] = load_if(across < columns && i * ROW_LANES < rows &&
                                    is_stored(diagonals, i * ROW_LANES, across),
                                lines[j] + i * ROW_LANES);
        of_columns[j] =
            load_factors(piece, column + across, is_rank_two && across < columns, across < columns);
    }
    UNROLL
    for (int i = 0; i < ROWS; i++)
        of_rows[i] = load_factors(piece, row + i * ROW_LANES, i * ROW_LANES < rows,
                                  is_rank_two && i * ROW_LANES < rows);
    UNROLL
    for (int e = 0; e < ROWS * COLUMNS; e++) {
        const int i = e % ROWS, j = e / ROWS, down = i * ROW_LANES, across = j * COLUMN_LANES;
        if (across >= columns || down >= rows || !is_stored(diagonals, down, across)) continue;
        number sum = multiply_add(of_rows[i].a, of_columns[j].b, old[j][i]);
        if (is_rank_two)
            sum = multiply_add(conjugate_if(is_hermitian, of_rows[i].b),
                               conjugate_if(is_hermitian, of_columns[j].a), sum);
        lines[j][down] = as_stored(diagonals, down, across, sum);
    }
}

#include "kernels/schedule/scheduler.h"
