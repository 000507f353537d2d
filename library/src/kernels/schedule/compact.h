/* The scheduler of a compact twin: each group of lanes computes the one piece that its place in the grid
 * gives it. scheduler.h says what a template defines. */
#include "kernels/schedule/compact_operands.h"

typedef struct compact_job arguments;

enum { SHARED_BYTES = STORAGE_BYTES };

/* As place_tile, in 32 bits and with no division. */
DEVICE void place_plain_tile(struct piece *piece, const struct compact_job *job, uint32_t tile_id,
                             uint32_t row_tiles, bool splits_rows)
{
    enum { HAS_ONE_COLUMN = IS_SEQUENTIAL || (TILE_N == 1 && !IS_TRIANGULAR) };
    const uint32_t column_tile =
        HAS_ONE_COLUMN ? 0 : (uint32_t)((uint64_t)tile_id * job->row_tiles_reciprocal >> 31);
    const uint32_t row_tile = splits_rows ? tile_id - column_tile * row_tiles : 0;
    const int32_t row = (int32_t)((OPERATION == OP_TRMM ? row_tiles - 1 - row_tile : row_tile) * TILE_M);
    piece->row = row;
    piece->row_end = splits_rows && job->m - row > TILE_M ? row + TILE_M : job->m;
    piece->column = (int32_t)(column_tile * TILE_N);
}

DEVICE struct piece find_compact_piece(const struct compact_job *job, uint32_t tile_id, bool is_plain,
                                       bool *is_idle)
{
    struct piece piece = start_compact_piece(job, is_plain);
    const bool splits_rows = !IS_TRIANGULAR || (GROUPS == 1 && job->splits_rows);
    const uint32_t row_tiles = splits_rows ? ((uint32_t)job->m + TILE_M - 1) / TILE_M : 1;
    uint32_t problem = 0;
    if (is_plain) {
        place_plain_tile(&piece, job, tile_id, row_tiles, splits_rows);
    } else {
        const uint32_t row_tile = take_small_digit(&tile_id, row_tiles);
        const uint32_t column_tiles = IS_SEQUENTIAL ? 1 : ((uint32_t)job->n + TILE_N - 1) / TILE_N;
        place_tile(&piece, row_tile, row_tiles, take_small_digit(&tile_id, column_tiles), splits_rows);
        problem = tile_id;
    }
    *is_idle = !find_compact_operands(&piece, job, problem);
    return piece;
}

DEVICE void run(const struct compact_job *job, char *shared)
{
    const uint32_t tile_id =
        (uint32_t)block_index() * GROUPS + (GROUPS > 1 ? thread_index() / (THREADS / GROUPS) : 0);
    const bool exists = GROUPS == 1 || tile_id < job->tile_count, is_plain = job->flags & IS_PLAIN;
    bool is_idle;
    if (OPERATION == OP_MAP && is_plain) { /* its body is small enough to have twice */
        const struct piece piece = find_compact_piece(job, exists ? tile_id : 0, true, &is_idle);
        if (exists) compute(&piece, NULL, shared);
        return;
    }
    struct piece piece = OPERATION != OP_MAP && is_plain
                             ? find_compact_piece(job, exists ? tile_id : 0, true, &is_idle)
                             : find_compact_piece(job, exists ? tile_id : 0, false, &is_idle);
    is_idle |= !exists;
    if (THREADS / GROUPS >= WARP ? is_idle : !warp_any(!is_idle)) return;
    if (THREADS / GROUPS < WARP && is_idle) make_empty(&piece);
    compute(&piece, NULL, shared);
}
