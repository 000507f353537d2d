/* trtri of any order: a out = identity, for a lower triangle L that `out` may replace.
 *
 *     L(i, i) X(i, j) = I(i, j) - the sum over j <= k < i of L(i, k) X(k, j)
 *
 * In place, X(i, j) overwrites a tile that only those to its left have read. dataflow.h says how the tiles
 * are shared out. */

#include "kernels/lapack/dataflow.h"

DEVICE void compute_tile(struct tile *tile, const struct piece *place, struct tile_flags *chain,
                         struct shared_storage *storage)
{
    const int64_t row = place->row, column = place->column;
    const bool in_place = place->a.origin == place->out.origin;
    if (column < row) {
        load_tile(storage, false, make_a_loader(place, tile, column), WHOLE_TILE, TILE_M);
        if (chain) wait_for_piece(chain, place, (row - column) / TILE_M * place->position_step);
        load_tile(storage, true, make_b_loader(&place->b, place, tile, column),
                  place->unit ? K_AFTER_INDEX : K_FROM_INDEX, TILE_M);
        wait_for_copies();
        if (place->unit) set_diagonal_of_b(storage, false);
        multiply_stages(tile, storage, TILE_M);
        add_terms_from_above(tile, place, chain, storage, column + TILE_M, 0);
    }
    load_tile(storage, false, make_a_loader(place, tile, row), place->unit ? K_BEFORE_INDEX : K_UP_TO_INDEX,
              tile->rows);
    ROLLED
    for (int e = thread_index(); e < TILE_M * TILE_N; e += THREADS) {
        const int i = e / TILE_N, j = e % TILE_N;
        storage->stages[i / TILE_K].b[i % TILE_K * PITCH_N + j] =
            make_number((real)(row + i == column + j), 0);
    }
    wait_for_copies();
    solve_stages(tile, place, storage);
    if (chain && in_place && column > 0) wait_for_piece(chain, place, 1);
    store_stages(tile, place, storage,
                 column < row              ? WHOLE_TILE
                 : place->unit && in_place ? K_AFTER_INDEX
                                           : K_FROM_INDEX);
}

#include "kernels/schedule/scheduler.h"
