/* trsm and trmm for one column at a time, and so trsv and trmv. A group of LANES threads, which is a whole
 * block or a part of a warp, walks the rows in tiles of TILE_M: down in a solve, and up in a multiply, so
 * that both work in place. In a chained launch it takes one tile.
 *
 *     \              The rectangle left of the tile's triangle is a product, as sums.h describes.
 *     . \            Meanwhile the triangle waits in shared memory. Then the first SOLVERS lanes,
 *     # # \          with a few rows each, pass the column's elements round by shuffles.
 *
 * Without WALKS there is only the triangle. Rows past the order hold rubbish, which can only flow to later
 * such rows. */

enum { GROUPS = THREADS / LANES, MAX_M = WALKS ? 0 : TILE_M, BAND = 1, CHAINS = GROUPS == 1, NEEDS = 0 };

#include "kernels/piece.h"

#include "kernels/chain.h"
#include "kernels/pivot.h"
#include "kernels/sums.h"

enum { ALONG = LANES < TILE_M ? LANES : TILE_M, ACROSS = LANES / ALONG }; /* lanes that copy the triangle */
enum { SOLVERS = ALONG < 32 ? ALONG : 32, OWN_ROWS = TILE_M / SOLVERS, TURNS = SOLVERS < 4 ? SOLVERS : 4 };

STATIC_ASSERT(TILE_N == 1 && TILE_M % ACROSS == 0, "one column, and a grid that covers the triangle evenly");

/* Packed by rows. Their starts are triangular numbers, which fall in different banks for different solvers.
 * An odd length does the same for the groups of a warp. */
struct triangle {
    number elements[TILE_M * (TILE_M + 1) / 2 + 1];
};
enum { TRIANGLES_BYTES = GROUPS * sizeof(struct triangle) };
enum { WORK_BYTES = TRIANGLES_BYTES + (WALKS ? GROUPS * sizeof(struct partial_sums) : 0) };

DEVICE int triangle_index(int row, int column)
{
    return (int)((unsigned)(row * (row + 1)) / 2) + column;
}

/* The lanes follow the order of storage, in which a line is a column if `down`, and else a row. */
DEVICE void fetch_triangle(struct triangle *triangle, const struct piece *piece, int64_t first, int rows,
                           int lane)
{
    const struct matrix a = piece->a;
    const bool down = columns_are_contiguous(&a), unit = piece->unit;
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
            copy_async_if(to, from, sizeof(number), j >= begin - first_line && j < end - first_line);
            from += ACROSS * line_step;
            to += gap;
            gap += down ? 0 : ACROSS * ACROSS;
            OPAQUE_POINTER(from);
            OPAQUE_INT(gap);
        }
        if (unit && first_line == 0) triangle->elements[triangle_index(place, place)] = make_number(1, 0);
    }
}

/* A link of a chained solve loads its part of the matrix before it waits for the column. */
DEVICE void sum_rectangle(struct partial_sums *partials, const struct piece *piece, const struct chain *chain,
                          int64_t first, int rows, int lane)
{
    const struct matrix a = piece->a, x = OPERATION == OP_TRSM ? piece->out : piece->b;
    const struct seat seat = take_seat(lane, columns_are_contiguous(&a));
    number sums[ROWS];
    clear_sums(sums);
    ROLLED
    for (int64_t term = 0; term < (rows > 0 ? first : 0); term += STEP) {
        const int count = (int)least(STEP, first - term);
        struct terms terms;
        fetch_terms(&terms, &a, seat, first, term, rows, count);
        if (OPERATION == OP_TRSM && chain) {
            if (lane == 0) await(chain, item_of_rank(piece, (term + count - 1) / TILE_M));
            block_sync();
        }
        add_terms(sums, &terms, seat, element(&x, term, piece->column), x.row_step, a.conjugated, count);
    }
    post_sums(partials, sums, seat);
}

/* A solver's OWN_ROWS neighbouring rows, and the small triangle in which they meet the diagonal. */
struct corner {
    int row;
    number elements[OWN_ROWS][OWN_ROWS];
    struct pivot pivots[OWN_ROWS];
};

DEVICE void take_corner(struct corner *corner, const struct triangle *triangle, int row, int rows)
{
    corner->row = row;
    UNROLL
    for (int i = 0; i < OWN_ROWS; i++) {
        UNROLL
        for (int j = 0; j <= i; j++)
            corner->elements[i][j] = triangle->elements[triangle_index(row + i, row + j)];
        corner->pivots[i] = make_pivot(row + i < rows ? corner->elements[i][i] : make_number(1, 0));
    }
}

/* A solve takes its terms from the right-hand side, and a multiply adds them up. */
DEVICE number with_term(number sum, number a, number x)
{
    return multiply_add(OPERATION == OP_TRSM ? negate(a) : a, x, sum);
}

