/* The scheduler of a compact twin: each group of lanes computes the one piece that its place in the grid
 * gives it. scheduler.h says what a template defines. */
#include "kernels/abi/compact_job.h"
#include "kernels/schedule/piece.h"

typedef struct compact_job arguments;

enum { SHARED_BYTES = STORAGE_BYTES };

DEVICE uint32_t take_small_digit(uint32_t *index, uint32_t count)
{
    const uint32_t whole = *index;
    *index = count == 1 ? whole : whole < count ? 0 : whole / count;
    return whole - *index * count;
}

DEVICE struct matrix compact_matrix(const struct compact_job *job, int which, uint32_t problem,
                                    int element_bytes)
{
    struct matrix matrix = {(number *)job->bases[which], job->row_steps[which], job->column_steps[which],
                            IS_COMPLEX && (job->flags & CONJUGATED << which)};
    const bool indirect = job->flags & INDIRECT << which;
    if (indirect) matrix.origin = ((number *const *)job->bases[which])[problem];
    move_origin(&matrix, (int64_t)job->strides[which] * (indirect ? 1 : (int32_t)problem), element_bytes);
    return matrix;
}

DEVICE number compact_scalar(union compact_scalar_part first, const union compact_scalar_part *second,
                             bool on_device, bool is_real, uint32_t problem)
{
    if (!on_device) return make_number((real)first.value, IS_COMPLEX ? (real)second->value : 0);
    return load_scalar(first.device, problem * second->stride, is_real);
}

DEVICE struct piece find_compact_piece(const struct compact_job *job, uint32_t tile_id)
{
    struct piece piece = no_piece(0);
    piece.m = job->m;
    piece.n = job->n;
    piece.k = IS_TRIANGULAR ? job->m : job->k;
    const bool splits_rows = !IS_TRIANGULAR || (GROUPS == 1 && job->splits_rows);
    const uint32_t row_tiles = splits_rows ? ((uint32_t)job->m + TILE_M - 1) / TILE_M : 1;
    const uint32_t row_tile = take_small_digit(&tile_id, row_tiles);
    const uint32_t column_tiles = IS_SEQUENTIAL ? 1 : ((uint32_t)job->n + TILE_N - 1) / TILE_N;
    const uint32_t column_tile = take_small_digit(&tile_id, column_tiles), problem = tile_id;
    place_tile(&piece, row_tile, row_tiles, column_tile, splits_rows);

    piece.a = compact_matrix(job, COMPACT_A, problem, sizeof(number));
    piece.b =
        OPERATION == OP_TRTRI ? piece.a : compact_matrix(job, COMPACT_B, problem, b_bytes(job->function));
    piece.out = compact_matrix(job, COMPACT_OUT, problem, output_bytes(job->function));
    if (OPERATION != OP_MAP) piece.c = piece.out;
    set_alpha(&piece, compact_scalar(job->alpha, &job->alpha_im, job->flags & ALPHA_ON_DEVICE,
                                     job->flags & ALPHA_IS_REAL, problem));
    if (!IS_TRIANGULAR)
        piece.beta = compact_scalar(job->beta, &job->beta_im, job->flags & BETA_ON_DEVICE,
                                    job->flags & BETA_IS_REAL, problem);
    piece.unit = (job->flags & UNIT_DIAGONAL) != 0;
    piece.function = job->function;
    if (IS_STRUCTURED || (OUTPUT_HAS_FORM && job->flags & HAS_FORM)) piece.form = job->form;
    if (OPERATION == OP_MAP && job->function == ROTATE_MODIFIED)
        piece.alpha_im = (real)job->alpha_im.value, piece.beta_im = (real)job->beta_im.value;
    if (has_pivots(OPERATION)) piece.first_k = job->first_row;
    if (is_lapack(OPERATION) && !find_info(&piece, job->info, problem)) make_empty(&piece);
    return piece;
}

DEVICE void run(const struct compact_job *job, char *shared)
{
    const uint32_t tile_id = (uint32_t)block_index() * GROUPS + thread_index() / (THREADS / GROUPS);
    const bool exists = GROUPS == 1 || tile_id < job->tile_count;
    struct piece piece = find_compact_piece(job, exists ? tile_id : 0);
    const bool is_idle = !exists || !has_work(&piece);
    if (THREADS / GROUPS >= WARP ? is_idle : !warp_any(!is_idle)) return;
    if (THREADS / GROUPS < WARP && is_idle) make_empty(&piece);
    compute(&piece, NULL, shared);
}
