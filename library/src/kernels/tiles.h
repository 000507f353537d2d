/* gemm, trmm, trsm and trsm_inv of any size, a TILE_M x TILE_N tile of `out` at a time.
 *
 * All four sum a row of tiles of `a` against a column of tiles of `b`, streamed through STAGES slabs of
 * shared memory while the sums stay in registers.
 *
 *        a                 b     out      gemm sums all k terms.
 *   | \         |        | 0 |  |   |     trmm stops at the diagonal, and works upwards, so that in place it
 *   |   \       |        | 1 |  |   |     overwrites only rows that are done with.
 *   | 0 1 \2    |        | 2 |  | # |     trsm works downwards: it reads 0 and 1 from the solution above, and
 *   |       \   |        |   |  |   |     solves 2 as it arrives.
 *
 * trsm_inv has a tile for each diagonal block, and multiplies 2 by that block's inverse in place of solving.
 *
 * A block walks a whole column of a triangular problem's tiles. Where there are too few columns to fill the
 * device, a chained launch gives each tile its own block, which waits for the rows that it needs. */

enum { GROUPS = 1, MAX_M = 0, CHAINS = OPERATION == OP_TRSM || OPERATION == OP_TRMM };

/* The blocks that run together then share their strips of both operands in the cache. */
enum { BAND = OPERATION == OP_GEMM ? 16 : 1 };

#include "kernels/piece.h"

#include "kernels/atom.h"
#include "kernels/chain.h"
#include "kernels/pivot.h"
#include "kernels/walk.h"

#include "kernels/slab.h"
#include "kernels/tile.h"

#include "kernels/diagonal.h"
#include "kernels/stream.h"

enum { WORK_BYTES = sizeof(struct work) };

/* The slabs that meet the diagonal. */
DEVICE void finish_triangle(struct stream *stream, struct tile *tile, const struct piece *piece,
                            struct work *work)
{
    struct feed solution = open_strip(&piece->out, piece, tile, (int64_t)stream->diagonal * DEPTH);
    ROLLED
    for (int passed = 0; passed < tile->rows; passed += DEPTH) {
        const int top = top_of_slab(tile, passed);
        struct stage *arrived, *vacant = advance(stream, work, &arrived);
        fetch_slab(stream, tile, piece, NULL, work, vacant, true);
        if (BY_INVERSES) hand_over_sums(tile, piece->alpha, arrived, top);
        if (OPERATION == OP_TRSM) {
            solve_slab(tile, piece, arrived, work->pivots, top);
            store_slab(&solution, arrived->b, TILE_N, tile->rows - top);
        } else if (piece->unit) {
            set_unit_diagonal(arrived, top);
        }
        multiply_stage(tile, arrived, OPERATION == OP_TRSM ? top + DEPTH : top);
    }
}

DEVICE void sum_tile(struct tile *tile, const struct piece *piece, const struct chain *chain,
                     struct work *work, int64_t row)
{
    /* The inner loop multiplies every atom, which pays if few lie outside the matrix. */
    const int atoms = (tile->rows + ATOM - 1) / ATOM * ((tile->columns + ATOM - 1) / ATOM);
    const bool nearly_whole = atoms * ATOM * ATOM * 8 >= TILE_M * TILE_N * 7;
    struct stream stream = open_stream(tile, piece, chain, row);
    ROLLED
    for (int slot = 0; slot < AHEAD; slot++)
        fetch_slab(&stream, tile, piece, chain, work, &work->stages[slot], false);
    ROLLED
    while (stream.fetched - AHEAD < stream.diagonal) {
        if (nearly_whole && stream.fetched < stream.ready) {
            sum_whole_slabs(&stream, tile, work);
            continue;
        }
        struct stage *arrived, *vacant = advance(&stream, work, &arrived);
        fetch_slab(&stream, tile, piece, chain, work, vacant, false);
        multiply_stage(tile, arrived, 0);
    }
    if (TRIANGULAR) finish_triangle(&stream, tile, piece, work);
}

/* How far the first tile starts above the matrix. A triangle's short tile goes on top, where sums are
 * shortest, but inverses fix the tiles: their short block is the last as they are stored. */
DEVICE int rise_of_tiles(const struct piece *piece)
{
    if (BY_INVERSES) return is_reversed(&piece->c) ? (int)(-piece->m & (TILE_M - 1)) : 0;
    return TRIANGULAR ? (int)(-piece->m & (TILE_M - DEPTH)) : 0;
}

DEVICE void compute(const struct piece *piece, struct chain *chain, char *shared)
{
    const int tiles = TRIANGULAR ? (int)((piece->row_end - piece->row + TILE_M - 1) / TILE_M) : 1;
    const int raised = rise_of_tiles(piece);
    ROLLED
    for (int done = 0; done < tiles; done++) {
        const int64_t top =
            piece->row + (int64_t)(OPERATION == OP_TRMM ? tiles - 1 - done : done) * TILE_M - raised;
        const int64_t row = top > 0 ? top : 0;
        struct tile tile;
        if (done > 0) block_sync();
        open_tile(&tile, piece, (int)(least(top + TILE_M, piece->m) - row));
        if (piece->k > 0) sum_tile(&tile, piece, chain, (struct work *)shared, row);
        if (OPERATION == OP_TRSM && piece->k == 0) clear_tile(&tile, piece, row);
        if (OPERATION == OP_TRMM && chain) await_readers(chain, piece);
        if (OPERATION != OP_TRSM) store_tile(&tile, piece, row);
    }
    if (OPERATION == OP_TRSM && chain) {
        block_sync();
        if (thread_index() == 0) announce(chain, piece->item);
    }
}

#include "kernels/deal.h"
