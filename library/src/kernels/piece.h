/* Finds an item of a launch: its problem, in any layout, and its tile. After this, no kernel knows of
 * layouts, pointer modes or upper triangles.
 *
 * The family defines CHAINS, and BAND: tiles are numbered down a band of that many tile rows, then across. */

#include "kernels/scalar.h"

enum { BY_INVERSES = OPERATION == OP_TRSM_INV, SOLVES = OPERATION == OP_TRSM || BY_INVERSES };
enum { TRIANGULAR = SOLVES || OPERATION == OP_TRMM || OPERATION == OP_TRTRI };

struct matrix {
    number *origin;
    int64_t row_step, column_step;
    int conjugated; /* as a bool, its padding would stay in AMD's scratch memory */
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
     * above it in a solve, those below it in a multiply, and the earlier slices of a sum. */
    int64_t item, rank, rank_step;
};

DEVICE number *element(const struct matrix *matrix, int64_t row, int64_t column)
{
    number *address = matrix->origin + (row * matrix->row_step + column * matrix->column_step);
    ASSUME_GLOBAL(address);
    return address;
}

DEVICE bool columns_are_contiguous(const struct matrix *matrix)
{
    return matrix->row_step == 1 || matrix->row_step == -1;
}

DEVICE bool is_reversed(const struct matrix *triangle)
{
    return triangle->row_step < 0;
}

