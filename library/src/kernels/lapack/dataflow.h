/* What potrf, trtri and lauum share. Each works through a square in place, tile by tile and row by row.
 *
 * A tile's sum over whole tiles of `a` and `b` is gemm's mainloop. The pair of tiles that meets the diagonal
 * comes into shared memory all at once, for which there are TILE_M / TILE_K stages.
 *
 * A block takes a whole problem, whose tiles then stay in the cache between their uses. A chained launch
 * gives each tile its own block, which adds the terms of its sum as they become known. So later rows get
 * ahead with their updates while the diagonal is being factored: the look-ahead needs no code of its own.
 *
 * The template defines compute_tile(), and includes the scheduler. */
#ifndef DATAFLOW_H
#define DATAFLOW_H

enum { GROUPS = 1, MAX_M = 0, RASTER_GROUP = 1 };

#include "kernels/tile/diagonal.h"
#include "kernels/tile/mainloop.h"

STATIC_ASSERT(TILE_M == TILE_N && STAGES * TILE_K == TILE_M, "the stages hold a pair of square tiles");

enum { STORAGE_BYTES = sizeof(struct shared_storage) };

/* `place` is the piece with the tile's own row and column. */
DEVICE void compute_tile(struct tile *tile, const struct piece *place, struct tile_flags *chain,
                         struct shared_storage *storage);

/* The elements of a tile to copy. An index is a row of `a` or a column of `b`. */
enum tile_part { WHOLE_TILE, K_BEFORE_INDEX, K_UP_TO_INDEX, K_FROM_INDEX, K_AFTER_INDEX };

DEVICE unsigned mask_of_part(const struct loader *loader, enum tile_part part, int top, int k_count)
{
    const unsigned inside = mask_of_k(loader, TILE_M, k_count - top);
    const unsigned before =
        mask_of_triangle(loader, TILE_M, (part == K_UP_TO_INDEX || part == K_AFTER_INDEX) - top);
    return part == WHOLE_TILE ? inside : inside & (part >= K_FROM_INDEX ? ~before : before);
}

/* Starts the copies, with zeros for the rest of the tile. */
DEVICE void load_tile(struct shared_storage *storage, bool is_b, struct loader loader, enum tile_part part,
                      int k_count)
{
    ROLLED
    for (int top = 0; top < k_count; top += TILE_K) {
        struct stage *stage = &storage->stages[top / TILE_K];
        load_part(&loader, is_b ? stage->b : stage->a, TILE_M, mask_of_part(&loader, part, top, k_count), 0,
                  1);
    }
}

DEVICE struct loader make_a_loader(const struct piece *place, const struct tile *tile, int64_t column)
{
    const struct matrix *a = &place->a;
    return make_loader(element(a, place->row, column), a->row_step, a->column_step, TILE_M, tile->rows);
}

DEVICE void wait_for_copies(void)
{
    copy_commit();
    copy_wait(0);
    block_sync();
}

/* The stages' `b` becomes the tile of `out`. */
DEVICE void store_stages(const struct tile *tile, const struct piece *place,
                         const struct shared_storage *storage, enum tile_part part)
{
    struct loader loader = make_b_loader(&place->out, place, tile, place->row);
    ROLLED
    for (int top = 0; top < tile->rows; top += TILE_K) {
        copy_from_shared(&loader.iterator, storage->stages[top / TILE_K].b, 0, copies_per_k_tile(TILE_N),
                         mask_of_part(&loader, part, top, tile->rows));
        loader.iterator.global += loader.rewind;
    }
}

/* Sets the diagonal of the stages' `b` to 1, or with `keeps_real_part` only makes it real. */
DEVICE void set_diagonal_of_b(struct shared_storage *storage, bool keeps_real_part)
{
    const int i = thread_index() % TILE_M;
    number *diagonal = &storage->stages[i / TILE_K].b[i % TILE_K * PITCH_N + i];
    if (thread_index() < TILE_M) *diagonal = make_number(keeps_real_part ? diagonal->part[RE] : 1, 0);
    block_sync();
}

