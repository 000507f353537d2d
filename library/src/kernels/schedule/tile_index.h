/* From a tile id to its problem, slice and tile.
 *
 * Needs TILE_M, TILE_N, CHAINS and RASTER_GROUP. A problem's tiles are numbered down a group of RASTER_GROUP
 * tile rows and then across, so that the blocks which run together share their operands in the cache. */
#ifndef TILE_INDEX_H
#define TILE_INDEX_H

#include "kernels/abi/registry.h"
#include "kernels/schedule/operands.h"

struct tile_index {
    struct problem_index of;
    int64_t row_tile, column_tile, row_tiles;
    int64_t position_step; /* tile ids between a piece and the one that it waits for */
};

DEVICE bool is_chained(const struct job *job)
{
    return CHAINS && job->schedule.chain;
}

/* Whether a triangular piece is one tile, and not a whole column of them. */
DEVICE bool splits_rows(const struct job *job)
{
    return TABLE_OPERATION != OP_GETRF && (is_chained(job) || (CHAINS && job->schedule.row_tiles > 1));
}

DEVICE void rasterize(struct tile_index *index, int64_t tile, int64_t column_tiles)
{
    const int64_t within = take_digit(&tile, RASTER_GROUP * column_tiles), first = tile * RASTER_GROUP;
    index->column_tile = within;
    index->row_tile = first + take_digit(&index->column_tile, least(RASTER_GROUP, index->row_tiles - first));
}

DEVICE struct tile_index fixed_index(const struct job *job, int64_t tile_id, bool is_simple)
{
    const struct schedule *schedule = &job->schedule;
    const int64_t slices = is_simple ? 1 : job->slices;
    struct tile_index index = {{0, 0, is_simple}, 0, 0, schedule->row_tiles, 0};
    if (IS_TRIANGULAR) {
        /* The row changes slowest, so that the tiles which a piece waits for started long before it. */
        index.column_tile = take_digit(&tile_id, schedule->column_tiles);
        index.of.slice = take_digit(&tile_id, slices);
        index.of.problem = splits_rows(job) ? take_digit(&tile_id, job->count) : tile_id;
        index.row_tile = splits_rows(job) ? tile_id : 0;
        index.position_step = schedule->column_tiles * slices * job->count;
        return index;
    }
    const int64_t tiles = schedule->row_tiles * schedule->column_tiles;
    if (tiles > 1) rasterize(&index, take_digit(&tile_id, tiles), schedule->column_tiles);
    index.of.slice = take_digit(&tile_id, slices);
    index.of.problem = tile_id;
    return index;
}

/* Only the problem, since its sizes are yet to be loaded. The tile's number within the problem is kept in
 * `column_tile`, for locate_variable_tile. */
DEVICE struct tile_index variable_index(const struct job *job, int64_t tile_id)
{
    const struct size_class *size_class = job->schedule.size_class;
    const int shift = size_class->shift;
    const struct entry entry = size_class->entries[tile_id >> shift];
    const int64_t tile = ((int64_t)entry.run << shift) + (tile_id - (tile_id >> shift << shift));
    const struct tile_index index = {{entry.problem, 0, false}, 0, tile, 1, 0};
    return index;
}

/* A problem's last run may have more numbers than tiles. Those come out past its last column or slice, and so
 * give empty pieces. */
DEVICE void locate_variable_tile(struct tile_index *index, int64_t m, int64_t n, bool chained)
{
    const int64_t column_tiles = tiles_in(n, TILE_N);
    index->row_tiles = OPERATION == OP_GETRF ? 1 : tiles_in(m, TILE_M);
    index->position_step = IS_TRIANGULAR ? column_tiles : index->row_tiles * column_tiles;
    if (!IS_TRIANGULAR && chained) {
        index->of.slice = index->column_tile;
        index->column_tile = take_digit(&index->of.slice, index->position_step);
    }
    if (index->row_tiles > 1 && index->column_tile < index->row_tiles * column_tiles)
        rasterize(index, index->column_tile, column_tiles);
}

#endif
