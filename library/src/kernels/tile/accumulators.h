/* A TILE_M x TILE_N tile of accumulators in a block's registers, as atoms.
 *
 * The block's waves form a grid with WAVES_M rows. They take the atoms cyclically, not in blocks, so that
 * each has its share of a triangle or of a tile that the matrix only partly covers. */
#ifndef ACCUMULATORS_H
#define ACCUMULATORS_H

#include "kernels/schedule/piece.h"
#include "kernels/tile/mma_atom.h"

enum { CONSUMERS = THREADS - PRODUCERS, WAVES_N = CONSUMERS / WAVE / WAVES_M };
enum { ATOMS_M = TILE_M / ATOM / WAVES_M, ATOMS_N = TILE_N / ATOM / WAVES_N };

STATIC_ASSERT(ATOMS_M *ATOM *WAVES_M == TILE_M && ATOMS_N * ATOM * WAVES_N == TILE_N,
              "the waves cover the tile");

struct tile {
    struct atom atoms[ATOMS_M][ATOMS_N];
    struct lane_layout layout;
    int wave_row, wave_column;
    int rows, columns; /* that lie inside the matrix */
    /* conj(a) b is conj(a conj(b)), so only `b` and the result are ever conjugated. */
    bool conjugates_b, conjugates_result;
};

DEVICE void clear_atoms(struct tile *tile, int i)
{
    UNROLL
    for (int e = 0; e < ATOMS_N * 4; e++)
        set_accumulator(&tile->atoms[i][e / 4], e % 4, make_number(0, 0));
}

/* MFMA runs even when every lane is masked off, so the tests that skip an atom must be uniform. */
DEVICE void init_tile(struct tile *tile, const struct piece *piece, int rows)
{
    const int wave = warp_uniform(thread_index() / WAVE);
    tile->layout = lane_layout_of(thread_index() % WAVE);
    tile->wave_row = wave % WAVES_M * ATOM;
    tile->wave_column = wave / WAVES_M % WAVES_N * ATOM;
    tile->rows = warp_uniform(rows);
    tile->columns = warp_uniform((int)least(TILE_N, piece->n - piece->column));
    tile->conjugates_b = piece->a.conjugated != piece->b.conjugated;
    tile->conjugates_result = piece->a.conjugated;
    UNROLL
    for (int i = 0; i < ATOMS_M; i++)
        clear_atoms(tile, i);
}

DEVICE int atom_row(const struct tile *tile, int i)
{
    return tile->wave_row + i * WAVES_M * ATOM;
}

DEVICE int atom_column(const struct tile *tile, int j)
{
    return tile->wave_column + j * WAVES_N * ATOM;
}

DEVICE number accumulator_at(const struct tile *tile, int i, int j, int slot)
{
    return conjugate_if(tile->conjugates_result, accumulator_of(&tile->atoms[i][j], slot));
}

/* From now on the terms come from conj(a). */
DEVICE void conjugate_the_sum(struct tile *tile)
{
    tile->conjugates_b = !tile->conjugates_b;
    tile->conjugates_result = !tile->conjugates_result;
    UNROLL
    for (int e = 0; e < ATOMS_M * ATOMS_N * 4; e++) {
        accumulator *im = &tile->atoms[e / 4 % ATOMS_M][e / 4 / ATOMS_M].accumulators[IM][e % 4];
        *im = -*im;
    }
}

#endif
