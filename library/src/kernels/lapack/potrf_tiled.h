/* potrf of any order: out = U^H U, in place in its upper triangle. `b` is `out`, and `a` its adjoint.
 *
 *     U(i, i)^H U(i, j) = A(i, j) - the sum over k < i of U(k, i)^H U(k, j)
 *
 * So a tile off the diagonal is one of trsm's. On the diagonal, each strip of TILE_K rows first factors its
 * own triangle. dataflow.h says how the tiles are shared out. */

#include "kernels/lapack/dataflow.h"

#include "kernels/lapack/cholesky.h"
#include "kernels/lapack/info.h"

/* The strip of U replaces the stage's `b`, and is copied to its `a` for the update of the strips below. */
DEVICE void factor_strip(const struct tile *tile, const struct piece *place, struct stage *stage,
                         struct divisor *divisors, int top)
{
    const int thread = thread_index(), order = (int)least(TILE_K, tile->rows - top);
    number *triangle = &stage->b[top];
    subtract_accumulators(tile, place->alpha, stage, top);
    block_sync();
    if (thread < WARP) {
        const int failed = factor_triangle(triangle, order, thread, 32);
        if (thread < TILE_K) divisors[thread] = make_divisor(triangle[triangle_index(thread, thread)]);
        if (thread == 0) record_info(place, place->row + top == 0, failed ? place->row + top + failed : 0);
    }
    block_sync();
    if (top + TILE_K >= tile->rows) return;
    const int column = top + TILE_K + thread;
    if (column < tile->columns) {
        solve_column(&stage->b[column], triangle, divisors, true);
        UNROLL
        for (int k = 0; k < TILE_K; k++)
            stage->a[k * PITCH_M + column] = stage->b[k * PITCH_N + column];
    }
    block_sync();
}

DEVICE void compute_tile(struct tile *tile, const struct piece *place, struct tile_flags *chain,
                         struct shared_storage *storage)
{
    const int64_t sideways = (place->column - place->row) / TILE_N;
    const enum tile_part part = sideways ? WHOLE_TILE : K_UP_TO_INDEX;
    add_terms_from_above(tile, place, chain, storage, 0, sideways);
    load_tile(storage, true, make_b_loader(&place->b, place, tile, place->row), part, tile->rows);
    if (sideways) {
        if (chain) wait_for_piece(chain, place, sideways);
        load_tile(storage, false, make_a_loader(place, tile, place->row), K_UP_TO_INDEX, tile->rows);
        wait_for_copies();
        solve_stages(tile, place, storage);
    } else {
        wait_for_copies();
        if (IS_COMPLEX) set_diagonal_of_b(storage, true);
        ROLLED
        for (int top = 0; top < tile->rows; top += TILE_K) {
            factor_strip(tile, place, &storage->stages[top / TILE_K], storage->divisors, top);
            multiply_stage(tile, &storage->stages[top / TILE_K], top + TILE_K);
        }
    }
    store_stages(tile, place, storage, part);
}

#include "kernels/schedule/scheduler.h"
