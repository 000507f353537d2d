/* A TILE_M x TILE_N tile of accumulators in a block's registers, as atoms.
 *
 * The block's waves form a grid with WAVES_M rows. They take the atoms cyclically, not in blocks, so that
 * each has its share of a triangle or of a tile that the matrix only partly covers. */
#ifndef ACCUMULATORS_H
#define ACCUMULATORS_H

#include "kernels/schedule/piece.h"
#include "kernels/tile/mma_atom.h"

enum { WAVES_N = THREADS / WAVE / WAVES_M };
enum { ATOMS_M = TILE_M / ATOM / WAVES_M, ATOMS_N = TILE_N / ATOM / WAVES_N };
enum { PITCH_M = TILE_M + PADDING, PITCH_N = TILE_N + PADDING };

STATIC_ASSERT(ATOMS_M *ATOM *WAVES_M == TILE_M && ATOMS_N * ATOM * WAVES_N == TILE_N,
              "the waves cover the tile");
STATIC_ASSERT(TILE_M *TILE_K < 32 * THREADS && TILE_N * TILE_K < 32 * THREADS,
              "a thread's copies fit a 32-bit mask");
STATIC_ASSERT(THREADS % TILE_M == 0 && THREADS % TILE_N == 0, "the threads cover whole columns of a k-tile");
STATIC_ASSERT(TILE_M *TILE_K % THREADS == 0 && TILE_N * TILE_K % THREADS == 0,
              "the threads share a k-tile evenly");

struct ALIGNED(16) stage {
    number a[TILE_K * PITCH_M], b[TILE_K * PITCH_N];
};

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

struct right_fragments {
    struct fragment of_atom[ATOMS_N];
};

DEVICE struct fragment left_of(const struct tile *tile, const struct stage *stage, int step, int i)
{
    return load_left(&tile->layout, &stage->a[atom_row(tile, i)], PITCH_M, step);
}

DEVICE struct right_fragments right_of(const struct tile *tile, const struct stage *stage, int step)
{
    struct right_fragments right;
    UNROLL
    for (int j = 0; j < ATOMS_N; j++)
        right.of_atom[j] =
            load_right(&tile->layout, &stage->b[atom_column(tile, j)], PITCH_N, step, tile->conjugates_b);
    return right;
}

/* Adds the stage's product to the atoms inside the matrix, from `first_row` down. */
DEVICE void multiply_stage(struct tile *tile, const struct stage *stage, int first_row)
{
    if (first_row >= tile->rows) return;
    ROLLED
    for (int step = 0; step < STEPS; step += 2) {
        const struct right_fragments right[2] = {right_of(tile, stage, step),
                                                 right_of(tile, stage, step + 1)};
        UNROLL
        for (int i = 0; i < ATOMS_M; i++) {
            if (atom_row(tile, i) < first_row || atom_row(tile, i) >= tile->rows) continue;
            const struct fragment left[2] = {left_of(tile, stage, step, i),
                                             left_of(tile, stage, step + 1, i)};
            UNROLL
            for (int e = 0; e < 2 * ATOMS_N; e++) {
                const int half = e / ATOMS_N, j = e % ATOMS_N;
                if (!USE_MATRIX_UNIT || j == 0 || atom_column(tile, j) < tile->columns)
                    multiply_fragments(&tile->atoms[i][j], &left[half], &right[half].of_atom[j]);
            }
        }
    }
}

#endif
