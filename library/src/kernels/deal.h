/* Deals a launch's items to the family's compute(piece, chain, shared). A family includes this last.
 *
 * With GROUPS > 1, each group of THREADS / GROUPS lanes has a piece of its own. The warp stays together: a
 * group with nothing to do computes an empty piece.
 * With GROUPS = 1, the block has one piece, never an empty one, and a barrier follows it. In a chained
 * launch compute() announces the piece. */

typedef struct job arguments;

/* Finding a piece is a chain of loads. Where tickets are many, a block draws a hand of them and its threads
 * find the pieces side by side. Large tiles are dealt singly: neighbours then run at the same time, and share
 * their operands in the cache. */
enum { HAND = TILE_M * TILE_N <= 2048 ? 4 : 1, HANDS_PER_BLOCK = 8 };

enum { PIECE_OFFSET = (WORK_BYTES + 15) / 16 * 16 };
enum { SHARED_BYTES = GROUPS == 1 ? PIECE_OFFSET + HAND * (int)sizeof(struct piece) : (int)WORK_BYTES };

/* Each 32 lanes take a round of items at a time: first by their place in the grid, then by ticket where there
 * are tickets, since processors differ in speed. A ticket is drawn a round early, to hide the wait for it. */
enum { GROUP_LANES = THREADS / GROUPS, PER_ROUND = GROUP_LANES < 32 ? 32 / GROUP_LANES : 1 };

STATIC_ASSERT(GROUPS == 1 || GROUP_LANES <= 32, "a group lies within a warp");

DEVICE void deal_to_groups(const struct job *job, int64_t items, char *shared)
{
    uint64_t *tickets = job->schedule.tickets;
    const int lane = thread_index() % 32;
    int hidden_lane = lane; /* or the compiler pools the warp's additions, and waits for the sum at once */
    OPAQUE_INT(hidden_lane);
    const int64_t rounds_of_grid = (int64_t)block_count() * (THREADS / 32);
    int64_t round = (int64_t)block_index() * (THREADS / 32) + thread_index() / 32;
    ROLLED
    while (warp_any(round * PER_ROUND < items)) {
        const uint64_t ticket = tickets && lane == 0 ? atomic_add(&tickets[hidden_lane], 1) : 0;
        const int64_t item = round * PER_ROUND + lane / GROUP_LANES;
        const struct piece piece = item < items ? find_piece(job, item) : no_piece(item);
        compute(&piece, NULL, shared);
        warp_sync();
        round = rounds_of_grid + (tickets ? (int64_t)shuffle_f64((double)ticket, 0, 32) : round);
    }
}

DEVICE void draw_hand(const struct job *job, struct piece *hand, int size, int64_t next, int64_t items)
{
    const int lane = thread_index();
    if (job->schedule.tickets) {
        if (lane == 0) hand->item = (int64_t)atomic_add(job->schedule.tickets, (uint64_t)size);
        warp_sync();
        next = hand->item;
        warp_sync();
    }
    const int64_t item = next + lane;
    if (lane >= size) return;
    hand[lane].item = item;
    if (item >= items) return;
    hand[lane] = find_piece(job, item);
    if (is_chained(job) && item >= CHAIN_SLOTS) await(job->schedule.chain, item - CHAIN_SLOTS);
}

/* The pieces live in shared memory, where they cost the inner loops no registers. */
DEVICE void deal_to_blocks(const struct job *job, int64_t items, char *shared)
{
    struct piece *hand = (struct piece *)(shared + PIECE_OFFSET);
    struct chain *chain = is_chained(job) ? job->schedule.chain : NULL;
    const bool draws = job->schedule.tickets != NULL;
    const int size = draws && !chain && items >= (int64_t)block_count() * HAND * HANDS_PER_BLOCK ? HAND : 1;
    int played = 0;
    ROLLED
    for (int64_t next = block_index(); next < items; next += draws ? 0 : block_count()) {
        if (played == 0) {
            if (thread_index() < WARP) draw_hand(job, hand, size, next, items);
            block_sync();
        }
        const struct piece *piece = &hand[played];
        if (piece->item >= items) return;
        if (piece->m > 0)
            compute(piece, chain, shared);
        else if (chain && thread_index() == 0)
            announce(chain, piece->item);
        played = played + 1 < size ? played + 1 : 0;
        block_sync();
    }
}

DEVICE void run(const struct job *job, char *shared)
{
    int64_t items = job->schedule.items;
    if (job->schedule.size_class) items = load_global(&job->schedule.size_class->items);
    if (GROUPS == 1)
        deal_to_blocks(job, items, shared);
    else
        deal_to_groups(job, items, shared);
}
