/* The consumers of the 16-bit types. Each warpgroup has all the tile's rows in 64 of its columns, and
 * computes their transpose, since wgmma's wide dimension is the one along which a lane's sums lie. Lane 4 g +
 * t of a warp holds rows 8 i + 2 t and the next, in columns g and g + 8 of the warp's 16. */
#ifndef WGMMA_CONSUMER_H
#define WGMMA_CONSUMER_H

#include "kernels/tile/swizzled_stage.h"

enum { WARPGROUP = 128, SUMS = TILE_M / 2, TERMS_OF_WGMMA = 16 };

STATIC_ASSERT(TILE_N *WARPGROUP == 64 * CONSUMERS, "a warpgroup has 64 columns");

/* The epilogue passes a patch at a time through shared memory, so that a lane stores RUN rows at once. The
 * padding spreads the columns over the banks. */
enum { PATCH_ROWS = 64, PATCH_COLUMNS = 8, PATCHES = TILE_M / PATCH_ROWS * 2, RUN = 8 };

union ALIGNED(16) patch {
    float of[PATCH_COLUMNS][PATCH_ROWS + 8];
    uint32_t rounded[2 * PATCH_COLUMNS][PATCH_ROWS / 2 + 4];
};

struct pipeline {
    struct stages stages;
    union patch patches[CONSUMERS / 32];
};

/* One k-tile's products are in flight while the next one's are issued. */
DEVICE void multiply_k_tiles(float sums[SUMS], struct stages *stages, struct ring_position *position,
                             int k_tiles, bool is_filled_by_threads, bool a_is_k_major, bool b_is_k_major)
{
    const int column = shuffle_i32(thread_index() / WARPGROUP * 64, 0, 32); /* so it is known to be uniform */
    uint64_t *in_use = NULL;
    ROLLED
    for (; k_tiles > 0; k_tiles--, advance(position, STAGES)) {
        const struct swizzled_stage *stage = &stages->of[position->slot];
        wait_until_full(stages->ring, *position);
        if (is_filled_by_threads) fence_async_proxy();
        wgmma_begin();
        UNROLL
        for (int k = 0; k < LINE; k += TERMS_OF_WGMMA)
            wgmma_16bit(TYPE == TYPE_B, TILE_M, sums,
                        stage->b + column * LINE_BYTES + offset_in_strip(b_is_k_major, 0, k), b_is_k_major,
                        stage->a + offset_in_strip(a_is_k_major, 0, k), a_is_k_major);
        wgmma_commit();
        wgmma_wait(1);
        if (in_use) mbarrier_arrive(in_use);
        in_use = &stages->ring[position->slot].empty;
    }
    wgmma_wait(0);
    if (in_use) mbarrier_arrive(in_use);
}

struct ALIGNED(16) chunk {
    uint32_t words[4];
};

struct ALIGNED(8) row_pair {
    float of[2];
};

struct ALIGNED(16) run {
    float of[RUN];
};

/* What the epilogue needs of a piece, from the lane's first run on. */
struct output {
    const stored *c;
    stored *out;
    int64_t c_step, out_step; /* to the next column */
    int rows, columns, function;
    float alpha, beta;
    bool is_aligned;
};

DEVICE struct run load_run(const stored *from, int function)
{
    ASSUME_GLOBAL(from);
    if (has_wide_output(function)) return *(const struct run *)from;
    const struct chunk chunk = *(const struct chunk *)from;
    struct run run;
    UNROLL
    for (int i = 0; i < RUN; i++)
        run.of[i] = widen(chunk.words[i / 2] >> i % 2 * 16).part[RE];
    return run;
}

DEVICE void store_run(stored *to, int function, struct run run)
{
    struct chunk chunk;
    UNROLL
    for (int i = 0; i < RUN; i += 2)
        chunk.words[i / 2] = pack_16bit(TYPE == TYPE_B, run.of[i], run.of[i + 1]);
    ASSUME_GLOBAL(to);
    if (has_wide_output(function))
        *(struct run *)to = run;
    else
        *(struct chunk *)to = chunk;
}

/* out = alpha sums + beta c, for a run that lies `down` and `across` from the lane's first. */
DEVICE void finish_run(const struct output *output, const float *sums, int down, int across)
{
    const int step = output_row_step(output->function), rows = output->rows - down;
    const stored *c = output->c + (down * step + across * output->c_step);
    stored *out = output->out + (down * step + across * output->out_step);
    if (across >= output->columns) return;
    if (output->is_aligned && rows >= RUN) {
        struct run run = *(const struct run *)sums;
        UNROLL
        for (int i = 0; i < RUN; i++)
            run.of[i] *= output->alpha;
        if (output->beta != 0) {
            const struct run old = load_run(c, output->function);
            UNROLL
            for (int i = 0; i < RUN; i++)
                run.of[i] = fused(output->beta, old.of[i], run.of[i]);
        }
        store_run(out, output->function, run);
        return;
    }
    ROLLED
    for (int i = 0; i < RUN && i < rows; i++) {
        number value = make_number(output->alpha * sums[i], 0);
        if (output->beta != 0)
            value = multiply_add(make_number(output->beta, 0), load_output(output->function, c + i * step),
                                 value);
        store_output(output->function, out + i * step, value);
    }
}

