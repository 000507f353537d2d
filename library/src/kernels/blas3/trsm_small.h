/* trsm (a out = alpha b), trmm (out = alpha a b) and trtri, for an order of at most TILE_M <= 32.
 *
 * A lane owns one column of `b` in registers, so substitution needs no communication. A group of TILE_N lanes
 * takes TILE_N columns of one problem, and a warp may hold several problems. The lanes copy the triangle and
 * the columns to shared memory in the order of storage, so that their accesses coalesce, and write the result
 * back likewise. Rows past the order hold garbage, which can only flow to later such rows.
 *
 * Unless STAGED, each lane reads and writes its own column. That coalesces worse, and needs a fifth of the
 * shared memory. */

enum { ORDER = TILE_M, LANES = TILE_N, GROUPS = THREADS / LANES, MAX_M = ORDER, RASTER_GROUP = 1, NEEDS = 0 };

/* A lane copies this many elements between its tests for the end of a small panel. */
enum { STRETCH = ORDER < 8 || !STAGED ? ORDER : 8 };

#include "kernels/device/divide.h"
#include "kernels/schedule/piece.h"
#include "kernels/tile/copy.h"

STATIC_ASSERT(ORDER <= LANES && ORDER % STRETCH == 0 && GROUPS > 1,
              "a lane copies a row, in a group of a warp");

/* The paddings spread lanes and groups over the banks, and keep the triangle aligned for wide loads. */
enum { FOLDED_PITCH = ORDER + PER_16_BYTES, PANEL_PITCH = STAGED ? LANES + 1 : 1 };
struct ALIGNED(16) folded_triangle {
    number elements[ORDER / 2 * FOLDED_PITCH + PER_16_BYTES];
    struct divisor divisors[ORDER];
};
struct shared_storage {
    struct folded_triangle triangles[GROUPS];
    number panels[GROUPS][ORDER * PANEL_PITCH];
};
enum { STORAGE_BYTES = STAGED ? sizeof(struct shared_storage) : offsetof(struct shared_storage, panels) };

/* The triangle is folded into a rectangle, to halve its shared memory: the short columns lie backwards in the
 * gaps above the long ones. */
DEVICE int triangle_index(int row, int column)
{
    return column < ORDER / 2 ? column * FOLDED_PITCH + PER_16_BYTES + row
                              : (ORDER - 1 - column) * FOLDED_PITCH + (ORDER - 1 - row);
}

#include "kernels/tile/substitute.h"

/* A lane copies a row of the triangle or a column, in two halves, since a row changes direction at the fold.
 */
DEVICE void fetch_triangle(const struct piece *piece, number *triangle, int lane)
{
    const struct matrix *a = &piece->a;
    const bool by_row = columns_are_contiguous(a);
    const int order = (int)piece->k, half = ORDER / 2, forwards = lane < half ? 1 : -1;
    const unsigned mask = by_row ? mask_of(0, lane + !piece->unit) : mask_of(lane + piece->unit, order);
    if (lane >= order) return;
    UNROLL
    for (int j = 0; j < ORDER; j += half) {
        const int row = by_row ? lane : j, column = by_row ? j : lane;
        struct copy_iterator iterator = make_iterator(
            element(a, row, column), by_row ? a->column_step : a->row_step, triangle_index(row, column),
            !by_row ? forwards
            : j     ? -FOLDED_PITCH
                    : FOLDED_PITCH);
        copy_to_shared(&iterator, triangle, 0, half, mask >> j, SKIP);
    }
    if (piece->unit) triangle[triangle_index(lane, lane)] = make_number(1, 0);
}

/* A lane takes a row of the panel or a column. Of an inverse, only the triangle is wanted. */
DEVICE void move_panel(const struct piece *piece, const struct matrix *matrix, number *panel, int lane,
                       bool stores)
{
    const bool by_row = STAGED && columns_are_contiguous(matrix);
    const int rows = (int)piece->m, columns = (int)least(LANES, piece->n - piece->column);
    const int row = by_row ? lane : 0, column = by_row ? 0 : lane;
    if (row >= rows || column >= columns) return;
    const bool keeps_diagonal = piece->unit && piece->a.origin == piece->out.origin;
    unsigned mask = OPERATION != OP_TRTRI ? mask_of(0, by_row ? columns : rows)
                    : by_row              ? mask_of(0, lane + !keeps_diagonal)
                                          : mask_of(lane + keeps_diagonal, rows);
    struct copy_iterator iterator = make_iterator(
        element(matrix, row, piece->column + column), by_row ? matrix->column_step : matrix->row_step,
        STAGED ? row * PANEL_PITCH + column : 0, by_row ? 1 : PANEL_PITCH);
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

DEVICE void compute(const struct piece *piece, struct tile_flags *chain, char *shared)
{
    const int group = thread_index() / LANES, lane = thread_index() % LANES;
    struct folded_triangle *triangle = &((struct shared_storage *)shared)->triangles[group];
    number own[STAGED ? 1 : ORDER] = {{{0}}};
    number *panel = STAGED ? ((struct shared_storage *)shared)->panels[group] : own,
           *column = panel + (STAGED ? lane : 0);
    (void)chain;

    fetch_triangle(piece, triangle->elements, lane);
    if (OPERATION != OP_TRTRI && piece->k > 0) move_panel(piece, &piece->b, panel, lane, false);
    copy_commit();
    copy_wait(0);
    if (OPERATION != OP_TRMM && lane < piece->k)
        triangle->divisors[lane] = make_divisor(triangle->elements[triangle_index(lane, lane)]);
    warp_sync();
    if (piece->k > 0)
        compute_column(piece, triangle, column, lane);
    else if (STAGED)
        for (int i = 0; i < piece->m; i++)
            column[i * PANEL_PITCH] = make_number(0, 0);
    warp_sync();
    move_panel(piece, &piece->out, panel, lane, true);
}

#include "kernels/schedule/scheduler.h"
