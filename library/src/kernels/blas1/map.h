/* map: element by element, on m x n matrices or with n = 1 on vectors.
 *
 *   COMBINE           out = alpha a + beta b, where a matrix whose scalar is 0 goes unread
 *   COPY_ELEMENTS     out = a
 *   SCALE             out = alpha a, even for alpha = 0, unless the vector runs backwards
 *   SCALE_ROWS        out = diag(b) a, and SCALE_COLUMNS out = a diag(b)
 *   SWAP_ELEMENTS     a and b change places; b is `out`, as in the rotations
 *   ROTATE            (a, b) = (alpha a + beta b, alpha b - conj(beta) a)
 *   ROTATE_MODIFIED   (a, b) = H (a, b), with rotm's parameters in c, or else H in the parts of alpha and
 * beta
 *
 * A group of LANES threads owns a tile. Its lanes form a grid of ROW_LANES x COLUMN_LANES, which is laid over
 * the tile ROWS x COLUMNS times. Memory is the limit, so a lane starts all its loads before it stores. */

enum { GROUPS = THREADS / LANES, MAX_M = 0, RASTER_GROUP = 1 << 30, NEEDS = 0, STORAGE_BYTES = 0 };
enum { COLUMN_LANES = LANES / ROW_LANES, ROWS = TILE_M / ROW_LANES, COLUMNS = TILE_N / COLUMN_LANES };

#include "kernels/schedule/piece.h"

/* Every function is one of a few kinds of arithmetic, with weights w[0] to w[3]. */
enum arithmetic { NOTHING, COPY_A, SCALE_A, ADD_B, MULTIPLY_BY_B, EXCHANGE, MIX };

struct mapping {
    enum arithmetic arithmetic;
    struct matrix a, b;
    number w[4];
};

/* See IS_PLAIN in compact_job.h. */
DEVICE bool has_no_special_case(const struct piece *piece)
{
    return IS_COMPACT && piece->is_plain;
}

DEVICE bool reads_b(enum arithmetic arithmetic)
{
    return arithmetic >= ADD_B;
}

DEVICE bool writes_a(enum arithmetic arithmetic)
{
    return arithmetic >= EXCHANGE;
}

DEVICE void map_combination(struct mapping *mapping, const struct piece *piece)
{
    mapping->arithmetic =
        (has_no_special_case(piece) ? !piece->b.origin : is_zero(piece->beta)) ? SCALE_A : ADD_B;
    if (has_no_special_case(piece) || !is_zero(piece->alpha)) return;
    mapping->arithmetic = SCALE_A;
    mapping->a = piece->b;
    mapping->w[0] = piece->beta;
    if (is_one(piece->beta) && piece->b.origin == piece->out.origin) mapping->arithmetic = NOTHING;
}

/* The flag says which elements of H are implied. */
DEVICE void map_modified_rotation(struct mapping *mapping, const struct piece *piece)
{
    const real *param = (const real *)piece->c.origin;
    const real flag = param ? param[0] : -1;
    mapping->arithmetic = flag == -2 ? NOTHING : MIX;
    mapping->w[0] = !param ? piece->alpha : make_number(flag == 0 ? 1 : param[1], 0);
    mapping->w[1] = make_number(!param ? piece->alpha_im : flag > 0 ? 1 : param[3], 0);
    mapping->w[2] = !param ? piece->beta : make_number(flag > 0 ? -1 : param[2], 0);
    mapping->w[3] = make_number(!param ? piece->beta_im : flag == 0 ? 1 : param[4], 0);
}

DEVICE struct mapping mapping_of(const struct piece *piece, int function)
{
    struct mapping mapping = {
        MIX,
        piece->a,
        piece->b,
        {piece->alpha, piece->beta, negate(conjugate_if(true, piece->beta)), piece->alpha}};
    if (function == COMBINE) map_combination(&mapping, piece);
    if (function == COPY_ELEMENTS) mapping.arithmetic = COPY_A;
    if (function == SCALE)
        mapping.arithmetic = has_no_special_case(piece) || (piece->a.row_step > 0 && !is_one(piece->alpha))
                                 ? SCALE_A
                                 : NOTHING;
    if (function == SCALE_ROWS || function == SCALE_COLUMNS) mapping.arithmetic = MULTIPLY_BY_B;
    if (function == SCALE_ROWS) mapping.b.column_step = 0;
    if (function == SCALE_COLUMNS) mapping.b.row_step = 0;
    if (function == SWAP_ELEMENTS) mapping.arithmetic = EXCHANGE;
    if (!IS_COMPLEX && !IS_NARROW && !has_no_special_case(piece) && function == ROTATE_MODIFIED)
        map_modified_rotation(&mapping, piece);
    return mapping;
}

