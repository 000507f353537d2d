/* gemm, trmm, trsm and trsm_inv of any size, a TILE_M x TILE_N tile of `out` at a time.
 *
 * All four multiply a row of tiles of `a` by a column of tiles of `b`. The mainloop brings both through
 * STAGES stages of shared memory, TILE_K columns at a time, while the accumulators stay in registers.
 *
 *        a                 b     out      gemm, out = alpha a b + beta c, sums over all of k.
 *   | \         |        | 0 |  |   |     trmm, out = alpha a b, stops at the diagonal. It works upwards, so
 *   |   \       |        | 1 |  |   |     that in place it overwrites only rows that are done with.
 *   | 0 1 \2    |        | 2 |  | # |     trsm, a out = alpha b, works downwards: it reads 0 and 1 from the
 *   |       \   |        |   |  |   |     solution above, and solves 2 as it arrives.
 *
 * symm is gemm with the loader of symmetric.h, and syrk is gemm with a form that masks the epilogue.
 * trsm_inv has a tile for each diagonal block, and multiplies 2 by that block's inverse in place of solving.
 *
 * A block takes a whole column of a triangular problem's tiles. Where there are too few columns to fill the
 * device, a chained launch gives each tile its own block, which waits for the rows that it needs. A chained
 * gemm is serial split-K. A split trmm also cuts each tile's sum, since the last row's are the longest. */

enum { GROUPS = 1, MAX_M = 0, RASTER_GROUP = OPERATION == OP_GEMM ? 16 : 1 };

#include "kernels/tile/diagonal.h"
#include "kernels/tile/epilogue.h"
#include "kernels/tile/mainloop.h"

enum { STORAGE_BYTES = sizeof(struct shared_storage) };

/* The k-tiles that meet the diagonal. */
DEVICE void finish_triangle(struct mainloop *mainloop, struct tile *tile, const struct piece *piece,
                            struct shared_storage *storage)
{
    struct loader solution = make_b_loader(&piece->out, piece, tile, (int64_t)mainloop->diagonal * TILE_K);
    ROLLED
    for (int passed = 0; passed < tile->rows; passed += TILE_K) {
        const int top = top_of_k_tile(tile, passed);
        struct stage *arrived, *vacant = wait_for_stage(mainloop, storage, &arrived);
        load_k_tile(mainloop, tile, piece, NULL, storage, vacant, true);
        if (BY_INVERSES) move_accumulators_to_b(tile, piece->alpha, arrived, top);
        if (OPERATION == OP_TRSM) {
            solve_k_tile(tile, piece, arrived, storage->divisors, top);
            store_k_tile(&solution, arrived->b, TILE_N, tile->rows - top);
        } else if (piece->unit) {
            set_unit_diagonal(arrived, top);
        }
        multiply_stage(tile, arrived, OPERATION == OP_TRSM ? top + TILE_K : top);
    }
}

/* How far the first tile starts above the matrix. If the order is no multiple of TILE_M, one tile is short,
 * and it costs least on top, where the sums are shortest. trsm_inv has no choice: its tiles are the inverted
 * blocks, of which the last in storage is short. */
DEVICE int first_tile_offset(const struct piece *piece)
{
    if (BY_INVERSES) return is_reversed(&piece->c) ? (int)(-piece->m & (TILE_M - 1)) : 0;
    return IS_TRIANGULAR ? (int)(-piece->m & (TILE_M - TILE_K)) : 0;
}

DEVICE void compute(const struct piece *piece, struct tile_flags *chain, char *shared)
{
    const int tiles = IS_TRIANGULAR ? (int)tiles_in(piece->row_end - piece->row, TILE_M) : 1;
    const int offset = first_tile_offset(piece);
    ROLLED
    for (int done = 0; done < tiles; done++) {
        const int64_t top =
            piece->row + (int64_t)(OPERATION == OP_TRMM ? tiles - 1 - done : done) * TILE_M - offset;
        const int64_t row = top > 0 ? top : 0;
        struct tile tile;
        if (done > 0) block_sync();
        init_tile(&tile, piece, (int)(least(top + TILE_M, piece->m) - row));
        if (piece->k > 0) {
            struct mainloop mainloop =
                run_mainloop(&tile, piece, chain, (struct shared_storage *)shared, row);
            if (IS_TRIANGULAR && reaches_diagonal(piece, row))
                finish_triangle(&mainloop, &tile, piece, (struct shared_storage *)shared);
        }
        if (OPERATION == OP_TRSM && piece->k == 0) clear_tile(&tile, piece, row);
        if (OPERATION == OP_TRMM && chain) wait_for_readers(chain, piece);
        if (OPERATION == OP_GEMM) wait_for_earlier_slice(chain, piece);
        if (OPERATION != OP_TRSM) store_tile(&tile, piece, row);
    }
    if (OPERATION != OP_TRMM) signal_piece(chain, piece);
}

#include "kernels/schedule/scheduler.h"
