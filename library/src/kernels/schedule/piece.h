/* A piece: the work for one tile id, with its operands found. From here on, a kernel knows nothing of
 * layouts, pointer modes or upper triangles. Needs TILE_M and TILE_N. */
#ifndef PIECE_H
#define PIECE_H

#include "kernels/abi/registry.h"
#include "kernels/schedule/form.h"

enum { BY_INVERSES = OPERATION == OP_TRSM_INV, SOLVES = OPERATION == OP_TRSM || BY_INVERSES };
enum { IS_SYMM = TABLE_OPERATION == OP_SYMM, SPLITS_TRIANGLES = OPERATION == OP_TRMM && SPLITS };
enum { FACTORS = OPERATION == OP_POTRF || OPERATION == OP_GETRF };
enum {
    OUTPUT_HAS_FORM = TABLE_OPERATION == OP_GEMM || TABLE_OPERATION == OP_SYR2K ||
                      TABLE_OPERATION == OP_SYR || TABLE_OPERATION == OP_LAUUM ||
                      TABLE_OPERATION == OP_UTILITY
};
enum {
    OUTPUT_MAY_BE_APART = !IS_COMPACT && (TABLE_OPERATION == OP_GEMM || TABLE_OPERATION == OP_GEMV_N ||
                                          TABLE_OPERATION == OP_GEMV_T || TABLE_OPERATION == OP_UTILITY)
};

/* A piece with nothing to do has m = n = k = 0. With alpha = 0, k is 0, and `a` and `b` must go unread.
 * A triangle is a lower one: an upper triangle is read backwards, as are the rows of `b` and `out`. */
struct piece {
    int64_t m, n, k;
    int64_t row, row_end, column; /* its rows, and the first of its up to TILE_N columns */
    int64_t first_k;              /* of its slice, in the whole sum; or the job's first_row */
    number alpha, beta;
    real alpha_im, beta_im; /* of host scalars, in a real type too: rotm has four */
    struct matrix a, b, c, out;
    struct form form;
    int function;
    short unit, is_plain; /* see IS_PLAIN in compact_job.h */
    /* In a chained launch, `position` pieces of the same columns come before it, `position_step` ids apart:
     * those above it in a solve, those below it in a multiply, and the earlier slices of a sum. */
    int64_t tile_id, position, position_step;
    void *info; /* of its problem, in a factorization or an inverse */
};

DEVICE struct piece no_piece(int64_t tile_id)
{
    const struct matrix none = {NULL, 0, 0, false};
    const number zero = make_number(0, 0);
    const struct piece piece = {0,    0, 0, 0,       0,    0,    0,    zero,
                                zero, 0, 0, none,    none, none, none, general_form(),
                                0,    0, 0, tile_id, 0,    0,    NULL};
    return piece;
}

/* Of a triangular or symmetric `a`: which of the piece's terms lies on the diagonal in that row. */
DEVICE int64_t diagonal_term(const struct piece *piece, int64_t row)
{
    return SPLITS_TRIANGLES || IS_SYMM ? row - piece->first_k : row;
}

/* All but the last slice of a split sum end before that. */
DEVICE bool reaches_diagonal(const struct piece *piece, int64_t row)
{
    return !SPLITS_TRIANGLES || diagonal_term(piece, row) < piece->k;
}

DEVICE int output_bytes(int function)
{
    const int bytes = has_wide_output(function) ? (int)sizeof(number) : (int)sizeof(stored);
    return OPERATION == OP_REDUCE ? reduction_bytes(function, bytes, bytes / PARTS) : bytes;
}

/* Moves `c` or `out` to its origin. Steps count stored elements, of which a wide one takes several. */
DEVICE void place_output(struct matrix *matrix, int64_t offset, int function)
{
    move_origin(matrix, offset, output_bytes(function));
    if (!IS_NARROW || !has_wide_output(function)) return;
    matrix->row_step *= PACKING;
    matrix->column_step *= PACKING;
}

/* Of `c` and `out` in gemm, whose columns the planner has made contiguous. */
DEVICE int output_row_step(int function)
{
    return has_wide_output(function) ? PACKING : 1;
}

