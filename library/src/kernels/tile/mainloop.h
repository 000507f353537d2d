/* The mainloop: takes the k-tiles of one tile's sum through a ring of STAGES stages of shared memory. AHEAD
 * of them are in flight while one is multiplied. */
#ifndef MAINLOOP_H
#define MAINLOOP_H

#include "kernels/device/divide.h"
#include "kernels/schedule/flags.h"
#include "kernels/tile/loader.h"
#include "kernels/tile/stage.h"
#include "kernels/tile/symmetric.h"

/* A sequential operation takes its diagonal tiles by itself, and uses the mainloop as gemm does. */
enum { MEETS_DIAGONAL = IS_TRIANGULAR && !IS_SEQUENTIAL };

enum { AHEAD = PREFETCHES ? 1 : STAGES - 1 };

struct shared_storage {
    struct stage stages[STAGES];
    struct divisor divisors[TILE_K];
    int unsolved_tiles;
};

/* Positions count k-tiles. */
struct mainloop {
    struct loader a, b;
    int fetched;
    int ready;    /* up to here, k-tiles are whole, off the diagonal and known to be written */
    int diagonal; /* where it starts; in gemm, the end */
    int slot;     /* of the stage that is multiplied next */
    int64_t row;  /* the tile's first */
};

DEVICE struct loader make_b_loader(const struct matrix *b, const struct piece *piece, const struct tile *tile,
                                   int64_t row)
{
    return make_loader(element(b, row, piece->column), b->column_step, b->row_step, TILE_N, tile->columns);
}

/* Whether the last k-tile before the diagonal, or in gemm the end, may be short. */
enum { RAGGED = !MEETS_DIAGONAL || BY_INVERSES };

DEVICE int64_t k_before_diagonal(const struct mainloop *mainloop, const struct piece *piece)
{
    return MEETS_DIAGONAL && reaches_diagonal(piece, mainloop->row) ? diagonal_term(piece, mainloop->row)
                                                                    : piece->k;
}

DEVICE struct mainloop start_mainloop(const struct tile *tile, const struct piece *piece,
                                      const struct tile_flags *chain, int64_t row)
{
    const struct matrix *a = &piece->a;
    struct mainloop mainloop;
    mainloop.a = make_loader(element(a, row, 0), a->row_step, a->column_step, TILE_M, tile->rows);
    struct matrix b = piece->b; /* a copy: a choice of addresses would keep the whole piece in memory */
    if (SOLVES && row > 0)
        b.origin = piece->out.origin, b.row_step = piece->out.row_step,
        b.column_step = piece->out.column_step;
    mainloop.b = make_b_loader(&b, piece, tile, 0);
    mainloop.row = row;
    const uint64_t k_count = (uint64_t)k_before_diagonal(&mainloop, piece);
    mainloop.diagonal = (int)((k_count + (RAGGED ? K_TILE_TERMS - 1 : 0)) / K_TILE_TERMS);
    mainloop.ready = OPERATION == OP_TRSM && chain ? 0 : (int)(k_count / K_TILE_TERMS);
    if (IS_SYMM) mainloop.ready = (int)(row / TILE_K);
    mainloop.fetched = mainloop.slot = 0;
    return mainloop;
}

/* The first row, within the tile, of the diagonal's k-tile that comes after `passed` rows. */
DEVICE int top_of_k_tile(const struct tile *tile, int passed)
{
    return BY_INVERSES ? ((tile->rows - 1) & -TILE_K) - passed : passed;
}

/* The inverses are stored as if they lay along the diagonal of `c`, each moved back by its first index. */
DEVICE void turn_to_inverse(struct mainloop *mainloop, const struct tile *tile, const struct piece *piece)
{
    const struct matrix *c = &piece->c;
    const int64_t row = mainloop->row, last_k_tile = row + top_of_k_tile(tile, 0);
    const int64_t first_index = is_reversed(c) ? piece->m - row - tile->rows : row;
    mainloop->a = make_loader(element(c, row, last_k_tile) - first_index, c->row_step, c->column_step, TILE_M,
                              tile->rows);
    mainloop->b = make_b_loader(&piece->b, piece, tile, last_k_tile);
    turn_back(&mainloop->a, c->column_step);
    turn_back(&mainloop->b, piece->b.row_step);
}

/* Waits for the next tile of the solution. Most were solved long ago, so one look covers several. One thread
 * looks for all, since the answer decides which barriers the block meets next. */
