/* ger: out += alpha a b, for a column and a row.
 *
 * A group of LANES threads owns a tile of TILE_M x TILE_N. Its lanes form a grid of ROW_LANES x COLUMN_LANES,
 * which is laid over the tile ROWS x COLUMNS times in a step. A lane keeps its elements of `a` in registers.
 * Memory is the limit, so it starts all the loads of a step before it stores.
 *
 * The columns of `out` must be contiguous: see suits_operation(). */

enum { GROUPS = THREADS / LANES, MAX_M = 0, RASTER_GROUP = 1 << 30, NEEDS = 0, STORAGE_BYTES = 0 };
enum { ROWS = TILE_M / ROW_LANES, COLUMN_LANES = LANES / ROW_LANES, STEP = COLUMN_LANES * COLUMNS };

#include "kernels/schedule/piece.h"

STATIC_ASSERT(TILE_M % ROW_LANES == 0 && LANES % ROW_LANES == 0, "the grid covers the tile evenly");

/* The lane's first elements of a step, and how many rows and columns the tile has from there on. */
struct corner {
    number *out;
    const number *b;
    int64_t out_step, b_step;
    int rows, columns;
};

DEVICE void update_step(const struct piece *piece, const struct corner *corner, const number a[ROWS])
{
    number old[COLUMNS][ROWS], b[COLUMNS];
    UNROLL
    for (int j = 0; j < COLUMNS; j++) {
        const bool inside = j * COLUMN_LANES < corner->columns;
        b[j] = load_if(inside, corner->b + j * corner->b_step);
        UNROLL
        for (int i = 0; i < ROWS; i++)
            old[j][i] = load_if(inside && i * ROW_LANES < corner->rows,
                                corner->out + j * corner->out_step + i * ROW_LANES);
    }
    LOADS_FIRST();
    UNROLL
    for (int j = 0; j < COLUMNS; j++) {
        const number factor = multiply(piece->alpha, conjugate_if(piece->b.conjugated, b[j]));
        UNROLL
        for (int i = 0; i < ROWS; i++)
            if (j * COLUMN_LANES < corner->columns && i * ROW_LANES < corner->rows)
                corner->out[j * corner->out_step + i * ROW_LANES] = multiply_add(a[i], factor, old[j][i]);
    }
}

DEVICE void compute(const struct piece *piece, struct tile_flags *chain, char *shared)
{
    const int lane = thread_index() % LANES;
    const int64_t row = piece->row + lane % ROW_LANES, column = piece->column + lane / ROW_LANES;
    (void)chain, (void)shared;
    if (piece->k == 0) return;

    struct corner corner = {
        element(&piece->out, row, column),     element(&piece->b, 0, column),
        COLUMN_LANES * piece->out.column_step, COLUMN_LANES * piece->b.column_step,
        (int)(piece->row_end - row),           (int)(least(piece->column + TILE_N, piece->n) - column)};
    number a[ROWS];
    UNROLL
    for (int i = 0; i < ROWS; i++)
        a[i] = load_if(i * ROW_LANES < corner.rows, element(&piece->a, row + i * ROW_LANES, 0));
    ROLLED
    do {
        update_step(piece, &corner, a);
        corner.out += COLUMNS * corner.out_step;
        corner.b += COLUMNS * corner.b_step;
        corner.columns -= STEP;
    } while (TILE_N > STEP && corner.columns > 0);
}

#include "kernels/schedule/scheduler.h"
