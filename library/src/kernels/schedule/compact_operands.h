/* One problem's sizes, scalars and matrices, out of a compact job. */
#ifndef COMPACT_OPERANDS_H
#define COMPACT_OPERANDS_H

#include "kernels/abi/compact_job.h"
#include "kernels/schedule/piece.h"

/* Moving to a problem's origins only after finding its scalars hides the latency of a batch's pointers. The
 * tile kernels of triangular and symmetric matrices have no register to spare, and spill less with nvcc if
 * each matrix is finished in turn. */
enum { DEFERS_ORIGINS = !((IS_TRIANGULAR || IS_SYMM) && GROUPS == 1 && TILE_N > 1) };

DEVICE uint32_t take_small_digit(uint32_t *index, uint32_t count)
{
    const uint32_t whole = *index;
    *index = count == 1 ? whole : whole < count ? 0 : whole / count;
    return whole - *index * count;
}

DEVICE void move_to_problem(struct matrix *matrix, const struct compact_job *job, int which, uint32_t problem)
{
    const int element_bytes = which == COMPACT_A   ? (int)sizeof(stored)
                              : which == COMPACT_B ? b_bytes(job->function)
                                                   : output_bytes(job->function);
    const int32_t count = job->flags & INDIRECT << which ? 1 : (int32_t)problem;
    move_origin(matrix, (int64_t)job->strides[which] * count, element_bytes);
}

/* One early return for every plain job would do. But with it nvcc gives most of the kernels that defer their
 * origins more registers and longer code. */
DEVICE struct matrix compact_matrix(const struct compact_job *job, int which, uint32_t problem, bool is_plain)
{
    struct matrix matrix = {(stored *)job->bases[which], job->row_steps[which], job->column_steps[which],
                            IS_COMPLEX && (job->flags & CONJUGATED << which)};
    if (is_plain && !DEFERS_ORIGINS) return matrix;
    if (!is_plain && job->flags & INDIRECT << which)
        matrix.origin = ((stored *const *)job->bases[which])[problem];
    if (!DEFERS_ORIGINS) move_to_problem(&matrix, job, which, problem);
    return matrix;
}

DEVICE number compact_scalar(union compact_scalar_part first, const union compact_scalar_part *second,
                             bool on_device, bool is_real, uint32_t problem)
{
    if (!on_device) return make_number((real)first.value, IS_COMPLEX ? (real)second->value : 0);
    return load_scalar(first.device, problem * second->stride, is_real);
}

/* Its tile is yet to be placed. Callers pass a constant for `is_plain`. */
DEVICE struct piece start_compact_piece(const struct compact_job *job, bool is_plain)
{
    struct piece piece = no_piece(0);
    piece.is_plain = is_plain;
    piece.m = job->m;
    piece.n = job->n;
    piece.k = IS_TRIANGULAR ? job->m : job->k;
    return piece;
}

/* Returns whether the piece has work. */
DEVICE bool find_compact_operands(struct piece *piece, const struct compact_job *job, uint32_t problem)
{
    const bool is_plain = piece->is_plain;
    const int flags = is_plain ? job->flags & ~(ALPHA_ON_DEVICE | BETA_ON_DEVICE) : job->flags;
    piece->a = compact_matrix(job, COMPACT_A, problem, is_plain);
    piece->b = compact_matrix(job, COMPACT_B, problem, is_plain);
    piece->out = compact_matrix(job, COMPACT_OUT, problem, is_plain);
    const number alpha =
        compact_scalar(job->alpha, &job->alpha_im, flags & ALPHA_ON_DEVICE, flags & ALPHA_IS_REAL, problem);
    if (is_plain)
        piece->alpha = alpha;
    else
        set_alpha(piece, alpha);
    if (!IS_TRIANGULAR)
        piece->beta =
            compact_scalar(job->beta, &job->beta_im, flags & BETA_ON_DEVICE, flags & BETA_IS_REAL, problem);
    piece->unit = (job->flags & UNIT_DIAGONAL) != 0;
    piece->function = job->function;
    if (IS_STRUCTURED || (OUTPUT_HAS_FORM && job->flags & HAS_FORM)) piece->form = job->form;
    if (OPERATION == OP_MAP && !is_plain && job->function == ROTATE_MODIFIED)
        piece->alpha_im = (real)job->alpha_im.value, piece->beta_im = (real)job->beta_im.value;
    if (has_pivots(OPERATION)) piece->first_k = job->first_row;
    if (DEFERS_ORIGINS && !is_plain) {
        move_to_problem(&piece->a, job, COMPACT_A, problem);
        move_to_problem(&piece->b, job, COMPACT_B, problem);
        move_to_problem(&piece->out, job, COMPACT_OUT, problem);
    }
    if (OPERATION == OP_TRTRI) piece->b = piece->a;
    if (IS_NARROW) place_output(&piece->out, 0, job->function);
    if (OPERATION != OP_MAP) piece->c = piece->out;
    const bool has_failed = is_lapack(OPERATION) && !find_info(piece, job->info, problem);
    return !has_failed && (is_plain ? !is_outside_form(piece) : has_work(piece));
}

#endif