DEVICE void solve_corner(number x[OWN_ROWS], const number sums[OWN_ROWS], const struct corner *corner)
{
    UNROLL
    for (int i = 0; i < OWN_ROWS; i++) {
        number sum = sums[i];
        UNROLL
        for (int j = 0; j < i; j++)
            sum = with_term(sum, corner->elements[i][j], x[j]);
        x[i] = divide(sum, corner->pivots[i]);
    }
}

DEVICE void multiply_corner(number x[OWN_ROWS], const number sums[OWN_ROWS], const struct corner *corner)
{
    UNROLL
    for (int i = OWN_ROWS - 1; i >= 0; i--) {
        number sum = sums[i];
        UNROLL
        for (int j = 0; j <= i; j++)
            sum = with_term(sum, corner->elements[i][j], x[j]);
        x[i] = sum;
    }
}

/* Brings in the terms left of each corner, as the solvers take turns to hand out their x. In a solve each
 * turn waits for the last, so a turn tests nothing: a solver that has had its own runs on with rubbish. A
 * link of a chain comes here once, and would wait for the instructions of a longer unrolled loop. */
DEVICE void pass_round(number x[OWN_ROWS], number sums[OWN_ROWS], const struct triangle *triangle,
                       const struct corner *corner, int rows)
{
    number running[OWN_ROWS];
    const number *lines[OWN_ROWS];
    UNROLL
    for (int i = 0; i < OWN_ROWS; i++) {
        running[i] = sums[i];
        lines[i] = &triangle->elements[triangle_index(corner->row + i, 0)];
    }
    ROLLED
    for (int first = 0; warp_any((first + 1) * OWN_ROWS < rows); first += TURNS) {
        UNROLL
        for (int turn = 0; turn < TURNS; turn++) {
            if (OPERATION == OP_TRSM) solve_corner(x, running, corner);
            UNROLL
            for (int j = 0; j < OWN_ROWS; j++) {
                const number factor = shuffle(x[j], first + turn, SOLVERS);
                UNROLL
                for (int i = 0; i < OWN_ROWS; i++)
                    running[i] = with_term(running[i], *lines[i]++, factor);
            }
            UNROLL
            for (int i = 0; i < OWN_ROWS; i++)
                if ((first + turn) * OWN_ROWS < corner->row) sums[i] = running[i];
        }
    }
}

/* conj(A) x is conj(A conj(x)), which spares conjugating the matrix. */
DEVICE void compute_tile(const struct piece *piece, struct chain *chain, char *shared, int64_t first,
                         int rows)
{
    const int group = thread_index() / LANES, lane = thread_index() % LANES, row = lane % SOLVERS * OWN_ROWS;
    const int rows_read = piece->k > 0 ? rows : 0;
    const bool conjugated = piece->a.conjugated;
    struct triangle *triangle = (struct triangle *)shared + group;
    struct partial_sums *partials = (struct partial_sums *)(shared + TRIANGLES_BYTES) + (WALKS ? group : 0);
    number x[OWN_ROWS], sums[OWN_ROWS];
    struct corner corner;

    if (rows_read > 0) fetch_triangle(triangle, piece, first, rows_read, lane);
    copy_commit();
    UNROLL
    for (int i = 0; i < OWN_ROWS; i++)
        x[i] = row + i < rows_read && lane < SOLVERS ? *element(&piece->b, first + row + i, piece->column)
                                                     : make_number(0, 0);
    copy_wait(0);
    group_sync();
    if (GROUPS == 1) take_corner(&corner, triangle, row, rows_read); /* while a link would only wait */
    if (WALKS) sum_rectangle(partials, piece, chain, first, rows_read, lane);
    if (OPERATION == OP_TRMM && chain) await_readers(chain, piece);
    if (GROUPS == 1 && lane >= WARP) return;
    if (GROUPS > 1) take_corner(&corner, triangle, row, rows_read);

    UNROLL
    for (int i = 0; i < OWN_ROWS; i++) {
        x[i] = conjugate_if(conjugated, OPERATION == OP_TRSM ? multiply(piece->alpha, x[i]) : x[i]);
        sums[i] = WALKS ? total_of(partials, row + i, lane, 1) : make_number(0, 0);
        if (OPERATION == OP_TRSM) sums[i] = WALKS ? add(x[i], negate(sums[i])) : x[i];
    }
    if (SOLVERS > 1) pass_round(x, sums, triangle, &corner, rows_read);
    if (OPERATION == OP_TRSM)
        solve_corner(x, sums, &corner);
    else
        multiply_corner(x, sums, &corner);
    UNROLL
    for (int i = 0; i < OWN_ROWS; i++) {
        number result = conjugate_if(conjugated, x[i]);
        if (OPERATION == OP_TRMM) result = multiply(piece->alpha, result);
        if (row + i < rows && lane < SOLVERS)
            *element(&piece->out, first + row + i, piece->column) = rows_read ? result : make_number(0, 0);
    }
}

DEVICE void compute(const struct piece *piece, struct chain *chain, char *shared)
{
    if (!WALKS) {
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
    if (OPERATION == OP_TRSM && chain && thread_index() == 0) announce(chain, piece->item);
}

#include "kernels/deal.h"
