/* The slabs of one tile's sum, on their way through a ring of STAGES stages. AHEAD of them are in flight
 * while one is multiplied. */

enum { AHEAD = PREFETCHES ? 1 : STAGES - 1 };

struct work {
    struct stage stages[STAGES];
    struct pivot pivots[DEPTH];
    int unsolved_tiles;
};

/* Positions count slabs. */
struct stream {
    struct feed a, b;
    int fetched;
    int ready;    /* up to here, slabs are whole, off the diagonal and known to be written */
    int diagonal; /* where it starts; in gemm, the end */
    int slot;     /* of the stage that is multiplied next */
    int64_t row;  /* the tile's first */
};

DEVICE struct feed open_strip(const struct matrix *b, const struct piece *piece, const struct tile *tile,
                              int64_t row)
{
    return open_feed(element(b, row, piece->column), b->column_step, b->row_step, TILE_N, tile->columns);
}

/* Whether the last slab before the diagonal, or in gemm the end, may be short. */
enum { RAGGED = !TRIANGULAR || BY_INVERSES };

DEVICE int64_t terms_before_diagonal(const struct stream *stream, const struct piece *piece)
{
    return TRIANGULAR ? stream->row : piece->k;
}

DEVICE struct stream open_stream(const struct tile *tile, const struct piece *piece,
                                 const struct chain *chain, int64_t row)
{
    const struct matrix *a = &piece->a;
    struct stream stream;
    stream.a = open_feed(element(a, row, 0), a->row_step, a->column_step, TILE_M, tile->rows);
    stream.b = open_strip(SOLVES && row > 0 ? &piece->out : &piece->b, piece, tile, 0);
    stream.row = row;
    const uint64_t terms = (uint64_t)terms_before_diagonal(&stream, piece);
    stream.diagonal = (int)((terms + (RAGGED ? DEPTH - 1 : 0)) / DEPTH);
    stream.ready = OPERATION == OP_TRSM && chain ? 0 : (int)(terms / DEPTH);
    stream.fetched = stream.slot = 0;
    return stream;
}

/* The first row, within the tile, of the diagonal's slab that comes after `passed` rows. */
DEVICE int top_of_slab(const struct tile *tile, int passed)
{
    return BY_INVERSES ? ((tile->rows - 1) & -DEPTH) - passed : passed;
}

/* The inverses are stored as if they lay along the diagonal of `c`, each moved back by its first index. */
DEVICE void turn_to_inverse(struct stream *stream, const struct tile *tile, const struct piece *piece)
{
    const struct matrix *c = &piece->c;
    const int64_t row = stream->row, last_slab = row + top_of_slab(tile, 0);
    const int64_t first_index = is_reversed(c) ? piece->m - row - tile->rows : row;
    stream->a =
        open_feed(element(c, row, last_slab) - first_index, c->row_step, c->column_step, TILE_M, tile->rows);
    stream->b = open_strip(&piece->b, piece, tile, last_slab);
    turn_back(&stream->a, c->column_step);
    turn_back(&stream->b, piece->b.row_step);
}

/* Waits for the next tile of the solution. Most were solved long ago, so one look covers several. One thread
 * looks for all, since the answer decides which barriers the block meets next. */
DEVICE void await_solution(struct stream *stream, const struct piece *piece, const struct chain *chain,
                           struct work *work)
{
    const int slabs = TILE_M / DEPTH, above = (stream->diagonal - stream->ready + slabs - 1) / slabs;
    block_sync();
    if (thread_index() == 0) {
        const int nearer = (above + 1) / 2;
        const bool skips = nearer < above && is_done(chain, item_of_rank(piece, piece->rank - nearer));
        if (!skips) await(chain, item_of_rank(piece, piece->rank - above));
        work->unsolved_tiles = (skips ? nearer : above) - 1;
    }
    block_sync();
    stream->ready = stream->diagonal - work->unsolved_tiles * slabs;
}

/* Starts the next slab's copies, if there is one. `late` says that the diagonal's first is already fetched.
 */
