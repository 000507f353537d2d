/* gemm, trmm and trsm of any size, a TILE_M x TILE_N tile of `out` at a time.
 *
 * All three sum a row of tiles of `a` against a column of tiles of `b`, streamed through STAGES slabs of
 * shared memory while the sums stay in registers.
 *
 *        a                 b     out      gemm sums all k terms.
 *   | \         |        | 0 |  |   |     trmm stops at the diagonal, and works upwards, so that in place it
 *   |   \       |        | 1 |  |   |     overwrites only rows that are done with.
 *   | 0 1 \2    |        | 2 |  | # |     trsm works downwards: it reads 0 and 1 from the solution above, and
 *   |       \   |        |   |  |   |     solves 2 as it arrives.
 *
 * A block walks a whole column of a triangular problem's tiles. Where there are too few columns to fill the
 * device, a chained launch gives each tile its own block, which waits for the rows that it needs. */

enum { GROUPS = 1, MAX_M = 0, CHAINS = OPERATION != OP_GEMM };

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

struct work {
    struct stage stages[STAGES];
    struct pivot pivots[DEPTH];
};
enum { WORK_BYTES = sizeof(struct work) };

/* The slabs of one tile's sum. */
struct stream {
    struct feed a, b;
    int64_t row; /* of the tile */
    int64_t terms, fetched;
    int64_t ready; /* terms of `b` that are known to be written */
    int slot;      /* of the stage that is multiplied next */
};

DEVICE struct feed open_b(const struct matrix *b, const struct piece *piece, int64_t row)
{
    return open_feed(element(b, row, piece->column), b->column_step, b->row_step, TILE_N);
}

/* Waits for the next tile of the solution. Most were solved long ago, so one look covers several. */
DEVICE void await_solution(struct stream *stream, const struct piece *piece, const struct chain *chain)
{
    const int64_t next = stream->ready / TILE_M, further = next + (piece->rank - next) / 2;
    const bool skips = further > next && is_done(chain, item_of_rank(piece, further));
    if (!skips) await(chain, item_of_rank(piece, next));
    stream->ready = ((skips ? further : next) + 1) * TILE_M;
}

DEVICE void fetch_slab(struct stream *stream, const struct tile *tile, const struct piece *piece,
                       const struct chain *chain, struct stage *stage)
{
    const int64_t left = stream->terms - stream->fetched, to_diagonal = stream->row - stream->fetched;
    if (left > 0) {
        const int terms = (int)least(DEPTH, left);
        const int slant = TRIANGULAR ? (int)least(DEPTH, to_diagonal + !piece->unit) : (int)DEPTH;
        fetch_part(&stream->a, stage->a, TILE_M, mask_of_slab(&stream->a, TILE_M, tile->rows, terms, slant),
                   0, 1);
        if (OPERATION == OP_TRSM && to_diagonal == 0) stream->b = open_b(&piece->b, piece, stream->row);
        if (OPERATION == OP_TRSM && to_diagonal > 0 && stream->fetched >= stream->ready)
            await_solution(stream, piece, chain);
        fetch_part(&stream->b, stage->b, TILE_N,
                   mask_of_slab(&stream->b, TILE_N, tile->columns, terms, DEPTH), 0, 1);
    }
    copy_commit();
    stream->fetched += DEPTH;
}

/* Waits for the next slab, and returns the stage before it, which is now free. */
DEVICE struct stage *advance(struct stream *stream, struct work *work, struct stage **arrived)
{
    const int slot = stream->slot;
    copy_wait(STAGES - 2);
    block_sync();
    stream->slot = slot == STAGES - 1 ? 0 : slot + 1;
    *arrived = &work->stages[slot];
    return &work->stages[slot == 0 ? STAGES - 1 : slot - 1];
}

/* The inner loop of large problems: no edges, and copies spread among the products. */
DEVICE void sum_whole_slabs(struct stream *stream, struct tile *tile, struct work *work, int count)
{
    ROLLED
    for (int slab = 0; slab < count; slab++) {
        struct stage *arrived, *vacant = advance(stream, work, &arrived);
        UNROLL
        for (int step = 0; step < STEPS; step++) {
            multiply_step(tile, arrived, step, true, 0);
            fetch_part(&stream->a, vacant->a, TILE_M, ~0u, step, STEPS);
            fetch_part(&stream->b, vacant->b, TILE_N, ~0u, step, STEPS);
        }
        copy_commit();
    }
    stream->fetched += (int64_t)count * DEPTH;
}

DEVICE void sum_any_slab(struct stream *stream, struct tile *tile, const struct piece *piece,
                         const struct chain *chain, struct work *work)
{
    const int64_t past_diagonal = stream->fetched - (STAGES - 1) * DEPTH - stream->row;
    const bool on_diagonal = TRIANGULAR && past_diagonal >= 0;
    const int top = on_diagonal ? (int)past_diagonal : 0;
    struct stage *arrived, *vacant = advance(stream, work, &arrived);
    fetch_slab(stream, tile, piece, chain, vacant);
    if (OPERATION == OP_TRSM && on_diagonal) solve_slab(tile, piece, arrived, work->pivots, stream->row, top);
    if (OPERATION == OP_TRMM && on_diagonal && piece->unit) {
        if (thread_index() < DEPTH)
            arrived->a[top + triangle_index(thread_index(), thread_index())] = make_number(1, 0);
        block_sync();
    }
    const int first_row = OPERATION == OP_TRSM && on_diagonal ? top + DEPTH : top;
    if (first_row >= tile->rows) return;
    ROLLED
    for (int steps = 0; steps < STEPS; steps += 2) {
        multiply_step(tile, arrived, steps, false, first_row);
        multiply_step(tile, arrived, steps + 1, false, first_row);
    }
}

DEVICE void sum_tile(struct tile *tile, const struct piece *piece, const struct chain *chain,
                     struct work *work, int64_t row)
{
    const bool solves = OPERATION == OP_TRSM;
    struct stream stream;
    stream.a = open_feed(element(&piece->a, row, 0), piece->a.row_step, piece->a.column_step, TILE_M);
    stream.b = open_b(solves ? &piece->out : &piece->b, piece, 0);
    stream.row = row;
    stream.terms = TRIANGULAR ? row + tile->rows : piece->k;
    stream.ready = !TRIANGULAR ? piece->k : solves && chain ? 0 : row;
    stream.fetched = stream.slot = 0;

    ROLLED
    for (int slot = 0; slot < STAGES - 1; slot++)
        fetch_slab(&stream, tile, piece, chain, &work->stages[slot]);
    ROLLED
    while (stream.fetched - (STAGES - 1) * DEPTH < stream.terms) {
        const int whole_slabs = (int)least((stream.ready - stream.fetched) / DEPTH, 1 << 30);
        if (whole_slabs > 0 && tile->rows == TILE_M && tile->columns == TILE_N)
            sum_whole_slabs(&stream, tile, work, whole_slabs);
        else
            sum_any_slab(&stream, tile, piece, chain, work);
    }
}

DEVICE void compute(const struct piece *piece, struct chain *chain, char *shared)
{
    const int tiles = TRIANGULAR ? (int)((piece->row_end - piece->row + TILE_M - 1) / TILE_M) : 1;
    ROLLED
    for (int done = 0; done < tiles; done++) {
        const int64_t row = piece->row + (int64_t)(OPERATION == OP_TRMM ? tiles - 1 - done : done) * TILE_M;
        struct tile tile;
        if (done > 0) block_sync();
        open_tile(&tile, piece, row);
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
