/* The consumers of s, d, c and z: the atoms and the epilogue of the tile kernel, fed from swizzled stages. */
#ifndef MMA_CONSUMER_H
#define MMA_CONSUMER_H

#include "kernels/tile/epilogue.h"
#include "kernels/tile/swizzled_stage.h"

enum { INTERLEAVES = IS_DOUBLE && IS_COMPLEX };

struct pipeline {
    struct stages stages;
};

/* The order of a sum's terms is free. A lane's i-th term of a k-tile is first_term() ^ i * TERM_GAP, which
 * keeps a warp's loads off each other's banks in either orientation. */
enum { TERM_GAP = CHUNK_BYTES / STORED_BYTES };

DEVICE int first_term(void)
{
    const int of_lanes = STORED_BYTES == 4 ? 0x7250 : STORED_BYTES == 8 ? 0xfc30 : 0x6420;
    return of_lanes >> thread_index() % 4 * 4 & 15;
}

/* Where a lane finds its first element, from the start of the stages, and what each bit of an index or a term
 * changes in that. */
enum { BITS = 3 };
struct fragment_reader {
    int offset, of_index_bit[BITS], of_term_bit[BITS];
};

DEVICE struct fragment_reader make_reader(bool k_major, int strip, int index)
{
    struct fragment_reader reader = {0, {0}, {0}};
    reader.offset = strip + offset_in_strip(k_major, index, first_term());
    UNROLL
    for (int bit = 0; bit < BITS; bit++) {
        reader.of_term_bit[bit] = offset_in_strip(k_major, 0, TERM_GAP << bit);
        if (TERM_GAP << bit < LINE) OPAQUE_INT(reader.of_term_bit[bit]);
        if (8 << bit >= LINE) continue;
        reader.of_index_bit[bit] = offset_in_strip(k_major, 8 << bit, 0);
        OPAQUE_INT(reader.of_index_bit[bit]);
    }
    return reader;
}

DEVICE struct fragment read_fragment(const struct stages *stages, int slot,
                                     const struct fragment_reader *reader, int atom, int indices, int step,
                                     bool conjugated)
{
    struct fragment fragment = {{{0}}};
    UNROLL
    for (int e = 0; e < 4; e += 3 - indices) {
        const int index = atom + e % 2 * 8, term = 2 * step + e / 2;
        int offset = reader->offset + slot * (int)sizeof(struct swizzled_stage);
        UNROLL
        for (int bit = 0; bit < BITS; bit++) {
            if (term >> bit & 1) offset ^= reader->of_term_bit[bit];
            if (index % LINE & 8 << bit) offset ^= reader->of_index_bit[bit];
        }
        const char *from = (const char *)stages + offset + index / LINE * LINE * LINE_BYTES;
        const number value = conjugate_if(!INTERLEAVES && conjugated, *(const number *)from);
        UNROLL
        for (int p = 0; p < PARTS; p++)
            fragment.values[p][e] = value.part[p];
    }
    return fragment;
}

/* A double complex number arrives in neighbouring registers, and moving it costs the matrix unit time. So `b`
 * and the sums stay as they are, and each element of `a` becomes a real 2 x 2 block:
 *
 *     | re |     | a.re  -a.im |  | b.re |
 *     | im | +=  | a.im   a.re |  | b.im |     where a conjugate `b` negates the right column. */
DEVICE void multiply_interleaved(struct atom *atom, const struct fragment *left, const struct fragment *right,
                                 int e, bool conjugates_b)
{
    accumulator *re = &atom->accumulators[RE][e % 2 * 2], *im = &atom->accumulators[IM][e % 2 * 2];
    const double a_re = left->values[RE][e], a_im = left->values[IM][e];
    const double a[4] = {a_re, a_im, flip_sign_f64(a_im, !conjugates_b), flip_sign_f64(a_re, conjugates_b)};
    const double b[2] = {right->values[RE][e / 2 * 2], right->values[IM][e / 2 * 2]};
    double sums[4] = {re[0], re[1], im[0], im[1]};
    mma_16x8x8(sums, a, b);
    re[0] = sums[0], re[1] = sums[1], im[0] = sums[2], im[1] = sums[3];
}

/* Unless `is_whole`, atoms outside the matrix are skipped. So are those of a triangle above the row `top`,
 * whose zeros would turn an Inf in `b` into NaN. */
