/* Stream-K: where a product's tiles do not come to a whole number of waves, all blocks still end together.
 *
 * One wave of tiles is cut in two along k, the i-th of G tiles at i / G of its sum. Their heads put the
 * blocks out of step by even intervals. Their tails have the last tile ids, so they are claimed longest
 * first, and fill what each block has left. A tail adds to what its head has stored, and by then need seldom
 * wait.
 *
 *     block 0   |  whole  |h|  whole  | tail |
 *     block 1   |  whole  | h |     tail     |
 *     block 2   |  whole  | head |   tail    | */
#ifndef STREAM_K_H
#define STREAM_K_H

#include "kernels/schedule/find_piece.h"

enum { STREAMS_K = OPERATION == OP_GEMM && CHAINS };

/* The id by which find_piece knows the whole tile. */
DEVICE int64_t whole_tile_id(const struct schedule *schedule, int64_t tile_id)
{
    const int64_t tail = tile_id - (schedule->tile_count - schedule->cut_tiles);
    return STREAMS_K && schedule->cut_tiles && tail >= 0 ? schedule->first_cut_tile + tail : tile_id;
}

/* Narrows the piece of a whole tile to what the id stands for. */
DEVICE void take_head_or_tail(struct piece *piece, const struct schedule *schedule, int64_t tile_id)
{
    const int64_t whole_id = whole_tile_id(schedule, tile_id), rank = whole_id - schedule->first_cut_tile;
    if (!STREAMS_K || rank < 0 || rank >= schedule->cut_tiles) return;

    enum { K_TILE = LINE_BYTES / sizeof(stored), WHOLE = 1 << 12 };
    const int64_t cut = piece->k / K_TILE * ((int)rank * WHOLE / schedule->cut_tiles) / WHOLE * K_TILE;
    const bool is_tail = tile_id != whole_id;
    piece->tile_id = tile_id;
    piece->position = is_tail && cut > 0;
    piece->position_step = tile_id - whole_id;
    narrow_to_terms(piece, is_tail ? cut : 0, is_tail ? piece->k : cut);
    if (!is_tail && cut == 0) make_empty(piece);
}

#endif