/* Returns the element of `out`, and leaves the new one of `a`. */
DEVICE number apply(const struct mapping *mapping, enum arithmetic arithmetic, number *a, number b)
{
    const number x = conjugate_if(mapping->a.conjugated, *a), y = conjugate_if(mapping->b.conjugated, b);
    const number *w = mapping->w;
    if (arithmetic == COPY_A) return *a;
    if (arithmetic == SCALE_A) return scaled(w[0], x);
    if (arithmetic == ADD_B) return multiply_add(w[0], x, scaled(w[1], y));
    if (arithmetic == MULTIPLY_BY_B) return multiply(x, y);
    *a = arithmetic == EXCHANGE ? y : multiply_add(w[1], y, scaled(w[0], x));
    return arithmetic == EXCHANGE ? x : multiply_add(w[2], x, scaled(w[3], y));
}

/* With an increment of 0 every row is the same element, and the reference BLAS updates it in order. */
DEVICE void map_in_order(const struct piece *piece, const struct mapping *mapping)
{
    ROLLED
    for (int64_t row = 0; row < piece->m; row++) {
        number a = widen(*element(&mapping->a, row, 0));
        const number out = apply(mapping, mapping->arithmetic, &a,
                                 widen(load_if(reads_b(mapping->arithmetic), element(&mapping->b, row, 0))));
        if (writes_a(mapping->arithmetic)) *element(&mapping->a, row, 0) = narrow(a);
        *element(&piece->out, row, 0) = narrow(out);
    }
}

/* A lane's element e lies this far from its first. */
DEVICE int64_t offset_in(const struct matrix *matrix, int e)
{
    return e % ROWS * ROW_LANES * matrix->row_step + e / ROWS * COLUMN_LANES * matrix->column_step;
}

DEVICE void map_tile(const struct piece *piece, const struct mapping *mapping, enum arithmetic arithmetic,
                     bool reads_a)
{
    const int lane = thread_index() % LANES;
    int64_t row = piece->row + lane % ROW_LANES, column = piece->column + lane / ROW_LANES;
    if (has_no_special_case(piece)) row = (int32_t)row, column = (int32_t)column; /* which multiply faster */
    const int rows = (int)(piece->row_end - row);
    const int columns = TILE_N == 1 ? 1
                                    : (int)(has_no_special_case(piece) ? piece->n - column
                                                                       : least(TILE_N, piece->n - column));
    stored *from_a = element(&mapping->a, row, column), *to = element(&piece->out, row, column);
    const stored *from_b = element(&mapping->b, row, column);
    loaded a[ROWS * COLUMNS], b[ROWS * COLUMNS];
    UNROLL
    for (int e = 0; e < ROWS * COLUMNS; e++) {
        const bool inside = e % ROWS * ROW_LANES < rows && e / ROWS * COLUMN_LANES < columns;
        a[e] = load_if(inside && reads_a, from_a + offset_in(&mapping->a, e));
        b[e] = load_if(inside && reads_b(arithmetic), from_b + offset_in(&mapping->b, e));
    }
    if (ROWS * COLUMNS > 1) LOADS_FIRST();
    UNROLL
    for (int e = 0; e < ROWS * COLUMNS; e++) {
        if (e % ROWS * ROW_LANES >= rows || e / ROWS * COLUMN_LANES >= columns) continue;
        number x = widen(a[e]);
        const number out = apply(mapping, arithmetic, &x, widen(b[e]));
        if (writes_a(arithmetic)) from_a[offset_in(&mapping->a, e)] = narrow(x);
        to[offset_in(&piece->out, e)] = narrow(out);
    }
}

/* The kernels for vectors have every function but dgmm's, and those for matrices only geam's and dgmm's. */
DEVICE bool has_function(int function)
{
    const bool is_dgmm = function == SCALE_ROWS || function == SCALE_COLUMNS;
    return TABLE_OPERATION == OP_MAP ? !is_dgmm : is_dgmm || function == COMBINE;
}

/* A small call takes as long as its instructions, so each function gets a body of its own. */
DEVICE void map_plain_tile(const struct piece *piece)
{
    UNROLL
    for (int function = COMBINE; function <= ROTATE; function++) {
        if (!has_function(function) || function != piece->function) continue;
        const struct mapping mapping = mapping_of(piece, function);
        if (function == COMBINE && mapping.arithmetic == ADD_B)
            map_tile(piece, &mapping, ADD_B, true);
        else
            map_tile(piece, &mapping, function == COMBINE ? SCALE_A : mapping.arithmetic, true);
    }
}

DEVICE void compute(const struct piece *piece, struct tile_flags *chain, char *shared)
{
    (void)chain, (void)shared;
    if (has_no_special_case(piece)) {
        map_plain_tile(piece);
        return;
    }
    const struct mapping mapping = mapping_of(piece, piece->function);
    const enum arithmetic arithmetic = mapping.arithmetic;
    const bool reads_a = piece->function != COMBINE || !is_zero(mapping.w[0]);
    if (piece->m == 0 || arithmetic == NOTHING || (reads_a && !mapping.a.origin) ||
        (reads_b(arithmetic) && !mapping.b.origin))
        return;
    if (piece->out.row_step != 0 && (!writes_a(arithmetic) || mapping.a.row_step != 0))
        map_tile(piece, &mapping, arithmetic, reads_a);
    else if (piece->row == 0 && piece->column == 0 && thread_index() % LANES == 0)
        map_in_order(piece, &mapping);
}

#include "kernels/schedule/scheduler.h"
