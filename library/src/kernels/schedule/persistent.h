/* The persistent scheduler: a block takes tile ids by its place in the grid, or from the work counter if
 * there is one, until none is left. scheduler.h says what a template defines. */
#include "kernels/schedule/flags.h"
#include "kernels/schedule/stream_k.h"

typedef struct job arguments;

/* Finding a piece is a series of dependent loads. So where tiles are small and many, a block claims several
 * at once, and its threads find them side by side. Large tiles are claimed singly: neighbours then run at the
 * same time, and share their operands in the cache. A fourth piece would tip some kernels' shared memory over
 * a limit at which the H100 halves its L1 cache. */
enum { PIECES_PER_CLAIM = TILE_M * TILE_N <= 2048 ? 3 : 1, CLAIMS_PER_BLOCK = 8 };

enum { PIECE_OFFSET = (STORAGE_BYTES + 15) / 16 * 16 };
enum {
    SHARED_BYTES =
        GROUPS == 1 ? PIECE_OFFSET + PIECES_PER_CLAIM * (int)sizeof(struct piece) : (int)STORAGE_BYTES
};

/* Each 32 lanes take a round of tile ids at a time. The first round follows from their place in the grid, and
 * later ones from the work counter, since processors differ in speed. A round is claimed before the one in
 * hand is computed, which hides the atomic's latency. */
enum { GROUP_LANES = THREADS / GROUPS, PER_ROUND = GROUP_LANES < 32 ? 32 / GROUP_LANES : 1 };

DEVICE void run_by_groups(const struct job *job, int64_t tile_count, char *shared)
{
    uint64_t *work_counter = job->schedule.work_counter;
    const int lane = thread_index() % 32;
    /* Lane 0 alone adds. If the compiler saw that, it would aggregate the atomic and wait for it at once. */
    int hidden_lane = lane;
    OPAQUE_INT(hidden_lane);
    const int64_t rounds_of_grid = (int64_t)block_count() * (THREADS / 32);
    int64_t round = (int64_t)block_index() * (THREADS / 32) + thread_index() / 32;
    ROLLED
    while (warp_any(round * PER_ROUND < tile_count)) {
        const uint64_t claimed = work_counter && lane == 0 ? atomic_add(&work_counter[hidden_lane], 1) : 0;
        const int64_t tile_id = round * PER_ROUND + lane / GROUP_LANES;
        const struct piece piece = tile_id < tile_count ? find_piece(job, tile_id) : no_piece(tile_id);
        compute(&piece, NULL, shared);
        warp_sync();
        round = rounds_of_grid + (work_counter ? (int64_t)shuffle_f64((double)claimed, 0, 32) : round);
    }
}

DEVICE void claim_pieces(const struct job *job, struct piece *claim, int size, int64_t next,
                         int64_t tile_count)
{
    const int lane = thread_index();
    if (job->schedule.work_counter) {
        if (lane == 0) claim->tile_id = (int64_t)atomic_add(job->schedule.work_counter, (uint64_t)size);
        warp_sync();
        next = claim->tile_id;
        warp_sync();
    }
    const int64_t tile_id = next + lane;
    if (lane >= size) return;
    claim[lane].tile_id = tile_id;
    if (tile_id >= tile_count) return;
    claim[lane] = find_piece(job, whole_tile_id(&job->schedule, tile_id));
    take_head_or_tail(&claim[lane], &job->schedule, tile_id);
    if (is_chained(job) && tile_id >= FLAG_SLOTS) wait_for_tile(job->schedule.chain, tile_id - FLAG_SLOTS);
}

/* The pieces live in shared memory, where they cost the inner loops no registers. */
DEVICE void run_by_blocks(const struct job *job, int64_t tile_count, char *shared)
{
    struct piece *claim = (struct piece *)(shared + PIECE_OFFSET);
    struct tile_flags *chain = is_chained(job) ? job->schedule.chain : NULL;
    const bool claims = job->schedule.work_counter != NULL;
    const int size =
        claims && !chain && tile_count >= (int64_t)block_count() * PIECES_PER_CLAIM * CLAIMS_PER_BLOCK
            ? PIECES_PER_CLAIM
            : 1;
    int done = 0;
    ROLLED
    for (int64_t next = block_index(); next < tile_count; next += claims ? 0 : block_count()) {
        if (done == 0) {
            if (thread_index() < WARP) claim_pieces(job, claim, size, next, tile_count);
            block_sync();
        }
        const struct piece *piece = &claim[done];
        if (piece->tile_id >= tile_count) return;
        if (piece->m > 0)
            compute(piece, chain, shared);
        else if (chain && thread_index() == 0)
            signal_tile(chain, piece->tile_id);
        done = done + 1 < size ? done + 1 : 0;
        block_sync();
    }
}

DEVICE void run(const struct job *job, char *shared)
{
    int64_t tile_count = job->schedule.tile_count;
    if (job->schedule.size_class) tile_count = load_global(&job->schedule.size_class->tile_count);
    if (GROUPS == 1)
        run_by_blocks(job, tile_count, shared);
    else
        run_by_groups(job, tile_count, shared);
}
