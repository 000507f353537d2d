/* The producers' two ways to fill swizzled stages: by tensor maps, or each thread by its own copies. */
#ifndef PRODUCER_H
#define PRODUCER_H

#include "kernels/tile/swizzled_stage.h"

/* A k-major strip is one box, and any other a box for each block. */
DEVICE void copy_boxes(char *strip, int width, const struct tensor_map *map, bool k_major, int index, int k,
                       int problem, uint64_t *full)
{
    if (k_major) copy_box(strip, map, k * STORED_BYTES, index, problem, full);
    UNROLL
    for (int block = 0; block < width; block += LINE)
        if (!k_major)
            copy_box(strip + block * LINE_BYTES, map, (index + block) * STORED_BYTES, k, problem, full);
}

/* By one thread. A map of one matrix serves every problem. */
DEVICE void fill_by_maps(struct stages *stages, struct ring_position *position,
                         const struct mapped_job *mapped, const struct piece *piece, int problem)
{
    const struct job *job = &mapped->job;
    const int row = (int)piece->row, column = (int)piece->column, end = (int)(piece->first_k + piece->k);
    ROLLED
    for (int k = (int)piece->first_k; k < end; k += LINE, advance(position, STAGES)) {
        struct swizzled_stage *stage = &stages->of[position->slot];
        uint64_t *full = &stages->ring[position->slot].full;
        wait_until_empty(stages->ring, *position);
        mbarrier_arrive_and_expect(full, sizeof *stage);
        copy_boxes(stage->a, TILE_M, &mapped->a, is_k_major(&job->a, true), row, k,
                   job->a.stride ? problem : 0, full);
        copy_boxes(stage->b, TILE_N, &mapped->b, is_k_major(&job->b, false), column, k,
                   job->b.stride ? problem : 0, full);
    }
}

/* A thread's way through the k-tiles of a strip. The producers share each line, 16 bytes to a thread if the
 * lines start and end on such bounds and else an element, and so take as many lines in a pass as a thread
 * takes bytes. */
struct strip_copier {
    const stored *from;
    int64_t pass_step, across, along; /* the last two to the next index and to the next term */
    int indices, k;                   /* that exist from the thread's first on, and its first term */
    bool k_major, is_aligned;
};

DEVICE struct strip_copier make_copier(const stored *origin, int64_t across, int64_t along, int indices,
                                       int64_t terms, bool k_major)
{
    const int64_t ld = k_major ? across : along, length = k_major ? terms : indices;
    const bool is_backwards = IS_TRIANGULAR && (k_major ? along : across) < 0;
    const bool is_aligned =
        sizeof(stored) == CHUNK_BYTES ||
        (!is_backwards && ((uintptr_t)origin | (uintptr_t)(ld | length) * STORED_BYTES) % CHUNK_BYTES == 0);
    const int thread = thread_index() % PRODUCERS;
    const int line = is_aligned ? thread / (LINE_BYTES / CHUNK_BYTES) : thread / LINE;
    const int place = (is_aligned ? thread * (CHUNK_BYTES / STORED_BYTES) : thread) % LINE;
    const int index = k_major ? line : line / LINE * LINE + place, k = k_major ? place : line % LINE;
    const struct strip_copier copier = {origin + (index * across + k * along),
                                        ld * (is_aligned ? (int)CHUNK_BYTES : (int)STORED_BYTES),
                                        across,
                                        along,
                                        indices - index,
                                        k,
                                        k_major,
                                        is_aligned};
    return copier;
}

/* A pass comes back to the same lines of each block. Elements too small for an asynchronous copy go through
 * registers, which hold only a few passes. */
DEVICE void copy_strip(char *strip, int width, const struct strip_copier *copier, int terms, int bytes)
{
    enum { PASSES_AT_ONCE = 8 };
    const int period = bytes > LINE ? bytes : LINE, terms_left = terms - copier->k;
    const stored *first = copier->from;
    ROLLED
    for (int lines = 0; lines < period; lines += PASSES_AT_ONCE * bytes) {
        UNROLL
        for (int pass = 0; pass < PASSES_AT_ONCE && pass * bytes < period;
             pass++, first += copier->pass_step) {
            const int line = lines + pass * bytes;
            const int reach = (copier->k_major ? 0 : line) >= terms_left
                                  ? 0
                                  : copier->indices - (copier->k_major ? line : 0);
            char *to = strip + swizzled(line * LINE_BYTES + thread_index() % PRODUCERS * bytes);
            const stored *from = first;
            UNROLL
            for (int index = 0; index < width; index += period, from += period * copier->across) {
                if (bytes == CHUNK_BYTES) copy_chunk(to + index * LINE_BYTES, from, index < reach);
                if (bytes == 4 || bytes == 8) copy_async(to + index * LINE_BYTES, from, bytes, index < reach);
                if (bytes < 4)
                    *(stored *)(to + index * LINE_BYTES) = stored_bits(load_if(index < reach, from));
                OPAQUE_POINTER(from);
            }
        }
    }
}