DEVICE void wait_for_solution(struct mainloop *mainloop, const struct piece *piece,
                              const struct tile_flags *chain, struct shared_storage *storage)
{
    const int k_tiles = TILE_M / TILE_K,
              above = (mainloop->diagonal - mainloop->ready + k_tiles - 1) / k_tiles;
    block_sync();
    if (thread_index() == 0) {
        const int nearer = (above + 1) / 2;
        const bool skips = nearer < above && is_done(chain, predecessor(piece, piece->position - nearer));
        if (!skips) wait_for_tile(chain, predecessor(piece, piece->position - above));
        storage->unsolved_tiles = (skips ? nearer : above) - 1;
    }
    block_sync();
    mainloop->ready = mainloop->diagonal - storage->unsolved_tiles * k_tiles;
}

/* The k-tiles of symm that the steady state does not take. `b` goes first, since `a` may wait for its loads.
 */
DEVICE void load_symmetric_k_tile(struct mainloop *mainloop, const struct tile *tile,
                                  const struct piece *piece, struct stage *stage)
{
    const int64_t first_k = (int64_t)mainloop->fetched * TILE_K;
    const int k_count = (int)least(TILE_K, piece->k - first_k);
    load_part(&mainloop->b, stage->b, TILE_N, mask_of_k(&mainloop->b, TILE_N, k_count), 0, 1);
    if (first_k == piece->row + TILE_M) mainloop->a = make_mirrored_loader(piece, tile);
    const unsigned mask = mask_of_k(&mainloop->a, TILE_M, k_count);
    if (first_k >= piece->row && first_k < piece->row + TILE_M)
        load_across_diagonal(&mainloop->a, stage->a, piece, first_k, mask);
    else
        load_part(&mainloop->a, stage->a, TILE_M, mask, 0, 1);
}

/* Once the k-tile to be multiplied is the first past the diagonal, the steady state may resume. */
DEVICE void pass_the_diagonal(struct mainloop *mainloop, struct tile *tile, const struct piece *piece)
{
    if (mainloop->fetched - AHEAD != mainloop->row / TILE_K + DIAGONAL_K_TILES) return;
    if (IS_COMPLEX && piece->form.symmetry == HERMITIAN_FORM) conjugate_the_sum(tile);
    mainloop->ready = (int)(piece->k / TILE_K);
}

/* Starts the next k-tile's copies, if there is one. `late` says that the mainloop has reached the diagonal.
 */
DEVICE void load_k_tile(struct mainloop *mainloop, const struct tile *tile, const struct piece *piece,
                        const struct tile_flags *chain, struct shared_storage *storage, struct stage *stage,
                        bool late)
{
    const bool on_diagonal = MEETS_DIAGONAL && (late || mainloop->fetched >= mainloop->diagonal);
    const int passed = on_diagonal ? (mainloop->fetched - mainloop->diagonal) * TILE_K : 0;
    if (IS_SYMM) {
        if (mainloop->fetched < mainloop->diagonal) load_symmetric_k_tile(mainloop, tile, piece, stage);
    } else if (MEETS_DIAGONAL && reaches_diagonal(piece, mainloop->row)
                   ? passed < tile->rows
                   : mainloop->fetched < mainloop->diagonal) {
        if (BY_INVERSES && !late && mainloop->fetched == mainloop->diagonal)
            turn_to_inverse(mainloop, tile, piece);
        const int top = top_of_k_tile(tile, passed);
        const int k_count = on_diagonal ? tile->rows - top
                            : !RAGGED || mainloop->fetched < mainloop->ready
                                ? (int)K_TILE_TERMS
                                : (int)(k_before_diagonal(mainloop, piece) & (K_TILE_TERMS - 1));
        const unsigned mask = on_diagonal ? mask_of_triangle(&mainloop->a, TILE_M, !piece->unit - top)
                                          : mask_of_k(&mainloop->a, TILE_M, k_count);
        load_part(&mainloop->a, stage->a, TILE_M, mask, 0, 1);
        if (OPERATION == OP_TRSM && !late && mainloop->fetched == mainloop->diagonal &&
            mainloop->diagonal > 0)
            mainloop->b = make_b_loader(&piece->b, piece, tile, (int64_t)mainloop->diagonal * TILE_K);
        if (OPERATION == OP_TRSM && !on_diagonal && mainloop->fetched >= mainloop->ready)
            wait_for_solution(mainloop, piece, chain, storage);
        load_part(&mainloop->b, stage->b, TILE_N, mask_of_k(&mainloop->b, TILE_N, k_count), 0, 1);
    }
    copy_commit();
    mainloop->fetched++;
}

