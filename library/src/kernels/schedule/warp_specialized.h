/* The scheduler of a warp-specialized kernel. The block's last PRODUCERS threads only fetch operands, and the
 * others only compute. Both go through the same pieces, but the producers run ahead, so that the next piece's
 * operands arrive during this one's epilogue.
 *
 * A template includes this last. It defines `struct pipeline`, which lies at the start of shared memory, and
 *
 *   init_pipeline(pipeline, mapped)                            by one thread
 *   produce(pipeline, position, mapped, piece, problem)
 *   consume(pipeline, position, mapped, piece, chain)          which signals the piece's flag only in trmm
 */
#include "kernels/schedule/compact_operands.h"
#include "kernels/schedule/flags.h"
#include "kernels/schedule/ring.h"
#include "kernels/schedule/stream_k.h"

typedef struct mapped_job arguments;

enum { PIECES_IN_FLIGHT = 3 };

struct shared_storage {
    struct pipeline pipeline;
    struct piece pieces[PIECES_IN_FLIGHT];
    int problems[PIECES_IN_FLIGHT];
    struct slot_barriers ring[PIECES_IN_FLIGHT];
    uint64_t stored[PIECES_IN_FLIGHT]; /* barriers */
};
enum { SHARED_BYTES = sizeof(struct shared_storage) + SWIZZLE_BYTES };

/* As find_piece, in a quarter of the time and of the registers. A small tile takes no longer to multiply. */
DEVICE void find_compact_piece(struct piece *found, int *problem, const struct mapped_job *mapped,
                               uint32_t tile_id)
{
    const struct job *job = &mapped->job;
    const uint32_t row_tiles = (uint32_t)job->schedule.row_tiles,
                   column_tiles = (uint32_t)job->schedule.column_tiles;
    struct piece piece = start_compact_piece(&mapped->compact, false);
    piece.tile_id = tile_id;
    uint32_t group = take_small_digit(&tile_id, row_tiles * column_tiles);
    const uint32_t slice = take_small_digit(&tile_id, (uint32_t)job->slices);
    uint32_t column_tile =
        take_small_digit(&group, row_tiles > RASTER_GROUP ? RASTER_GROUP * column_tiles : ~0u);
    const uint32_t top = group * RASTER_GROUP,
                   height = row_tiles - top < RASTER_GROUP ? row_tiles - top : RASTER_GROUP;
    const uint32_t row_tile = top + take_small_digit(&column_tile, height);
    place_tile(&piece, row_tile, row_tiles, column_tile, true);
    unfold_tile(&piece, &job->form);
    *problem = (int)tile_id;
    const bool has_work = find_compact_operands(&piece, &mapped->compact, tile_id);
    *found = piece;
    if (!has_work) make_empty(found);
    if (slice == 0 || !has_work) return;
    move_origin(&found->out, slice * job->out.slice_stride, sizeof(number));
    if (found->k == 0) return;
    found->k = job->k.value;
    narrow_to_terms(found, slice * job->cut_k.step, (slice + 1) * job->cut_k.step);
}

/* Only once the last piece's copies have all been started, so that a block holds no piece that another could
 * begin sooner. */
DEVICE void publish_piece(struct shared_storage *storage, struct ring_position position,
                          const struct mapped_job *mapped, int64_t tile_id, int64_t tile_count)
{
    const struct schedule *schedule = &mapped->job.schedule;
    struct piece *piece = &storage->pieces[position.slot];
    wait_until_empty(storage->ring, position);
    if (schedule->work_counter) tile_id = (int64_t)atomic_add(schedule->work_counter, 1);
    piece->tile_id = tile_id;
    if (tile_id < tile_count) {
        const int64_t whole_id = whole_tile_id(schedule, tile_id);
        if (!IS_TRIANGULAR && mapped->is_compact)
            find_compact_piece(piece, &storage->problems[position.slot], mapped, (uint32_t)whole_id);
        else
            *piece = find_piece(&mapped->job, whole_id);
        take_head_or_tail(piece, schedule, tile_id);
        if (IS_TRIANGULAR) piece->k = least(piece->k, diagonal_term(piece, piece->row_end));
        if (is_chained(&mapped->job) && tile_id >= FLAG_SLOTS)
            wait_for_tile(schedule->chain, tile_id - FLAG_SLOTS);
    }
    mbarrier_arrive(&storage->ring[position.slot].full);
}

