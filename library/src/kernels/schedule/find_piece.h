/* Finds the piece of a tile id, in a job of any layout. */
#ifndef FIND_PIECE_H
#define FIND_PIECE_H

#include "kernels/abi/serial_split_k.h"
#include "kernels/schedule/piece.h"
#include "kernels/schedule/tile_index.h"

/* Narrows the piece to a slice of its sum. In a chain, every slice but the first adds to `out`. */
DEVICE void narrow_to_terms(struct piece *piece, int64_t begin, int64_t end)
{
    const int64_t first = least(begin, piece->k);
    piece->k = least(end, piece->k) - first;
    piece->first_k = first;
    if (piece->a.origin) piece->a.origin = element(&piece->a, 0, first);
    if (piece->b.origin) piece->b.origin = element(&piece->b, first, 0);
    if (piece->position == 0) return;
    piece->beta = make_number(1, 0);
    piece->c = piece->out;
}

DEVICE void take_serial_slice(struct piece *piece, int64_t tiles)
{
    const struct slicing slicing = slicing_of(OPERATION == OP_GEMM, tiles, piece->k);
    narrow_to_terms(piece, start_of_slice(slicing, piece->position),
                    start_of_slice(slicing, piece->position + 1));
}

/* Each tile of a triangle cuts its own sum evenly, and the last slice has the diagonal. The tile kernel may
 * start a tile up to TILE_M rows early. */
DEVICE void take_slice_of_triangle(struct piece *piece, int64_t slice, int64_t slices)
{
    enum { ALIGNMENT = 16 };
    const int64_t terms = tiles_in((uint32_t)piece->row_end / (uint32_t)slices, ALIGNMENT) * ALIGNMENT;
    const int64_t before_diagonal = piece->row > TILE_M ? piece->row - TILE_M : 0;
    piece->position = 0;
    narrow_to_terms(piece, least(slice * terms, before_diagonal),
                    slice == slices - 1 ? piece->m : least((slice + 1) * terms, before_diagonal));
}

DEVICE struct piece piece_at(const struct job *job, struct tile_index index, int64_t tile_id)
{
    const int64_t m = extent_at(&job->m, index.of), n = extent_at(&job->n, index.of);
    const int64_t k = IS_TRIANGULAR ? m : extent_at(&job->k, index.of);
    const number alpha = scalar_of(&job->alpha, index.of.problem),
                 gate = scalar_of(&job->gate, index.of.problem);
    struct piece piece = no_piece(tile_id);
    if (!IS_TRIANGULAR) piece.beta = scalar_of(&job->beta, index.of.problem);
    if (!IS_TRIANGULAR || BY_INVERSES) piece.c = look_up(&job->c, index.of);
    piece.a = look_up(&job->a, index.of);
    piece.b = OPERATION == OP_TRTRI ? piece.a : look_up(&job->b, index.of);
    piece.out = look_up(&job->out, index.of);

    if (!index.of.is_simple && job->schedule.size_class && (!IS_TRIANGULAR || is_chained(job)))
        locate_variable_tile(&index, m, n, is_chained(job));
    piece.m = size_of_slice(m, &job->cut_m, index.of);
    piece.n = OPERATION == OP_TRTRI ? piece.m : size_of_slice(n, &job->cut_n, index.of);
    piece.k = IS_TRIANGULAR ? piece.m : size_of_slice(k, &job->cut_k, index.of);
    set_alpha(&piece, is_zero(gate) ? gate : alpha);
    place_tile(&piece, index.row_tile, index.row_tiles, index.column_tile, splits_rows(job));
    if (!job->schedule.size_class) unfold_tile(&piece, &job->form);
    piece.position = IS_TRIANGULAR ? index.row_tile : index.of.slice;
    piece.position_step = index.position_step;
    piece.unit = job->unit;
    piece.function = job->function;
    piece.first_k = has_pivots(OPERATION) ? job->first_row
                    : IS_TRIANGULAR       ? 0
                                          : index.of.slice * job->cut_k.step;
    if (OUTPUT_HAS_FORM || IS_STRUCTURED == 1) piece.form = job->form;
    if (OPERATION == OP_MAP) piece.alpha_im = (real)job->alpha.im, piece.beta_im = (real)job->beta.im;

    move_to_origin(&piece.a, &job->a, index.of, m, k);
    move_origin(&piece.b, offset_of_origin(&piece.b, &job->b, index.of, OPERATION == OP_MAP ? m : k, n),
                b_bytes(job->function));
    place_output(&piece.c, offset_of_origin(&piece.c, &job->c, index.of, m, n), job->function);
    place_output(&piece.out, offset_of_origin(&piece.out, &job->out, index.of, m, n), job->function);
    if (IS_TRIANGULAR && job->upper) {
        reverse(&piece.a, piece.m, true);
        if (BY_INVERSES) reverse(&piece.c, piece.m, true);
        reverse(&piece.b, piece.m, false);
        reverse(&piece.out, piece.m, OPERATION == OP_TRTRI);
    }
    if (IS_TRIANGULAR && !BY_INVERSES)
        piece.c = piece.out; /* clang 15 would keep its zeros in scratch memory */
    if (!IS_TRIANGULAR && !index.of.is_simple && is_chained(job) && job->schedule.size_class)
        take_serial_slice(&piece, index.position_step);
    if (SPLITS_TRIANGLES && !index.of.is_simple && job->function & TO_PARTIALS)
        take_slice_of_triangle(&piece, index.of.slice, job->slices);
    const bool is_spare = IS_SEQUENTIAL && !is_chained(job) && index.column_tile > 0; /* of a padded run */
    const bool has_failed = IS_TRIANGULAR && !find_info(&piece, job->info, index.of.problem);
    if (is_spare || has_failed || !has_work(&piece)) make_empty(&piece);
    return piece;
}

/* A kernel that knows compact jobs gets the simple ones in that form. */
DEVICE struct piece find_piece(const struct job *job, int64_t tile_id)
{
    if (!HAS_TWIN && !PRODUCERS && job->schedule.is_simple)
        return piece_at(job, fixed_index(job, tile_id, true), tile_id);
    const bool variable = job->schedule.size_class != NULL;
    return piece_at(job, variable ? variable_index(job, tile_id) : fixed_index(job, tile_id, false), tile_id);
}

#endif