DEVICE void multiply_step(struct tile *tile, const struct stages *stages, int slot,
                          const struct fragment_reader readers[2], int step, bool is_whole, int top)
{
    struct fragment right[ATOMS_N];
    UNROLL
    for (int j = 0; j < ATOMS_N; j++)
        right[j] = read_fragment(stages, slot, &readers[1], j * WAVES_N * ATOM, 1, step, tile->conjugates_b);
    UNROLL
    for (int i = 0; i < ATOMS_M; i++) {
        if (!is_whole && atom_row(tile, i) >= tile->rows) continue;
        if (!is_whole && IS_TRIANGULAR && atom_row(tile, i) + ATOM <= top) continue;
        const struct fragment left =
            read_fragment(stages, slot, &readers[0], i * WAVES_M * ATOM, 2, step, false);
        UNROLL
        for (int e = 0; e < (INTERLEAVES ? 4 : 1) * ATOMS_N; e++) {
            const int j = e % ATOMS_N;
            if (!is_whole && atom_column(tile, j) >= tile->columns) continue;
            if (INTERLEAVES)
                multiply_interleaved(&tile->atoms[i][j], &left, &right[j], e / ATOMS_N, tile->conjugates_b);
            else
                multiply_fragments(&tile->atoms[i][j], &left, &right[j]);
        }
    }
}

/* Two warps share a matrix unit and do not keep in step, so one multiplies while the other waits or loads. */
DEVICE void multiply_k_tiles(struct tile *tile, struct stages *stages, struct ring_position *position,
                             const struct fragment_reader readers[2], int k_tiles, bool is_whole, int top)
{
    ROLLED
    for (; k_tiles > 0; k_tiles--, top += LINE, advance(position, STAGES)) {
        wait_until_full(stages->ring, *position);
        UNROLL
        for (int step = 0; step < LINE / 8; step++)
            multiply_step(tile, stages, position->slot, readers, step, is_whole, top);
        fence_async_proxy(); /* a barrier alone lets the next box overtake loads that are still queued */
        mbarrier_arrive(&stages->ring[position->slot].empty);
    }
}

/* A warp waits until it may store the piece. A slice of a sum adds to the one before it. A piece of trmm
 * first signals that it has read its input. */
DEVICE void wait_to_store(struct tile_flags *chain, const struct piece *piece)
{
    const int64_t awaited = IS_TRIANGULAR ? reader_count(piece) : piece->position > 0;
    if (IS_TRIANGULAR && thread_index() == 0) signal_tile(chain, piece->tile_id);
    ROLLED
    for (int64_t i = thread_index() % 32; i < awaited; i += 32)
        wait_for_tile(chain, predecessor(piece, piece->position - 1 - i));
    warp_sync();
}

DEVICE void consume(struct pipeline *pipeline, struct ring_position *position,
                    const struct mapped_job *mapped, const struct piece *piece, struct tile_flags *chain)
{
    struct tile tile;
    init_tile(&tile, piece, (int)(piece->row_end - piece->row));
    const int k_tiles = (int)k_tiles_of(piece);
    const int64_t to_mirror = (start_of_diagonal(piece) + TILE_M) / LINE;
    const int unmirrored = !IS_SYMM ? k_tiles : to_mirror < 0 ? 0 : (int)least(to_mirror, k_tiles);
    const bool is_whole =
        atom_row(&tile, ATOMS_M - 1) < tile.rows && atom_column(&tile, ATOMS_N - 1) < tile.columns;
    ROLLED
    for (int is_mirrored = 0; is_mirrored <= IS_SYMM; is_mirrored++) {
        const struct fragment_reader readers[2] = {
            make_reader(is_k_major(&mapped->job.a, !is_mirrored), 0, atom_row(&tile, 0) + tile.layout.row),
            make_reader(is_k_major(&mapped->job.b, false), TILE_M * LINE_BYTES,
                        atom_column(&tile, 0) + tile.layout.right_column)};
        const int count = IS_TRIANGULAR ? (int)least(start_of_diagonal(piece) / LINE, k_tiles)
                          : is_mirrored ? k_tiles - unmirrored
                                        : unmirrored;
        if (IS_COMPLEX && is_mirrored && piece->form.symmetry == HERMITIAN_FORM) conjugate_the_sum(&tile);
        if (is_whole) multiply_k_tiles(&tile, &pipeline->stages, position, readers, count, true, 0);
        if (!is_whole)
            multiply_k_tiles(&tile, &pipeline->stages, position, readers, count, false, -count * LINE);
        if (IS_TRIANGULAR)
            multiply_k_tiles(&tile, &pipeline->stages, position, readers, k_tiles - count, false, 0);
    }
    if (chain) wait_to_store(chain, piece);
    store_tile(&tile, piece, piece->row);
}

#endif
