/* A piece: the work for one tile id, with its operands found. From here on, a kernel knows nothing of
 * layouts, pointer modes or upper triangles. */
#ifndef PIECE_H
#define PIECE_H

#include "kernels/schedule/tile_index.h"

/* A piece with nothing to do has m = n = k = 0. With alpha = 0, k is 0, and `a` and `b` must go unread.
 * A triangle is a lower one: an upper triangle is read backwards, as are the rows of `b` and `out`. */
struct piece {
    int64_t m, n, k;
    int64_t row, row_end, column; /* its rows, and the first of its up to TILE_N columns */
    number alpha, beta;
    struct matrix a, b, c, out;
    bool unit;
    /* In a chained launch, `position` pieces of the same columns come before it, `position_step` ids apart:
     * those above it in a solve, those below it in a multiply, and the earlier slices of a sum. */
    int64_t tile_id, position, position_step;
};

DEVICE struct piece no_piece(int64_t tile_id)
{
    const struct matrix none = {NULL, 0, 0, false};
    const number zero = make_number(0, 0);
    const struct piece piece = {0, 0, 0, 0, 0, 0, zero, zero, none, none, none, none, false, tile_id, 0, 0};
    return piece;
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
    if (is_zero(alpha) || is_zero(gate)) piece.k = 0;
    if (piece.k > 0) piece.alpha = alpha;
    piece.position = IS_TRIANGULAR ? index.row_tile : index.of.slice;
    piece.position_step = index.position_step;
    piece.row = (OPERATION == OP_TRMM ? index.row_tiles - 1 - index.row_tile : index.row_tile) * TILE_M;
    piece.row_end = IS_TRIANGULAR && !splits_rows(job) ? piece.m : least(piece.row + TILE_M, piece.m);
    piece.column = index.column_tile * TILE_N;
    piece.unit = job->unit;

    const bool reads_c = BY_INVERSES ? piece.k > 0 : !is_zero(piece.beta);
    const bool lacks_operand = !piece.out.origin || (reads_c && !piece.c.origin) ||
                               (piece.k > 0 && (!piece.a.origin || !piece.b.origin));
    /* Multiplying by a complex 1 would turn an Inf into NaN. */
    const bool changes_nothing = !IS_TRIANGULAR && piece.k == 0 && is_one(piece.beta);
    move_to_origin(&piece.a, &job->a, index.of, m, k);
    move_to_origin(&piece.b, &job->b, index.of, k, n);
    move_to_origin(&piece.c, &job->c, index.of, m, n);
    move_to_origin(&piece.out, &job->out, index.of, m, n);
    if (IS_TRIANGULAR && job->upper) {
        reverse(&piece.a, piece.m, true);
        if (BY_INVERSES) reverse(&piece.c, piece.m, true);
        reverse(&piece.b, piece.m, false);
        reverse(&piece.out, piece.m, OPERATION == OP_TRTRI);
    }
    if (IS_TRIANGULAR && !BY_INVERSES)
        piece.c = piece.out; /* clang 15 would keep its zeros in scratch memory */
    if (lacks_operand || changes_nothing || piece.row >= piece.m || piece.column >= piece.n)
        piece.m = piece.n = piece.k = piece.row = piece.row_end = piece.column = 0;
    return piece;
}

DEVICE struct piece find_piece(const struct job *job, int64_t tile_id)
{
    if (job->schedule.is_simple) return piece_at(job, fixed_index(job, tile_id, true), tile_id);
    const bool variable = job->schedule.size_class != NULL;
    return piece_at(job, variable ? variable_index(job, tile_id) : fixed_index(job, tile_id, false), tile_id);
}

#endif