DEVICE void signal_when_stored(struct shared_storage *storage, struct ring_position position,
                               struct tile_flags *chain)
{
    mbarrier_arrive(&storage->stored[position.slot]);
    if (thread_index() > 0) return;
    mbarrier_wait(&storage->stored[position.slot], position.lap);
    signal_tile(chain, storage->pieces[position.slot].tile_id);
}

/* A triangle's sums get ever shorter, so its blocks take every other wave in reverse to even them out. */
DEVICE int64_t own_tile_id(int64_t wave)
{
    return wave * block_count() +
           (IS_TRIANGULAR && wave % 2 ? block_count() - 1 - block_index() : block_index());
}

DEVICE void take_pieces(struct shared_storage *storage, const struct mapped_job *mapped, bool produces)
{
    const struct job *job = &mapped->job;
    const struct size_class *size_class = job->schedule.size_class;
    const int64_t tile_count = size_class ? load_global(&size_class->tile_count) : job->schedule.tile_count;
    struct tile_flags *chain = is_chained(job) ? job->schedule.chain : NULL;
    struct ring_position position = {0, 0}, stage = {0, 0};
    ROLLED
    for (int64_t wave = 0;; wave++, advance(&position, PIECES_IN_FLIGHT)) {
        if (produces && thread_index() == CONSUMERS)
            publish_piece(storage, position, mapped, own_tile_id(wave), tile_count);
        warp_sync();
        wait_until_full(storage->ring, position);
        const struct piece *piece = &storage->pieces[position.slot];
        if (piece->tile_id >= tile_count) return;
        if (piece->m > 0 && produces)
            produce(&storage->pipeline, &stage, mapped, piece, storage->problems[position.slot]);
        if (piece->m > 0 && !produces) consume(&storage->pipeline, &stage, mapped, piece, chain);
        if (chain && !produces && !IS_TRIANGULAR) signal_when_stored(storage, position, chain);
        if (chain && IS_TRIANGULAR && piece->m == 0 && thread_index() == 0)
            signal_tile(chain, piece->tile_id);
        mbarrier_arrive(&storage->ring[position.slot].empty);
    }
}

/* The producers hand most of their registers to the consumers. */
enum { EVEN_SHARE = 65536 / (RESIDENT * THREADS) / 8 * 8 };
enum { PRODUCER_REGISTERS = EVEN_SHARE - (REGISTERS - EVEN_SHARE) * CONSUMERS / PRODUCERS };

DEVICE void run(const struct mapped_job *mapped, char *shared)
{
    struct shared_storage *storage =
        (struct shared_storage *)(shared + (-shared_address(shared) & (SWIZZLE_BYTES - 1)));
    if (thread_index() == CONSUMERS && mapped->has_maps) prefetch_map(&mapped->a), prefetch_map(&mapped->b);
    if (thread_index() == 0) {
        init_pipeline(&storage->pipeline, mapped);
        init_ring(storage->ring, PIECES_IN_FLIGHT, 1, THREADS);
        for (int slot = 0; slot < PIECES_IN_FLIGHT; slot++)
            mbarrier_init(&storage->stored[slot], CONSUMERS);
        fence_async_proxy();
    }
    block_sync();
    if (thread_index() >= CONSUMERS) {
        if (REGISTERS) shrink_registers(PRODUCER_REGISTERS);
        take_pieces(storage, mapped, true);
    } else {
        if (REGISTERS) grow_registers(REGISTERS);
        take_pieces(storage, mapped, false);
    }
}