/* Waits for the next k-tile, and returns the stage before it, which is now free. */
DEVICE struct stage *wait_for_stage(struct mainloop *mainloop, struct shared_storage *storage,
                                    struct stage **arrived)
{
    const int slot = mainloop->slot;
    copy_wait(AHEAD - 1);
    block_sync();
    if (PREFETCHES) {
        store_prefetched(&mainloop->a, storage->stages->a, TILE_M);
        store_prefetched(&mainloop->b, storage->stages->b, TILE_N);
        block_sync();
    }
    mainloop->slot = slot == STAGES - 1 ? 0 : slot + 1;
    *arrived = &storage->stages[slot];
    return &storage->stages[slot == 0 ? STAGES - 1 : slot - 1];
}

/* The steady state, where large problems spend their time, for as long as the k-tiles to fetch are ready. A
 * round multiplies one row of atoms for one step, after it has asked for the next round's fragments. A
 * k-tile's last round comes after the next k-tile's barrier, so that the arithmetic never waits for shared
 * memory. */
enum { ROUNDS = STEPS * ATOMS_M };

/* The rounds that share a k-tile's copies. Real double products have the fewest cycles for each byte, and the
 * matrix units wait less if their copies are over early. A small tile lacks the registers for that. */
enum { COPIES_EARLY = USE_MATRIX_UNIT && IS_DOUBLE && !IS_COMPLEX && ROUNDS >= 8 };
enum { COPYING_ROUNDS = COPIES_BLOCK || PREFETCHES ? 1 : COPIES_EARLY ? ROUNDS / 2 : ROUNDS - 1 };

DEVICE void run_steady_state(struct mainloop *mainloop, struct tile *tile, struct shared_storage *storage)
{
    struct stage *stage, *vacant = wait_for_stage(mainloop, storage, &stage);
    struct right_fragments right[2];
    struct fragment left[2];
    right[0] = right_of(tile, stage, 0);
    left[0] = left_of(tile, stage, 0, 0);
    ROLLED
    for (; mainloop->fetched < mainloop->ready; mainloop->fetched++) {
        UNROLL
        for (int round = 0; round < ROUNDS; round++) {
            const int next = (round + 1) % ROUNDS, step = next / ATOMS_M;
            if (next == 0) {
                copy_commit();
                vacant = wait_for_stage(mainloop, storage, &stage);
            }
            if (next % ATOMS_M == 0) right[step % 2] = right_of(tile, stage, step);
            left[next % 2] = left_of(tile, stage, step, next % ATOMS_M);
            UNROLL
            for (int j = 0; j < ATOMS_N; j++)
                multiply_fragments(&tile->atoms[round % ATOMS_M][j], &left[round % 2],
                                   &right[round / ATOMS_M % 2].of_atom[j]);
            UNROLL
            for (int j = 0; j < ATOMS_N; j++)
                compute_now(&tile->atoms[round % ATOMS_M][j]);
            if (round >= COPYING_ROUNDS) continue;
            load_part(&mainloop->a, vacant->a, TILE_M, mask_of_k(&mainloop->a, TILE_M, K_TILE_TERMS), round,
                      COPYING_ROUNDS);
            load_part(&mainloop->b, vacant->b, TILE_N, mask_of_k(&mainloop->b, TILE_N, K_TILE_TERMS), round,
                      COPYING_ROUNDS);
        }
    }
    mainloop->slot = (int)(stage - storage->stages); /* it has arrived, but is still to be multiplied */
}

/* Starts the mainloop, and runs it as far as the diagonal, or in gemm to the end. */
DEVICE struct mainloop run_mainloop(struct tile *tile, const struct piece *piece,
                                    const struct tile_flags *chain, struct shared_storage *storage,
                                    int64_t row)
{
    /* The steady state multiplies every atom with no test, which pays if few lie outside the matrix. */
    const int atoms = (tile->rows + ATOM - 1) / ATOM * ((tile->columns + ATOM - 1) / ATOM);
    const bool nearly_whole = atoms * ATOM * ATOM * 8 >= TILE_M * TILE_N * 7;
    struct mainloop mainloop = start_mainloop(tile, piece, chain, row);
    ROLLED
    for (int slot = 0; slot < AHEAD; slot++)
        load_k_tile(&mainloop, tile, piece, chain, storage, &storage->stages[slot], false);
    ROLLED
    while (mainloop.fetched - AHEAD < mainloop.diagonal) {
        if (IS_SYMM) pass_the_diagonal(&mainloop, tile, piece);
        if (nearly_whole && mainloop.fetched < mainloop.ready) {
            run_steady_state(&mainloop, tile, storage);
            continue;
        }
        struct stage *arrived, *vacant = wait_for_stage(&mainloop, storage, &arrived);
        load_k_tile(&mainloop, tile, piece, chain, storage, vacant, false);
        multiply_stage(tile, arrived, 0);
    }
    return mainloop;
}

#endif