/* Takes the last digit, in base `count`, off an index. Division is slow, and most indices have one digit. */
DEVICE int64_t take_digit(int64_t *index, int64_t count)
{
    if (count == 1) return 0;
    const int64_t whole = *index;
    *index = whole < count ? 0 : (int64_t)((uint64_t)whole / (uint64_t)count);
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

/* `whole` is the schedule's, as a constant. Finding a piece costs about as much as a tiny problem, so this
 * common case is compiled apart. */
struct place {
    int64_t problem, slice, row_tile, column_tile, row_tiles, rank_step;
    bool whole;
};

DEVICE int64_t extent_at(const struct extent *extent, const struct place *place)
{
    return place->whole ? extent->value : extent_of(extent, place->problem);
}

DEVICE bool is_chained(const struct job *job)
{
    return CHAINS && job->schedule.chain;
}

/* Whether a triangular piece is one tile. */
DEVICE bool splits_rows(const struct job *job)
{
    return is_chained(job) || (CHAINS && job->schedule.row_tiles > 1);
}

DEVICE void place_tile(struct place *place, int64_t tile, int64_t column_tiles)
{
    const int64_t within = take_digit(&tile, BAND * column_tiles), first = tile * BAND;
    place->column_tile = within;
    place->row_tile = first + take_digit(&place->column_tile, least(BAND, place->row_tiles - first));
}

DEVICE struct place place_fixed(const struct job *job, int64_t item, bool whole)
{
    const struct schedule *schedule = &job->schedule;
    const int64_t slices = whole ? 1 : job->slices;
    struct place place = {0, 0, 0, 0, schedule->row_tiles, 0, whole};
    if (TRIANGULAR) {
        /* Rank is the slowest digit, so that what a piece waits for started long before it. */
        place.column_tile = take_digit(&item, schedule->column_tiles);
        place.slice = take_digit(&item, slices);
        place.problem = splits_rows(job) ? take_digit(&item, job->count) : item;
        place.row_tile = splits_rows(job) ? item : 0;
        place.rank_step = schedule->column_tiles * slices * job->count;
        return place;
    }
    const int64_t tiles = schedule->row_tiles * schedule->column_tiles;
    if (tiles > 1) place_tile(&place, take_digit(&item, tiles), schedule->column_tiles);
    place.slice = take_digit(&item, slices);
    place.problem = item;
    return place;
}

/* The sizes are yet to be loaded, so the tile's number waits in `column_tile`. */
DEVICE struct place place_variable(const struct job *job, int64_t item)
{
    const struct size_class *size_class = job->schedule.size_class;
    const int shift = size_class->shift;
    const struct entry entry = size_class->entries[item >> shift];
    const int64_t tile = ((int64_t)entry.run << shift) + (item - (item >> shift << shift));
    const struct place place = {entry.problem, 0, 0, tile, 1, 0, false};
    return place;
}

/* A number in the unused end of a problem's last run stays a column, or a slice, past the last. */
DEVICE void place_variable_tile(struct place *place, int64_t m, int64_t n, bool chained)
{
    const int64_t column_tiles = (n + TILE_N - 1) / TILE_N;
    place->row_tiles = (m + TILE_M - 1) / TILE_M;
    place->rank_step = TRIANGULAR ? column_tiles : place->row_tiles;
    if (!TRIANGULAR && chained) {
        place->slice = place->column_tile;
        place->column_tile = take_digit(&place->slice, place->row_tiles);
    }
    if (place->row_tiles > 1 && place->column_tile < place->row_tiles * column_tiles)
        place_tile(place, place->column_tile, column_tiles);
}

DEVICE int64_t size_of_slice(int64_t size, const struct cut *cut, const struct place *place)
{
    return !place->whole && cut->size ? least(cut->size, size - place->slice * cut->step) : size;
}

/* Only loads, so that those of all a problem's matrices are in flight together. */
DEVICE struct matrix look_up(const struct view *view, const struct place *place)
{
    const int64_t ld = extent_at(&view->ld, place);
    struct matrix matrix = {(number *)view->base, view->transposed ? ld : 1, view->transposed ? 1 : ld,
                            view->conjugated};
    if (view->indirect & (view->base != NULL)) matrix.origin = ((number *const *)view->base)[place->problem];
    return matrix;
}

/* `rows` and `columns` are those of the whole problem. A null matrix keeps a null origin. */
DEVICE void move_to_origin(struct matrix *matrix, const struct view *view, const struct place *place,
                           int64_t rows, int64_t columns)
{
    int64_t offset = view->offset + place->slice * view->slice_stride;
    if (!view->indirect) offset += place->problem * view->stride;
    if (!place->whole && matrix->row_step < 0) offset -= (rows - 1) * matrix->row_step;
    if (!place->whole && matrix->column_step < 0) offset -= (columns - 1) * matrix->column_step;
    if (matrix->origin) matrix->origin += offset;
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

DEVICE struct piece piece_at(const struct job *job, struct place place, int64_t item)
{
    const int64_t m = extent_at(&job->m, &place), n = extent_at(&job->n, &place);
    const int64_t k = TRIANGULAR ? m : extent_at(&job->k, &place);
    const number alpha = scalar_of(&job->alpha, place.problem), gate = scalar_of(&job->gate, place.problem);
    struct piece piece = no_piece(item);
    if (!TRIANGULAR) piece.beta = scalar_of(&job->beta, place.problem);
    if (!TRIANGULAR || BY_INVERSES) piece.c = look_up(&job->c, &place);
    piece.a = look_up(&job->a, &place);
    piece.b = OPERATION == OP_TRTRI ? piece.a : look_up(&job->b, &place);
    piece.out = look_up(&job->out, &place);

    if (!place.whole && job->schedule.size_class && (!TRIANGULAR || is_chained(job)))
        place_variable_tile(&place, m, n, is_chained(job));
    piece.m = size_of_slice(m, &job->cut_m, &place);
    piece.n = OPERATION == OP_TRTRI ? piece.m : size_of_slice(n, &job->cut_n, &place);
    piece.k = TRIANGULAR ? piece.m : size_of_slice(k, &job->cut_k, &place);
    if (is_zero(alpha) || is_zero(gate)) piece.k = 0;
    if (piece.k > 0) piece.alpha = alpha;
    piece.rank = TRIANGULAR ? place.row_tile : place.slice;
    piece.rank_step = place.rank_step;
    piece.row = (OPERATION == OP_TRMM ? place.row_tiles - 1 - place.row_tile : place.row_tile) * TILE_M;
    piece.row_end = TRIANGULAR && !splits_rows(job) ? piece.m : least(piece.row + TILE_M, piece.m);
    piece.column = place.column_tile * TILE_N;
    piece.unit = job->unit;

    const bool reads_c = BY_INVERSES ? piece.k > 0 : !is_zero(piece.beta);
    const bool lacks_operand = !piece.out.origin || (reads_c && !piece.c.origin) ||
                               (piece.k > 0 && (!piece.a.origin || !piece.b.origin));
    /* Multiplying by a complex 1 would turn an Inf into NaN. */
    const bool changes_nothing = !TRIANGULAR && piece.k == 0 && is_one(piece.beta);
    move_to_origin(&piece.a, &job->a, &place, m, k);
    move_to_origin(&piece.b, &job->b, &place, k, n);
    move_to_origin(&piece.c, &job->c, &place, m, n);
    move_to_origin(&piece.out, &job->out, &place, m, n);
    if (TRIANGULAR && job->upper) {
        reverse(&piece.a, piece.m, true);
        if (BY_INVERSES) reverse(&piece.c, piece.m, true);
        reverse(&piece.b, piece.m, false);
        reverse(&piece.out, piece.m, OPERATION == OP_TRTRI);
    }
    if (TRIANGULAR && !BY_INVERSES) piece.c = piece.out; /* clang 15 would keep its zeros in scratch memory */
    if (lacks_operand || changes_nothing || piece.row >= piece.m || piece.column >= piece.n)
        piece.m = piece.n = piece.k = piece.row = piece.row_end = piece.column = 0;
    return piece;
}

DEVICE struct piece find_piece(const struct job *job, int64_t item)
{
    if (job->schedule.whole) return piece_at(job, place_fixed(job, item, true), item);
    const bool variable = job->schedule.size_class != NULL;
    return piece_at(job, variable ? place_variable(job, item) : place_fixed(job, item, false), item);
}
