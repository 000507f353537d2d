/* A k-tile of both operands in shared memory, and its product. Element (index, k) is at k * pitch + index. */
#ifndef STAGE_H
#define STAGE_H

#include "kernels/tile/accumulators.h"

enum { PITCH_M = TILE_M + PADDING, PITCH_N = TILE_N + PADDING };

STATIC_ASSERT(TILE_M *TILE_K < 32 * THREADS && TILE_N * TILE_K < 32 * THREADS,
              "a thread's copies fit a 32-bit mask");
STATIC_ASSERT(THREADS % TILE_M == 0 && THREADS % TILE_N == 0, "the threads cover whole columns of a k-tile");
STATIC_ASSERT(TILE_M *TILE_K % THREADS == 0 && TILE_N * TILE_K % THREADS == 0,
              "the threads share a k-tile evenly");

struct ALIGNED(16) stage {
    number a[TILE_K * PITCH_M], b[TILE_K * PITCH_N];
};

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