/* The usual case: out = alpha sums, in whole runs of 16-bit elements. */
DEVICE void store_rounded(const float sums[SUMS], union patch *patch, const struct output *output)
{
    const int lane = thread_index() % 32;
    UNROLL
    for (int down = 0; down < TILE_M; down += PATCH_ROWS) {
        UNROLL
        for (int e = 0; e < PATCH_ROWS / 4; e++) {
            const float *own = &sums[down / 2 + 2 * e];
            patch->rounded[e % 2 * 8 + lane / 4][e / 2 * 4 + lane % 4] =
                pack_16bit(TYPE == TYPE_B, output->alpha * own[0], output->alpha * own[1]);
        }
        warp_sync();
        UNROLL
        for (int across = 0; across < 2 * PATCH_COLUMNS; across += 4) {
            const struct chunk chunk =
                *(const struct chunk *)&patch->rounded[across + lane / 8][lane % 8 * 4];
            stored *to = output->out + (down + across * output->out_step);
            ASSUME_GLOBAL(to);
            if (down < output->rows && across < output->columns) *(struct chunk *)to = chunk;
        }
        warp_sync();
    }
}

DEVICE bool has_aligned_columns(const struct matrix *matrix)
{
    return ((uintptr_t)matrix->origin | (uintptr_t)matrix->column_step * STORED_BYTES) % CHUNK_BYTES == 0;
}

DEVICE void store_sums(const float sums[SUMS], union patch *patch, const struct piece *piece)
{
    const int lane = thread_index() % 32, run_row = lane % 8 * RUN, run_column = lane / 8;
    const int64_t row = piece->row + run_row, column = piece->column + thread_index() / 32 * 16 + run_column;
    const struct output output = {element(&piece->c, row, column),
                                  element(&piece->out, row, column),
                                  piece->c.column_step,
                                  piece->out.column_step,
                                  (int)(piece->row_end - row),
                                  (int)least(TILE_N, piece->n - column),
                                  piece->function,
                                  piece->alpha.part[RE],
                                  piece->beta.part[RE],
                                  has_aligned_columns(&piece->out) &&
                                      (is_zero(piece->beta) || has_aligned_columns(&piece->c))};
    if (output.is_aligned && output.beta == 0 && !has_wide_output(output.function) &&
        piece->row_end % RUN == 0) {
        store_rounded(sums, patch, &output);
        return;
    }
    ROLLED
    for (int turn = 0; turn < PATCHES; turn++) {
        UNROLL
        for (int each = 0; each < PATCHES; each++) { /* registers take no variable index */
            if (each != turn) continue;
            UNROLL
            for (int i = 0; i < PATCH_ROWS / 8; i++) {
                const float *own = &sums[each / 2 * 32 + i * 4 + each % 2 * 2];
                const struct row_pair pair = {{own[0], own[1]}};
                *(struct row_pair *)&patch->of[lane / 4][i * 8 + lane % 4 * 2] = pair;
            }
        }
        warp_sync();
        UNROLL
        for (int across = 0; across < PATCH_COLUMNS; across += 4)
            finish_run(&output, &patch->of[run_column + across][run_row], turn / 2 * PATCH_ROWS,
                       turn % 2 * 8 + across);
        warp_sync();
    }
}

DEVICE void consume(struct pipeline *pipeline, struct ring_position *position,
                    const struct mapped_job *mapped, const struct piece *piece,
                    const struct tile_flags *chain)
{
    const int orientations = is_k_major(&mapped->job.a, true) + 2 * is_k_major(&mapped->job.b, false);
    float sums[SUMS];
    (void)chain;
    UNROLL
    for (int i = 0; i < SUMS; i++) {
        sums[i] = 0;
        pin_register(sums[i]);
    }
    UNROLL
    for (int each = 0; each < 4; each++) /* the instruction takes them as constants */
        if (each == orientations)
            multiply_k_tiles(sums, &pipeline->stages, position, (int)k_tiles_of(piece), !mapped->has_maps,
                             each & 1, each & 2);
    UNROLL
    for (int i = 0; i < SUMS; i++)
        pin_register(sums[i]);
    store_sums(sums, &pipeline->patches[thread_index() / 32], piece);
}

#endif
