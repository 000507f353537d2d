/* Lets a piece wait for earlier pieces of its launch. Items are drawn in order, so whatever a block waits
 * for is held by a block that is running. */

/* The flags are a ring, so that their number does not grow with the problem. An item starts only when the
 * last user of its slot is done, and a slot's value therefore never falls. */
DEVICE bool is_done(const struct chain *chain, int64_t item)
{
    return load_acquire(&chain->done[(uint64_t)item % CHAIN_SLOTS]) > (uint64_t)item;
}

DEVICE void await(const struct chain *chain, int64_t item)
{
    while (!is_done(chain, item))
        spin_pause();
}

/* One thread calls this once for each item, after a barrier that follows what the others wait for. */
DEVICE void announce(struct chain *chain, int64_t item)
{
    store_release(&chain->done[(uint64_t)item % CHAIN_SLOTS], (uint64_t)item + 1);
}

DEVICE int64_t item_of_rank(const struct piece *piece, int64_t rank)
{
    return piece->item - (piece->rank - rank) * piece->rank_step;
}

/* For a multiply, once the block has read its input: in place, it may not overwrite rows that the pieces
 * below it still read. */
DEVICE void await_readers(struct chain *chain, const struct piece *piece)
{
    block_sync();
    if (thread_index() == 0) announce(chain, piece->item);
    if (piece->b.origin != piece->out.origin) return;
    for (int64_t rank = thread_index(); rank < piece->rank; rank += THREADS)
        await(chain, item_of_rank(piece, rank));
    block_sync();
}
