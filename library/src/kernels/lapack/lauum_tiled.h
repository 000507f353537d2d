/* lauum: out = a b, for an upper triangle `a` and a lower triangle `b` that both lie in `out`. It ends an
 * inversion, as U^-1 L^-1 or as L^-H L^-1. `unit` is that of `b`, and the form may keep `out` to its lower
 * half.
 *
 *     out(i, j) = the sum over k >= max(i, j) of a(i, k) b(k, j)
 *
 * The tile that this overwrites is read only by those above it and to its left. In a chained launch a tile's
 * flag says that it has read its terms. dataflow.h says how the tiles are shared out. */

#include "kernels/lapack/dataflow.h"
#include "kernels/tile/epilogue.h"

/* Those in its column, and those in the row of `a` that it is part of. */
DEVICE void wait_for_other_readers(struct tile_flags *chain, const struct piece *place)
{
    const int64_t i = place->row / TILE_M, j = place->column / TILE_N;
    signal_piece(chain, place);
    for (int64_t above = thread_index(); above < i; above += THREADS)
        wait_for_tile(chain, predecessor(place, above));
    for (int64_t left = thread_index(); left < j; left += THREADS)
        wait_for_tile(chain, predecessor(place, least(i, j)) - 1 - left);
    block_sync();
}

DEVICE void compute_tile(struct tile *tile, const struct piece *place, struct tile_flags *chain,
                         struct shared_storage *storage)
{
    const int64_t first_k = place->row > place->column ? place->row : place->column;
    const int k_count = (int)least(TILE_M, place->m - first_k);
    const bool b_is_triangle = place->column == first_k;
    load_tile(storage, false, make_a_loader(place, tile, first_k),
              place->row == first_k ? K_FROM_INDEX : WHOLE_TILE, k_count);
    load_tile(storage, true, make_b_loader(&place->b, place, tile, first_k),
              !b_is_triangle ? WHOLE_TILE
              : place->unit  ? K_AFTER_INDEX
                             : K_FROM_INDEX,
              k_count);
    wait_for_copies();
    if (b_is_triangle && place->unit) set_diagonal_of_b(storage, false);
    multiply_stages(tile, storage, k_count);
    if (first_k + TILE_M < place->m) add_terms(tile, place, storage, first_k + TILE_M, place->m);
    if (chain) wait_for_other_readers(chain, place);
    store_tile(tile, place, place->row);
}

#include "kernels/schedule/scheduler.h"