/* Adds the product of the pair of tiles in the stages, and frees them. */
DEVICE void multiply_stages(struct tile *tile, const struct shared_storage *storage, int k_count)
{
    ROLLED
    for (int top = 0; top < k_count; top += TILE_K)
        multiply_stage(tile, &storage->stages[top / TILE_K], 0);
    block_sync();
}

/* b = a^-1 (b - accumulators) in the stages, for a lower triangle `a`. */
DEVICE void solve_stages(struct tile *tile, const struct piece *place, struct shared_storage *storage)
{
    ROLLED
    for (int top = 0; top < tile->rows; top += TILE_K) {
        solve_k_tile(tile, place, &storage->stages[top / TILE_K], storage->divisors, top);
        multiply_stage(tile, &storage->stages[top / TILE_K], top + TILE_K);
    }
}

/* Adds the terms from `first_k` up to `end_k`, and frees the stages. */
DEVICE void add_terms(struct tile *tile, const struct piece *place, struct shared_storage *storage,
                      int64_t first_k, int64_t end_k)
{
    struct piece terms = *place;
    terms.a.origin = element(&place->a, 0, first_k);
    terms.b.origin = element(&place->b, first_k, 0);
    terms.k = end_k - first_k;
    run_mainloop(tile, &terms, NULL, storage, place->row);
    wait_for_copies();
}

/* Waits for the row of tiles at `first_k`, in this column and in the one `sideways` tiles to its left. Each
 * lane looks at one of the nearest rows, and the end of the last finished one is returned. */
DEVICE int64_t wait_for_rows(const struct piece *place, const struct tile_flags *chain,
                             struct shared_storage *storage, int64_t first_k, int64_t sideways)
{
    if (thread_index() < WARP) {
        const int above = (int)least(thread_index() + 1, (place->row - first_k) / TILE_M);
        const int64_t tile_id = predecessor(place, place->position - above);
        bool is_finished;
        while (!warp_any(is_finished = thread_index() < 32 && is_done(chain, tile_id) &&
                                       is_done(chain, tile_id - sideways)))
            spin_pause();
        const int nearest = -group_max(is_finished ? -above : -32, 32);
        if (thread_index() == 0) storage->unsolved_tiles = nearest - 1;
    }
    block_sync();
    return place->row - (int64_t)storage->unsolved_tiles * TILE_M;
}

/* Adds the terms from `first_k` up to the tile's row, which the tiles above it produce. */
DEVICE void add_terms_from_above(struct tile *tile, const struct piece *place, const struct tile_flags *chain,
                                 struct shared_storage *storage, int64_t first_k, int64_t sideways)
{
    ROLLED
    while (first_k < place->row) {
        const int64_t end_k = chain ? wait_for_rows(place, chain, storage, first_k, sideways) : place->row;
        add_terms(tile, place, storage, first_k, end_k);
        first_k = end_k;
    }
}

DEVICE bool is_output_tile(const struct piece *piece, int64_t row, int64_t column)
{
    if (OPERATION == OP_POTRF) return column >= row;
    return column <= row || (OPERATION == OP_LAUUM && piece->form.above > 0);
}

DEVICE void compute(const struct piece *piece, struct tile_flags *chain, char *shared)
{
    const int64_t column_end = chain ? piece->column + 1 : piece->n;
    ROLLED
    for (int64_t row = piece->row; row < piece->row_end; row += TILE_M) {
        ROLLED
        for (int64_t column = piece->column; column < column_end; column += TILE_N) {
            if (!is_output_tile(piece, row, column)) continue;
            struct piece place = *piece;
            place.row = row;
            place.column = column;
            if (OPERATION == OP_TRTRI) place.b = place.out;
            struct tile tile;
            init_tile(&tile, &place, (int)least(TILE_M, piece->m - row));
            compute_tile(&tile, &place, chain, (struct shared_storage *)shared);
            block_sync();
        }
    }
    const bool has_signalled = OPERATION == OP_LAUUM && is_output_tile(piece, piece->row, piece->column);
    if (chain && thread_index() == 0 && !has_signalled) signal_tile(chain, piece->tile_id);
}

#endif
