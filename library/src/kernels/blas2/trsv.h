/* trsm and trmm for one column at a time, and so trsv and trmv: a out = alpha b, or out = alpha a b.
 *
 * A group of LANES threads, which is a whole block or a part of a warp, takes the rows in tiles of TILE_M:
 * downwards in a solve and upwards in a multiply, so that both work in place. In a chained launch it takes
 * one tile.
 *
 *     \              The rectangle left of the tile's triangle is a product, as row_sums.h describes.
 *     . \            Meanwhile the triangle is copied to shared memory. Then the first SOLVERS lanes,
 *     # # \          with a few rows each, pass the column's elements round by shuffles.
 *
 * With IS_STRUCTURED the triangle is a band or packed, and a band's rectangle is only as wide as the band.
 * Without ANY_ORDER the problem is one triangle. Rows past the order hold garbage, which can only flow to
 * later such rows. */

enum { GROUPS = THREADS / LANES, MAX_M = ANY_ORDER ? 0 : TILE_M, RASTER_GROUP = 1, NEEDS = 0 };

#include "kernels/blas2/row_sums.h"
#include "kernels/device/divide.h"
#include "kernels/schedule/flags.h"

enum { ALONG = LANES < TILE_M ? LANES : TILE_M, ACROSS = LANES / ALONG }; /* lanes that copy the triangle */
enum { SOLVERS = ALONG < 32 ? ALONG : 32, OWN_ROWS = TILE_M / SOLVERS, TURNS = SOLVERS < 4 ? SOLVERS : 4 };

/* Complex division is half of a turn's latency, and a whole block waits for it. */
enum { HAS_UNIT_LOOP = OPERATION == OP_TRSM && IS_COMPLEX && GROUPS == 1 };

STATIC_ASSERT(!CHAINS || GROUPS == 1, "waiting takes a block barrier");
STATIC_ASSERT(TILE_N == 1 && TILE_M % ACROSS == 0, "one column, and a grid that covers the triangle evenly");

/* Packed by rows. Their starts are triangular numbers, which fall in different banks for different solvers.
 * An odd length does the same for the groups of a warp. */
struct triangle {
    number elements[TILE_M * (TILE_M + 1) / 2 + 1];
};
enum { TRIANGLES_BYTES = GROUPS * sizeof(struct triangle) };
enum { STORAGE_BYTES = TRIANGLES_BYTES + (ANY_ORDER ? GROUPS * sizeof(struct partial_sums) : 0) };

DEVICE int triangle_index(int row, int column)
{
    return (int)((unsigned)(row * (row + 1)) / 2) + column;
}

/* The lanes follow the order of storage, in which a line is a column if `down`, and else a row. */
DEVICE void fetch_triangle(struct triangle *triangle, const struct piece *piece, int64_t first, int rows,
                           int lane)
{
    const struct matrix a = piece->a;
    const bool down = IS_STRUCTURED ? is_stored_by_columns(&a, &piece->form) : columns_are_contiguous(&a),
               unit = piece->unit;
    const int64_t step = down ? a.row_step : a.column_step, line_step = down ? a.column_step : a.row_step;
    UNROLL
    for (int i = 0; i < TILE_M / ALONG; i++) {
        const int place = lane % ALONG + i * ALONG, first_line = lane / ALONG;
        const int begin = down ? 0 : place + unit, end = place >= rows ? 0 : down ? place + !unit : rows;
        const number *from = element(&a, first, first) + (place * step + first_line * line_step);
        number *to =
            &triangle->elements[down ? triangle_index(place, first_line) : triangle_index(first_line, place)];
        int gap = down ? ACROSS : ACROSS * first_line + triangle_index(ACROSS, 0);
        UNROLL
        for (int j = 0; j < TILE_M; j += ACROSS) {
            const bool wanted = j >= begin - first_line && j < end - first_line;
            if (IS_STRUCTURED && wanted) {
                const int row = down ? place : first_line + j, column = down ? first_line + j : place;
                copy_async(to, stored_element(&a, &piece->form, first + row, first + column), sizeof(number),
                           row - column <= piece->form.below);
            }
            if (!IS_STRUCTURED) copy_async_if(to, from, sizeof(number), wanted);
            from += ACROSS * line_step;
            to += gap;
            gap += down ? 0 : ACROSS * ACROSS;
            OPAQUE_POINTER(from);
            OPAQUE_INT(gap);
        }
        if (unit && first_line == 0) triangle->elements[triangle_index(place, place)] = make_number(1, 0);
    }
}