DEVICE int b_bytes(int function)
{
    return has_pivots(OPERATION) ? index_bytes(function) : (int)sizeof(stored);
}

/* Returns false for a problem that an earlier job has failed on. */
DEVICE bool find_info(struct piece *piece, void *info, int64_t problem)
{
    const bool writes =
        FACTORS || (OPERATION == OP_GETRS && (piece->function & FUNCTION_BITS) == INVERSE_BY_LU);
    if (writes) piece->info = (char *)info + problem * index_bytes(piece->function);
    return writes || !info || load_index(info, problem, piece->function) == 0;
}

/* A multiply takes its tiles from the bottom up. */
DEVICE void place_tile(struct piece *piece, int64_t row_tile, int64_t row_tiles, int64_t column_tile,
                       bool splits_rows)
{
    piece->row = (OPERATION == OP_TRMM ? row_tiles - 1 - row_tile : row_tile) * TILE_M;
    piece->row_end = IS_TRIANGULAR && !splits_rows ? piece->m : least(piece->row + TILE_M, piece->m);
    piece->column = column_tile * TILE_N;
}

/* The warp-specialized kernels share their tiles out in advance, so a triangular output must have no empty
 * ones. Its squares of order TILE_M are numbered as a rectangle, in which the short columns lie backwards in
 * the gaps above the long ones. */
DEVICE void unfold_tile(struct piece *piece, const struct form *form)
{
    if (!PRODUCERS || !OUTPUT_HAS_FORM || IS_NARROW || (form->below > 0 && form->above > 0)) return;
    const int64_t order = tiles_in(piece->m, TILE_M), is_even = order % 2 == 0;
    const int64_t i = piece->row / TILE_M, j = piece->column / TILE_M;
    const int64_t row = i - is_even >= j ? i - is_even : order - 1 - i;
    const int64_t column = i - is_even >= j ? j : order - is_even - j;
    piece->row = (form->above == 0 ? row : column) * TILE_M;
    piece->row_end = least(piece->row + TILE_M, piece->m);
    piece->column = (form->above == 0 ? column : row) * TILE_M + piece->column % TILE_M;
}

/* A map and an LU have no product to scale, so their scalars mean what their functions say. */
DEVICE void set_alpha(struct piece *piece, number alpha)
{
    const bool scales_product = OPERATION != OP_MAP && OPERATION != OP_GETRF;
    if (scales_product && is_zero(alpha)) piece->k = 0;
    if (!scales_product || piece->k > 0) piece->alpha = alpha;
}

DEVICE bool is_outside_form(const struct piece *piece)
{
    return OUTPUT_HAS_FORM && (piece->row - (piece->column + TILE_N - 1) > piece->form.below ||
                               piece->column - (piece->row_end - 1) > piece->form.above);
}

DEVICE bool has_work(const struct piece *piece)
{
    if (piece->row >= piece->m || piece->column >= piece->n || !piece->out.origin) return false;
    if (OPERATION == OP_MAP || OPERATION == OP_REDUCE) return piece->k > 0; /* they know what they read */
    if (has_pivots(OPERATION)) return OPERATION != OP_GETRS || piece->a.origin;
    if (is_outside_form(piece)) return false;
    const bool reads_c = BY_INVERSES ? piece->k > 0 : !is_zero(piece->beta);
    const bool lacks_operand =
        (reads_c && !piece->c.origin) || (piece->k > 0 && (!piece->a.origin || !piece->b.origin));
    /* Multiplying by a complex 1 would turn an Inf into NaN. */
    const bool changes_nothing = !IS_TRIANGULAR && piece->k == 0 && is_one(piece->beta) &&
                                 (!OUTPUT_MAY_BE_APART || piece->c.origin == piece->out.origin);
    return !lacks_operand && !changes_nothing;
}

DEVICE void make_empty(struct piece *piece)
{
    piece->m = piece->n = piece->k = piece->row = piece->row_end = piece->column = 0;
}

#endif