DEVICE void fill_strip(char *strip, int width, struct strip_copier *copier, int terms)
{
    if (copier->is_aligned)
        copy_strip(strip, width, copier, terms, CHUNK_BYTES);
    else
        copy_strip(strip, width, copier, terms, STORED_BYTES);
    copier->from += LINE * copier->along;
}

/* Each element is looked up on its own side of the diagonal. `first` is the term, within the diagonal tile.
 */
DEVICE void fill_across_diagonal(char *strip, const struct piece *piece, int first, bool k_major)
{
#if NARROW_BYTES /* which has no symm */
    (void)strip, (void)piece, (void)first, (void)k_major;
#else
    enum { LOADS = TILE_M * LINE / PRODUCERS < 8 ? TILE_M * LINE / PRODUCERS : 8 };
    const bool is_hermitian = IS_COMPLEX && piece->form.symmetry == HERMITIAN_FORM;
    const int order = (int)(piece->row_end - piece->row);
    ROLLED
    for (int next = thread_index() % PRODUCERS; next < TILE_M * LINE; next += LOADS * PRODUCERS) {
        number values[LOADS];
        UNROLL
        for (int e = 0; e < LOADS; e++) {
            const int i = (next + e * PRODUCERS) % TILE_M, j = first + (next + e * PRODUCERS) / TILE_M;
            const number *from =
                element(&piece->a, piece->row + (i > j ? i : j), start_of_diagonal(piece) + (i > j ? j : i));
            values[e] = conjugate_if(is_hermitian && i < j, load_if(i < order && j < order, from));
            if (is_hermitian && i == j) values[e] = make_number(values[e].part[RE], 0);
        }
        UNROLL
        for (int e = 0; e < LOADS; e++)
            *(number *)(strip + offset_in_strip(k_major, (next + e * PRODUCERS) % TILE_M,
                                                (next + e * PRODUCERS) / TILE_M)) = values[e];
    }
#endif
}

/* Likewise for a triangle, which has zeros on the other side. */
DEVICE void fill_triangle(char *strip, const struct piece *piece, int first, bool k_major)
{
#if NARROW_BYTES
    (void)strip, (void)piece, (void)first, (void)k_major;
#else
    const int order = (int)(piece->row_end - piece->row);
    ROLLED
    for (int e = thread_index() % PRODUCERS; e < TILE_M * LINE; e += PRODUCERS) {
        const int i = k_major ? e / LINE : e % TILE_M, k = k_major ? e % LINE : e / TILE_M, j = first + k;
        number *to = (number *)(strip + offset_in_strip(k_major, i, k));
        if (piece->unit && i == j)
            *to = make_number(1, 0);
        else
            copy_async(to, element(&piece->a, piece->row + i, start_of_diagonal(piece) + j), sizeof(number),
                       j <= i && i < order);
    }
#endif
}

/* Past the diagonal, a symmetric `a` is read from the transposed view. */
DEVICE struct strip_copier make_mirrored_copier(const struct piece *piece, int64_t k, bool k_major)
{
    const struct matrix *a = &piece->a;
    return make_copier(element(a, piece->first_k + k, start_of_diagonal(piece)), a->column_step, a->row_step,
                       (int)(piece->row_end - piece->row), piece->k, !k_major);
}

/* By all the producers, for a job of any layout and alignment. */
DEVICE void fill_by_threads(struct stages *stages, struct ring_position *position, const struct job *job,
                            const struct piece *piece)
{
    const bool k_major = is_k_major(&job->a, true);
    struct strip_copier a =
        make_copier(element(&piece->a, piece->row, 0), piece->a.row_step, piece->a.column_step,
                    (int)(piece->row_end - piece->row), piece->k, k_major);
    struct strip_copier b =
        make_copier(element(&piece->b, 0, piece->column), piece->b.column_step, piece->b.row_step,
                    (int)least(TILE_N, piece->n - piece->column), piece->k, is_k_major(&job->b, false));
    const int64_t end = piece->k, diagonal = start_of_diagonal(piece);
    ROLLED
    for (int64_t k = 0; k < end; k += LINE, advance(position, STAGES)) {
        struct swizzled_stage *stage = &stages->of[position->slot];
        const int terms = (int)least(LINE, end - k);
        if (IS_SYMM && k >= diagonal + TILE_M && a.k_major == k_major)
            a = make_mirrored_copier(piece, k, k_major);
        wait_until_empty(stages->ring, *position);
        fill_strip(stage->b, TILE_N, &b, terms);
        if (IS_SYMM && k >= diagonal && k < diagonal + TILE_M)
            fill_across_diagonal(stage->a, piece, (int)(k - diagonal), k_major);
        else if (IS_TRIANGULAR && k >= diagonal)
            fill_triangle(stage->a, piece, (int)(k - diagonal), k_major);
        else
            fill_strip(stage->a, TILE_M, &a, terms);
        mbarrier_arrive_after_copies(&stages->ring[position->slot].full);
        mbarrier_arrive(&stages->ring[position->slot].full); /* for its plain stores */
    }
}

#endif
