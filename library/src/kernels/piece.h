/* Finds an item of a launch: its problem, in any layout, and its tile. After this, no kernel knows of
 * layouts, pointer modes or upper triangles.
 *
 * The family defines BAND: tiles are numbered down a band of that many tile rows, then across. */

#include "kernels/scalar.h"

enum { TRIANGULAR = OPERATION == OP_TRSM || OPERATION == OP_TRMM || OPERATION == OP_TRTRI };

struct matrix {
    number *origin;
    int64_t row_step, column_step;
    bool conjugated;
};

/* A piece with nothing to do has m = n = k = 0. With alpha = 0, k is 0, and `a` and `b` must go unread.
 * A triangle is a lower one: an upper triangle is read backwards, as are the rows of `b` and `out`. */
struct piece {
    int64_t m, n, k;
    int64_t row, row_end, column; /* its rows, and the first of its up to TILE_N columns */
    number alpha, beta;
    struct matrix a, b, c, out;
    bool unit;
    /* In a chained launch, `rank` pieces of the same columns come before it, `rank_step` items apart: those
     * above it in a solve, and those below it in a multiply. */
    int64_t item, rank, rank_step;
};

DEVICE number *element(const struct matrix *matrix, int64_t row, int64_t column)
{
    return matrix->origin + (row * matrix->row_step + column * matrix->column_step);
}

DEVICE bool columns_are_contiguous(const struct matrix *matrix)
{
    return matrix->row_step == 1 || matrix->row_step == -1;
}

/* Takes the last digit, in base `count`, off an index. Most bases are 1, and division is slow. */
DEVICE int64_t take_digit(int64_t *index, int64_t count)
{
    if (count == 1) return 0;
    const int64_t whole = *index;
    *index = (int64_t)((uint64_t)whole / (uint64_t)count);
    return whole - *index * count;
}

DEVICE int64_t extent_of(const struct extent *extent, int64_t problem)
{
    return extent->each ? extent->each[problem] : extent->value;
}

DEVICE number scalar_of(const struct scalar *scalar, int64_t problem)
{
    if (!scalar->device) return make_number((real)scalar->re, (real)scalar->im);
    const real *parts = (const real *)scalar->device + problem * scalar->stride * PARTS;
    return make_number(parts[RE], parts[IM]);
}

struct place {
    int64_t problem, slice, row_tile, column_tile, row_tiles, rank_step;
};

DEVICE void place_tile(struct place *place, int64_t tile, int64_t column_tiles)
{
    const int64_t within = take_digit(&tile, BAND * column_tiles), first = tile * BAND;
    place->column_tile = within;
    place->row_tile = first + take_digit(&place->column_tile, least(BAND, place->row_tiles - first));
}

DEVICE struct place place_fixed(const struct job *job, int64_t item)
{
    const struct schedule *schedule = &job->schedule;
    struct place place = {0, 0, 0, 0, schedule->row_tiles, 0};
    if (TRIANGULAR) {
        /* Rank is the slowest digit, so that what a piece waits for started long before it. */
        place.column_tile = take_digit(&item, schedule->column_tiles);
        place.slice = take_digit(&item, job->slices);
        place.problem = schedule->chain ? take_digit(&item, job->count) : item;
        place.row_tile = schedule->chain ? item : 0;
        place.rank_step = schedule->column_tiles * job->slices * job->count;
        return place;
    }
    const int64_t tiles = schedule->row_tiles * schedule->column_tiles;
    if (tiles > 1) place_tile(&place, take_digit(&item, tiles), schedule->column_tiles);
    place.slice = take_digit(&item, job->slices);
    place.problem = item;
    return place;
}

DEVICE struct place place_variable(const struct job *job, int64_t item)
{
    const struct size_class *size_class = job->schedule.size_class;
    const int shift = size_class->shift;
    const struct entry entry = size_class->entries[item >> shift];
    const int64_t tile = ((int64_t)entry.run << shift) + (item - (item >> shift << shift));
    const int64_t row_tiles = (extent_of(&job->m, entry.problem) + TILE_M - 1) / TILE_M;
    const int64_t column_tiles = (extent_of(&job->n, entry.problem) + TILE_N - 1) / TILE_N;
    struct place place = {entry.problem, 0, 0, 0, TRIANGULAR && !job->schedule.chain ? 1 : row_tiles, 0};
    place.rank_step = column_tiles;
    if (tile >= place.row_tiles * column_tiles)
        place.column_tile = column_tiles; /* the unused end of a problem's last run */
    else if (place.row_tiles == 1)
        place.column_tile = tile;
    else
        place_tile(&place, tile, column_tiles);
    return place;
}