/* In a chained solve, each step loads its part of the matrix before it waits for that part of the solution.
 */
DEVICE void sum_rectangle(struct partial_sums *partials, const struct piece *piece,
                          const struct tile_flags *chain, int64_t first, int rows, int lane)
{
    const struct matrix a = piece->a, x = OPERATION == OP_TRSM ? piece->out : piece->b;
    const struct lane_layout layout = lane_layout_of(
        lane, IS_STRUCTURED ? is_stored_by_columns(&a, &piece->form) : columns_are_contiguous(&a));
    const int64_t first_term = IS_STRUCTURED && first > piece->form.below ? first - piece->form.below : 0;
    number sums[ROWS];
    clear_sums(sums);
    ROLLED
    for (int64_t term = first_term; term < (rows > 0 ? first : 0); term += STEP) {
        const int count = (int)least(STEP, first - term);
        struct terms terms;
        if (IS_STRUCTURED)
            fetch_stored_terms(&terms, &a, &piece->form, layout, first, term, rows, count);
        else
            fetch_terms(&terms, &a, layout, first, term, rows, count);
        if (OPERATION == OP_TRSM && chain) {
            if (lane == 0) wait_for_tile(chain, predecessor(piece, (term + count - 1) / TILE_M));
            block_sync();
        }
        add_terms(sums, &terms, layout, element(&x, term, piece->column), x.row_step, a.conjugated, count);
    }
    publish_sums(partials, sums, layout);
}

/* A solver's OWN_ROWS neighbouring rows, and the small triangle in which they meet the diagonal. */
struct diagonal_block {
    int row;
    number elements[OWN_ROWS][OWN_ROWS];
    struct divisor divisors[OWN_ROWS];
};

DEVICE void load_diagonal_block(struct diagonal_block *block, const struct triangle *triangle, int row,
                                int rows)
{
    block->row = row;
    UNROLL
    for (int i = 0; i < OWN_ROWS; i++) {
        UNROLL
        for (int j = 0; j <= i; j++)
            block->elements[i][j] = triangle->elements[triangle_index(row + i, row + j)];
        block->divisors[i] = make_divisor(row + i < rows ? block->elements[i][i] : make_number(1, 0));
    }
}

/* A solve takes its terms from the right-hand side, and a multiply adds them up. */
DEVICE number with_term(number sum, number a, number x)
{
    return multiply_add(OPERATION == OP_TRSM ? negate(a) : a, x, sum);
}

DEVICE void solve_diagonal_block(number x[OWN_ROWS], const number sums[OWN_ROWS],
                                 const struct diagonal_block *block, bool divides)
{
    UNROLL
    for (int i = 0; i < OWN_ROWS; i++) {
        number sum = sums[i];
        UNROLL
        for (int j = 0; j < i; j++)
            sum = with_term(sum, block->elements[i][j], x[j]);
        x[i] = divides ? divide(sum, block->divisors[i]) : sum;
    }
}

DEVICE void multiply_diagonal_block(number x[OWN_ROWS], const number sums[OWN_ROWS],
                                    const struct diagonal_block *block)
{
    UNROLL
    for (int i = OWN_ROWS - 1; i >= 0; i--) {
        number sum = sums[i];
        UNROLL
        for (int j = 0; j <= i; j++)
            sum = with_term(sum, block->elements[i][j], x[j]);
        x[i] = sum;
    }
}

/* Brings in the terms left of each diagonal block: the solvers take turns to broadcast their x. In a solve
 * each turn waits for the last, so a turn has no branch, and a solver that is finished runs on with garbage
 * that it does not keep. Only TURNS turns are unrolled: a chained piece runs this code once, from a cold
 * instruction cache. */
DEVICE void broadcast_in_turn(number x[OWN_ROWS], number sums[OWN_ROWS], const struct triangle *triangle,
                              const struct diagonal_block *block, int rows, bool divides)
{
    number running[OWN_ROWS];
    const number *lines[OWN_ROWS];
    UNROLL
    for (int i = 0; i < OWN_ROWS; i++) {
        running[i] = sums[i];
        lines[i] = &triangle->elements[triangle_index(block->row + i, 0)];
    }
    ROLLED
    for (int first = 0; warp_any((first + 1) * OWN_ROWS < rows); first += TURNS) {
        UNROLL
        for (int turn = 0; turn < TURNS; turn++) {
            if (OPERATION == OP_TRSM) solve_diagonal_block(x, running, block, divides);
            UNROLL
            for (int j = 0; j < OWN_ROWS; j++) {
                const number factor = shuffle(x[j], first + turn, SOLVERS);
                UNROLL
                for (int i = 0; i < OWN_ROWS; i++)
                    running[i] = with_term(running[i], *lines[i]++, factor);
            }
            UNROLL
            for (int i = 0; i < OWN_ROWS; i++)
                if ((first + turn) * OWN_ROWS < block->row) sums[i] = running[i];
        }
    }
}

