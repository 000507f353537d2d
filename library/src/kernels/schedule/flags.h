/* The flags by which a piece of a chained launch waits for earlier ones. Blocks claim tile ids in order, so
 * whatever a block waits for is held by a block that is running, and nothing can deadlock. */
#ifndef FLAGS_H
#define FLAGS_H

#include "kernels/schedule/piece.h"

/* The flags are a ring, so that their number does not grow with the problem. A tile starts only when the
 * last user of its slot is done, and a slot's value therefore never falls. */
DEVICE bool is_done(const struct tile_flags *chain, int64_t tile_id)
{
    return load_acquire(&chain->done[(uint64_t)tile_id % FLAG_SLOTS]) > (uint64_t)tile_id;
}

DEVICE void wait_for_tile(const struct tile_flags *chain, int64_t tile_id)
{
    while (!is_done(chain, tile_id))
        spin_pause();
}

/* One thread calls this once for each tile, after a barrier that follows the stores which the others wait
 * for. */
DEVICE void signal_tile(struct tile_flags *chain, int64_t tile_id)
{
    MODEL_CHECK(!is_done(chain, tile_id), "a second signal, which could erase that of the slot's next tile");
    store_release(&chain->done[(uint64_t)tile_id % FLAG_SLOTS], (uint64_t)tile_id + 1);
}

/* The tile id of the piece at an earlier position of the same chain. */
DEVICE int64_t predecessor(const struct piece *piece, int64_t position)
{
    return piece->tile_id - (piece->position - position) * piece->position_step;
}

/* Waits for the piece that is `distance` tile ids before this one. */
DEVICE void wait_for_piece(const struct tile_flags *chain, const struct piece *piece, int64_t distance)
{
    if (thread_index() == 0) wait_for_tile(chain, piece->tile_id - distance);
    block_sync();
}

/* In serial split-K, before a slice reads what the one before it has stored. */
DEVICE void wait_for_earlier_slice(const struct tile_flags *chain, const struct piece *piece)
{
    if (chain && piece->position > 0) wait_for_piece(chain, piece, piece->position_step);
}

/* Once the block has stored all of the piece. */
DEVICE void signal_piece(struct tile_flags *chain, const struct piece *piece)
{
    if (!chain) return;
    block_sync();
    if (thread_index() == 0) signal_tile(chain, piece->tile_id);
}

/* In place, a multiply may not overwrite rows that the pieces below it still read. They come just before it
 * in the chain. */
DEVICE int64_t reader_count(const struct piece *piece)
{
    if (piece->b.origin != piece->out.origin) return 0;
    return IS_STRUCTURED ? least(tiles_in(piece->form.below, TILE_M), piece->position) : piece->position;
}

/* Once the block has read its input. */
DEVICE void wait_for_readers(struct tile_flags *chain, const struct piece *piece)
{
    signal_piece(chain, piece);
    const int64_t readers = reader_count(piece);
    if (readers == 0) return;
    for (int64_t position = piece->position - readers + thread_index(); position < piece->position;
         position += THREADS)
        wait_for_tile(chain, predecessor(piece, position));
    block_sync();
}

#endif
