/* trsm (a out = alpha b), trmm (out = alpha a b) and trtri, for an order of at most TILE_M.
 *
 * A lane owns one column of `b` in registers, so substitution needs no communication. A group of TILE_N lanes
 * takes TILE_N columns of one problem, and a warp may hold several problems. The lanes copy the triangle and
 * the columns to shared memory in the order of storage, so that their accesses coalesce, and write the result
 * back likewise. Rows past the order hold garbage, which can only flow to later such rows.
 *
 * getrs is trsm twice over, with the columns staying in shared memory: see tile/two_triangles.h.
 *
 * Unless STAGED, each lane reads and writes its own column. That coalesces worse, and needs a fifth of the
 * shared memory. */

enum { ORDER = TILE_M, LANES = TILE_N, GROUPS = THREADS / LANES, MAX_M = ORDER, RASTER_GROUP = 1, NEEDS = 0 };

/* A lane copies this many elements between its tests for the end of a small panel. */
enum { STRETCH = ORDER < 8 || !STAGED ? ORDER : 8 };

#include "kernels/tile/folded_triangle.h"
#include "kernels/tile/substitute.h"
#include "kernels/tile/two_triangles.h"

STATIC_ASSERT(ORDER % STRETCH == 0 && GROUPS > 1, "whole stretches, by a group of a warp");
STATIC_ASSERT(ORDER <= LANES || (LANES == 32 && STAGED && (OPERATION == OP_TRSM || OPERATION == OP_TRMM)),
              "a lane copies a row, or one of each 32");

enum { PANEL_PITCH = STAGED ? LANES + 1 : 1 };
struct ALIGNED(16) folded_triangle {
    number elements[FOLDED_ELEMENTS];
    struct divisor
        divisors[ORDER + (OPERATION == OP_GETRS ? ORDER / 4 : 0)]; /* and then a byte for each pivot */
};
struct shared_storage {
    struct folded_triangle triangles[GROUPS];
    number panels[GROUPS][ORDER * PANEL_PITCH];
};
enum { STORAGE_BYTES = STAGED ? sizeof(struct shared_storage) : offsetof(struct shared_storage, panels) };

/* Up to 32 rows from `top` on. A lane takes a row or a column. Of an inverse, only the triangle is wanted. */
DEVICE void move_rows(const struct piece *piece, const struct matrix *matrix, number *panel, int top,
                      int lane, bool stores)
{
    const bool by_row = STAGED && columns_are_contiguous(matrix);
    const int rows = (int)(ORDER > 32 ? least(piece->m - top, 32) : piece->m),
              columns = (int)least(LANES, piece->n - piece->column);
    const int row = by_row ? lane : 0, column = by_row ? 0 : lane;
    if (row >= rows || column >= columns) return;
    const bool keeps_diagonal = piece->unit && piece->a.origin == piece->out.origin;
    unsigned mask = OPERATION != OP_TRTRI ? mask_of(0, by_row ? columns : rows)
                    : by_row              ? mask_of(0, lane + !keeps_diagonal)
                                          : mask_of(lane + keeps_diagonal, rows);
    struct copy_iterator iterator = make_iterator(
        element(matrix, top + row, piece->column + column), by_row ? matrix->column_step : matrix->row_step,
        STAGED ? (top + row) * PANEL_PITCH + column : 0, by_row ? 1 : PANEL_PITCH);
    ROLLED
    do {
        if (stores)
            copy_from_shared(&iterator, panel, 0, STRETCH, mask);
        else if (STAGED)
            copy_to_shared(&iterator, panel, 0, STRETCH, mask, SKIP);
        else
            copy_to_registers(&iterator, panel, 0, STRETCH, mask);
        iterator.shared += STRETCH * iterator.shared_step;
        mask = STAGED ? mask >> STRETCH % 32 : 0;
    } while (TILE_N > STRETCH && mask);
}

DEVICE void move_panel(const struct piece *piece, const struct matrix *matrix, number *panel, int lane,
                       bool stores)
{
    ROLLED
    for (int top = 0; top < ORDER; top += 32)
        move_rows(piece, matrix, panel, top, lane, stores);
}