/* conj(A) x is conj(A conj(x)), which spares conjugating the matrix. */
DEVICE void compute_tile(const struct piece *piece, struct tile_flags *chain, char *shared, int64_t first,
                         int rows)
{
    const int group = thread_index() / LANES, lane = thread_index() % LANES, row = lane % SOLVERS * OWN_ROWS;
    const int rows_read = piece->k > 0 ? rows : 0;
    const bool conjugated = piece->a.conjugated;
    struct triangle *triangle = (struct triangle *)shared + group;
    struct partial_sums *partials =
        (struct partial_sums *)(shared + TRIANGLES_BYTES) + (ANY_ORDER ? group : 0);
    number x[OWN_ROWS], sums[OWN_ROWS];
    struct diagonal_block block;

    if (rows_read > 0) fetch_triangle(triangle, piece, first, rows_read, lane);
    copy_commit();
    UNROLL
    for (int i = 0; i < OWN_ROWS; i++)
        x[i] = row + i < rows_read && lane < SOLVERS ? *element(&piece->b, first + row + i, piece->column)
                                                     : make_number(0, 0);
    copy_wait(0);
    group_sync();
    if (GROUPS == 1)
        load_diagonal_block(&block, triangle, row, rows_read); /* a chained piece would only be waiting now */
    if (ANY_ORDER) sum_rectangle(partials, piece, chain, first, rows_read, lane);
    if (OPERATION == OP_TRMM && chain) wait_for_readers(chain, piece);
    if (GROUPS == 1 && lane >= WARP) return;
    if (GROUPS > 1) load_diagonal_block(&block, triangle, row, rows_read);

    UNROLL
    for (int i = 0; i < OWN_ROWS; i++) {
        x[i] = conjugate_if(conjugated, OPERATION == OP_TRSM ? multiply(piece->alpha, x[i]) : x[i]);
        sums[i] = ANY_ORDER ? total_of(partials, row + i, lane, 1) : make_number(0, 0);
        if (OPERATION == OP_TRSM) sums[i] = ANY_ORDER ? add(x[i], negate(sums[i])) : x[i];
    }
    const bool divides = !(HAS_UNIT_LOOP && piece->unit);
    if (SOLVERS > 1 && divides) broadcast_in_turn(x, sums, triangle, &block, rows_read, true);
    if (!divides) broadcast_in_turn(x, sums, triangle, &block, rows_read, false);
    if (OPERATION == OP_TRSM)
        solve_diagonal_block(x, sums, &block, divides);
    else
        multiply_diagonal_block(x, sums, &block);
    UNROLL
    for (int i = 0; i < OWN_ROWS; i++) {
        number result = conjugate_if(conjugated, x[i]);
        if (OPERATION == OP_TRMM) result = multiply(piece->alpha, result);
        if (row + i < rows && lane < SOLVERS)
            *element(&piece->out, first + row + i, piece->column) = rows_read ? result : make_number(0, 0);
    }
}

DEVICE void compute(const struct piece *piece, struct tile_flags *chain, char *shared)
{
    if (!ANY_ORDER) {
        compute_tile(piece, NULL, shared, 0, (int)piece->m);
        return;
    }
    const int64_t tiles = (piece->row_end - piece->row + TILE_M - 1) / TILE_M;
    ROLLED
    for (int64_t tile = 0; GROUPS == 1 ? tile < tiles : warp_any(tile < tiles); tile++) {
        const int64_t first = piece->row + (OPERATION == OP_TRSM ? tile : tiles - 1 - tile) * TILE_M;
        compute_tile(piece, chain, shared, first, tile < tiles ? (int)least(TILE_M, piece->m - first) : 0);
        group_sync();
    }
    if (OPERATION == OP_TRSM && chain && thread_index() == 0) signal_tile(chain, piece->tile_id);
}

#include "kernels/schedule/scheduler.h"