DEVICE void fetch_slab(struct stream *stream, const struct tile *tile, const struct piece *piece,
                       const struct chain *chain, struct work *work, struct stage *stage, bool late)
{
    const bool on_diagonal = TRIANGULAR && (late || stream->fetched >= stream->diagonal);
    const int passed = on_diagonal ? (stream->fetched - stream->diagonal) * DEPTH : 0;
    if (TRIANGULAR ? passed < tile->rows : stream->fetched < stream->diagonal) {
        if (BY_INVERSES && !late && stream->fetched == stream->diagonal) turn_to_inverse(stream, tile, piece);
        const int top = top_of_slab(tile, passed);
        const int terms = on_diagonal ? tile->rows - top
                          : !RAGGED || stream->fetched < stream->ready
                              ? (int)DEPTH
                              : (int)(terms_before_diagonal(stream, piece) & (DEPTH - 1));
        const unsigned mask = on_diagonal ? mask_of_slant(&stream->a, TILE_M, !piece->unit - top)
                                          : mask_of_terms(&stream->a, TILE_M, terms);
        fetch_part(&stream->a, stage->a, TILE_M, mask, 0, 1);
        if (OPERATION == OP_TRSM && !late && stream->fetched == stream->diagonal && stream->diagonal > 0)
            stream->b = open_strip(&piece->b, piece, tile, (int64_t)stream->diagonal * DEPTH);
        if (OPERATION == OP_TRSM && !on_diagonal && stream->fetched >= stream->ready)
            await_solution(stream, piece, chain, work);
        fetch_part(&stream->b, stage->b, TILE_N, mask_of_terms(&stream->b, TILE_N, terms), 0, 1);
    }
    copy_commit();
    stream->fetched++;
}

/* Waits for the next slab, and returns the stage before it, which is now free. */
DEVICE struct stage *advance(struct stream *stream, struct work *work, struct stage **arrived)
{
    const int slot = stream->slot;
    copy_wait(AHEAD - 1);
    block_sync();
    if (PREFETCHES) {
        deposit_walk(&stream->a.walk, work->stages->a, stream->a.prefetched, 0, copies_per_slab(TILE_M), ~0u);
        deposit_walk(&stream->b.walk, work->stages->b, stream->b.prefetched, 0, copies_per_slab(TILE_N), ~0u);
        block_sync();
    }
    stream->slot = slot == STAGES - 1 ? 0 : slot + 1;
    *arrived = &work->stages[slot];
    return &work->stages[slot == 0 ? STAGES - 1 : slot - 1];
}

/* The inner loop of large problems, for as long as the slabs to fetch are ready. A round multiplies one row
 * of atoms for one step, after it has asked for the next round's fragments. A slab's last round comes after
 * the next slab's barrier, so that the arithmetic never waits for shared memory. */
enum { ROUNDS = STEPS * ATOMS_M };

/* The rounds that share a slab's copies. Real double products have the fewest cycles for each byte, and the
 * matrix units wait less if their copies are over early. A small tile lacks the registers for that. */
enum { COPIES_EARLY = USE_MATRIX_UNIT && IS_DOUBLE && !IS_COMPLEX && ROUNDS >= 8 };
enum { COPYING_ROUNDS = COPIES_BLOCK ? 1 : COPIES_EARLY ? ROUNDS / 2 : ROUNDS - 1 };

DEVICE void sum_whole_slabs(struct stream *stream, struct tile *tile, struct work *work)
{
    struct stage *stage, *vacant = advance(stream, work, &stage);
    struct right_fragments right[2];
    struct fragment left[2];
    right[0] = right_of(tile, stage, 0);
    left[0] = left_of(tile, stage, 0, 0);
    ROLLED
    for (; stream->fetched < stream->ready; stream->fetched++) {
        UNROLL
        for (int round = 0; round < ROUNDS; round++) {
            const int next = (round + 1) % ROUNDS, step = next / ATOMS_M;
            if (next == 0) {
                copy_commit();
                vacant = advance(stream, work, &stage);
            }
            if (next % ATOMS_M == 0) right[step % 2] = right_of(tile, stage, step);
            left[next % 2] = left_of(tile, stage, step, next % ATOMS_M);
            UNROLL
            for (int j = 0; j < ATOMS_N; j++)
                multiply_fragments(&tile->atoms[round % ATOMS_M][j], &left[round % 2],
                                   &right[round / ATOMS_M % 2].of_atom[j]);
            UNROLL
            for (int j = 0; j < ATOMS_N; j++)
                settle(&tile->atoms[round % ATOMS_M][j]);
            if (round >= COPYING_ROUNDS) continue;
            fetch_part(&stream->a, vacant->a, TILE_M, stream->a.mask, round, COPYING_ROUNDS);
            fetch_part(&stream->b, vacant->b, TILE_N, stream->b.mask, round, COPYING_ROUNDS);
        }
    }
    stream->slot = (int)(stage - work->stages); /* it has arrived, but is still to be multiplied */
}