/* conj(A) x is conj(A conj(x)), which spares conjugating the triangle. */
DEVICE void compute_column(const struct piece *piece, const struct folded_triangle *triangle, number *column,
                           int lane)
{
    number x[ORDER];
    UNROLL
    for (int i = 0; i < ORDER; i++)
        x[i] = OPERATION == OP_TRTRI
                   ? make_number((real)(i == lane), 0)
                   : conjugate_if(piece->a.conjugated, multiply(piece->alpha, column[i * PANEL_PITCH]));
    if (OPERATION == OP_TRMM)
        multiply_by_triangle(x, triangle->elements);
    else
        substitute(x, triangle->elements, triangle->divisors);
    UNROLL
    for (int i = 0; i < ORDER; i++)
        column[i * PANEL_PITCH] = conjugate_if(piece->a.conjugated, x[i]);
}

/* Any copies into the panel have been started. */
DEVICE void apply_triangle(const struct piece *piece, struct folded_triangle *triangle, number *column,
                           int lane)
{
    copy_commit();
    copy_wait(0);
    ROLLED
    for (int top = 0; OPERATION != OP_TRMM && top < ORDER; top += 32) {
        const int i = top + lane; /* whose line this lane has copied */
        if (i >= piece->k) continue;
        triangle->divisors[i] = piece->unit ? make_divisor(make_number(1, 0)) /* a constant */
                                            : make_divisor(triangle->elements[triangle_index(i, i)]);
    }
    warp_sync();
    if (piece->k > 0)
        compute_column(piece, triangle, column, lane);
    else if (STAGED)
        for (int i = 0; i < piece->m; i++)
            column[i * PANEL_PITCH] = make_number(0, 0);
}

DEVICE void swap_in_column(number *column, int row, int other)
{
    const number displaced = column[row * PANEL_PITCH];
    column[row * PANEL_PITCH] = column[other * PANEL_PITCH];
    column[other * PANEL_PITCH] = displaced;
}

/* Leaves the right-hand side in the panel, with its swaps made if they come first. */
DEVICE void fetch_right_hand_side(const struct piece *piece, unsigned char *pivots, number *panel, int lane)
{
    const int order = (int)piece->m;
    if (!inverts(piece)) move_panel(piece, &piece->out, panel, lane, false);
    for (int i = 0; inverts(piece) && i < order; i++)
        panel[i * PANEL_PITCH + lane] = make_number((real)(i == lane), 0);
    if (piece->b.origin && lane < order) {
        const int64_t other = load_index(piece->b.origin, lane, piece->function) - 1;
        pivots[lane] = (unsigned char)(other >= 0 && other < order ? other : lane);
    }
    copy_commit();
    copy_wait(0);
    warp_sync();
    ROLLED
    for (int i = 0; has_swaps(piece, true) && i < order; i++)
        swap_in_column(panel + lane, i, pivots[i]);
}

DEVICE void solve_with_both_triangles(const struct piece *piece, struct folded_triangle *triangle,
                                      number *panel, int lane)
{
    const int order = (int)piece->m;
    unsigned char *pivots = (unsigned char *)(triangle->divisors + ORDER);
    ROLLED
    for (int pass = 0; pass < 2; pass++) {
        const struct piece solve = triangular_solve(piece, pass);
        move_triangle(&solve, triangle->elements, lane, false);
        if (pass == 0) fetch_right_hand_side(piece, pivots, panel, lane);
        apply_triangle(&solve, triangle, panel + lane, lane);
        ROLLED
        for (int i = 0; i < order / 2; i++) /* the second triangle is read backwards */
            swap_in_column(panel + lane, i, order - 1 - i);
        warp_sync();
    }
    ROLLED
    for (int i = order - 1; has_swaps(piece, false) && i >= 0; i--)
        swap_in_column(panel + lane, i, pivots[i]);
}

DEVICE void compute(const struct piece *piece, struct tile_flags *chain, char *shared)
{
    const int group = thread_index() / LANES, lane = thread_index() % LANES;
    struct folded_triangle *triangle = &((struct shared_storage *)shared)->triangles[group];
    number own[STAGED ? 1 : ORDER] = {{{0}}};
    number *panel = STAGED ? ((struct shared_storage *)shared)->panels[group] : own;
    (void)chain;
    bool is_singular = false;
    if (OPERATION == OP_GETRS) {
        if (warp_any(inverts(piece))) is_singular = report_if_singular(piece, lane, LANES);
        solve_with_both_triangles(piece, triangle, panel, lane);
    } else {
        move_triangle(piece, triangle->elements, lane, false);
        if (OPERATION != OP_TRTRI && piece->k > 0) move_panel(piece, &piece->b, panel, lane, false);
        apply_triangle(piece, triangle, panel + (STAGED ? lane : 0), lane);
    }
    warp_sync();
    if (!is_singular) move_panel(piece, &piece->out, panel, lane, true);
}

#include "kernels/schedule/scheduler.h"