DEVICE int64_t size_of_slice(int64_t whole, const struct cut *cut, int64_t slice)
{
    return cut->size ? least(cut->size, whole - slice * cut->step) : whole;
}

/* `rows` and `columns` are those of the whole problem. A null matrix keeps a null origin. */
DEVICE struct matrix find_matrix(const struct view *view, const struct place *place, int64_t rows,
                                 int64_t columns)
{
    const int64_t ld = extent_of(&view->ld, place->problem);
    struct matrix matrix = {(number *)view->base, view->transposed ? ld : 1, view->transposed ? 1 : ld,
                            view->conjugated};
    int64_t offset = view->offset + place->slice * view->slice_stride;
    if (!view->indirect)
        offset += place->problem * view->stride;
    else if (view->base)
        matrix.origin = ((number *const *)view->base)[place->problem];
    if (ld < 0) offset -= ((view->transposed ? rows : columns) - 1) * ld;
    if (matrix.origin) matrix.origin += offset;
    return matrix;
}

DEVICE void reverse(struct matrix *matrix, int64_t rows, bool columns_too)
{
    if (matrix->origin) matrix->origin = element(matrix, rows - 1, columns_too ? rows - 1 : 0);
    matrix->row_step = -matrix->row_step;
    if (columns_too) matrix->column_step = -matrix->column_step;
}

DEVICE struct piece no_piece(int64_t item)
{
    const struct matrix none = {NULL, 0, 0, false};
    const number zero = make_number(0, 0);
    const struct piece piece = {0, 0, 0, 0, 0, 0, zero, zero, none, none, none, none, false, item, 0, 0};
    return piece;
}

DEVICE struct piece find_piece(const struct job *job, int64_t item)
{
    const struct place place = job->schedule.size_class ? place_variable(job, item) : place_fixed(job, item);
    const int64_t m = extent_of(&job->m, place.problem), n = extent_of(&job->n, place.problem);
    const int64_t k = TRIANGULAR ? m : extent_of(&job->k, place.problem);
    struct piece piece = no_piece(item);

    piece.m = size_of_slice(m, &job->cut_m, place.slice);
    piece.n = OPERATION == OP_TRTRI ? piece.m : size_of_slice(n, &job->cut_n, place.slice);
    piece.k = TRIANGULAR ? piece.m : size_of_slice(k, &job->cut_k, place.slice);
    piece.rank = place.row_tile;
    piece.rank_step = place.rank_step;
    piece.row = (OPERATION == OP_TRMM ? place.row_tiles - 1 - place.row_tile : place.row_tile) * TILE_M;
    piece.row_end = TRIANGULAR && !job->schedule.chain ? piece.m : least(piece.row + TILE_M, piece.m);
    piece.column = place.column_tile * TILE_N;
    piece.unit = job->unit;

    if (piece.k > 0 && !is_zero(scalar_of(&job->gate, place.problem)))
        piece.alpha = scalar_of(&job->alpha, place.problem);
    if (!TRIANGULAR) piece.beta = scalar_of(&job->beta, place.problem);
    piece.out = find_matrix(&job->out, &place, m, n);
    if (!is_zero(piece.beta)) piece.c = find_matrix(&job->c, &place, m, n);
    if (is_zero(piece.alpha)) {
        piece.k = 0;
    } else {
        piece.a = find_matrix(&job->a, &place, m, k);
        piece.b = OPERATION == OP_TRTRI ? piece.a : find_matrix(&job->b, &place, k, n);
    }
    if (TRIANGULAR && job->upper) {
        reverse(&piece.a, piece.m, true);
        reverse(&piece.b, piece.m, false);
        reverse(&piece.out, piece.m, OPERATION == OP_TRTRI);
    }

    const bool lacks_operand = !piece.out.origin || (!is_zero(piece.beta) && !piece.c.origin) ||
                               (piece.k > 0 && (!piece.a.origin || !piece.b.origin));
    if (lacks_operand || piece.row >= piece.m || piece.column >= piece.n)
        piece.m = piece.n = piece.k = piece.row = piece.row_end = piece.column = 0;
    return piece;
}
