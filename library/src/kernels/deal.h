/* Deals a launch's items to the family's compute(piece, chain, shared). A family includes this last.
 *
 * With GROUPS > 1, each group of THREADS / GROUPS lanes has a piece of its own. The warp stays together: a
 * group with nothing to do computes an empty piece.
 * With GROUPS = 1, the block has one piece, never an empty one, and a barrier follows it. In a chained
 * launch compute() announces the piece. */

typedef struct job arguments;

enum { PIECE_OFFSET = (WORK_BYTES + 15) / 16 * 16 };
enum { SHARED_BYTES = GROUPS == 1 ? PIECE_OFFSET + (int)sizeof(struct piece) : (int)WORK_BYTES };

DEVICE void deal_to_groups(const struct job *job, int64_t items, char *shared)
{
    const int64_t step = (int64_t)block_count() * GROUPS;
    ROLLED
    for (int64_t first = (int64_t)block_index() * GROUPS; first < items; first += step) {
        const int64_t item = first + thread_index() / (THREADS / GROUPS);
        const struct piece piece = item < items ? find_piece(job, item) : no_piece(item);
        compute(&piece, NULL, shared);
        warp_sync();
    }
}

/* The piece lives in shared memory, where it costs the inner loops no registers. */
DEVICE void deal_to_blocks(const struct job *job, int64_t items, char *shared)
{
    struct piece *piece = (struct piece *)(shared + PIECE_OFFSET);
    struct chain *chain = CHAINS ? job->schedule.chain : NULL;
    uint64_t *tickets = job->schedule.tickets;
    ROLLED
    for (int64_t next = block_index(); next < items; next += tickets ? 0 : block_count()) {
        if (thread_index() == 0) {
            const int64_t item = tickets ? (int64_t)atomic_add(tickets, 1) : next;
            piece->item = item;
            if (item < items) *piece = find_piece(job, item);
            if (chain && item < items && item >= CHAIN_SLOTS) await(chain, item - CHAIN_SLOTS);
        }
        block_sync();
        if (piece->item >= items) return;
        if (piece->m > 0)
            compute(piece, chain, shared);
        else if (chain && thread_index() == 0)
            announce(chain, piece->item);
        block_sync();
    }
}

DEVICE void run(const struct job *job, char *shared)
{
    const int64_t items = job->schedule.size_class ? job->schedule.size_class->items : job->schedule.items;
    if (GROUPS == 1)
        deal_to_blocks(job, items, shared);
    else
        deal_to_groups(job, items, shared);
}
