/* trsm, trmm and trtri for an order of at most TILE_M <= 32: a lane for each right-hand side.
 *
 * A group of TILE_N lanes takes TILE_N columns of one problem, so a warp may hold several problems. The
 * lanes copy the triangle and the columns to shared memory in the order of storage, each works on its own
 * column in registers, and they write the result back in the order of storage. Rows past the order hold
 * rubbish, which can only flow to later such rows. */

enum { ORDER = TILE_M, LANES = TILE_N, GROUPS = THREADS / LANES, MAX_M = ORDER };
enum { BAND = 1, CHAINS = 0, NEEDS = 0 };

#include "kernels/piece.h"

#include "kernels/chain.h"
#include "kernels/pivot.h"

STATIC_ASSERT(ORDER <= LANES && ORDER % 4 == 0 && GROUPS > 1, "a lane copies a row, in a group of a warp");

/* The paddings spread lanes and groups over the banks, and keep the triangle aligned for wide loads. */
enum { FOLDED_PITCH = ORDER + PER_16_BYTES, PANEL_PITCH = LANES + 1 };
struct ALIGNED(16) folded_triangle {
    number elements[ORDER / 2 * FOLDED_PITCH + PER_16_BYTES];
    struct pivot pivots[ORDER];
};
struct work {
    struct folded_triangle triangles[GROUPS];
    number panels[GROUPS][ORDER * PANEL_PITCH];
};
enum { WORK_BYTES = sizeof(struct work) };

/* The short columns lie backwards in the gaps above the long ones, so that more problems fit at once. */
DEVICE int triangle_index(int row, int column)
{
    return column < ORDER / 2 ? column * FOLDED_PITCH + PER_16_BYTES + row
                              : (ORDER - 1 - column) * FOLDED_PITCH + (ORDER - 1 - row);
}

#include "kernels/substitute.h"

DEVICE void fetch_triangle(const struct piece *piece, number *triangle, int lane)
{
    const struct matrix *a = &piece->a;
    if (lane >= piece->k) return;
    const bool down = columns_are_contiguous(a);
    const int64_t step = down ? a->column_step : a->row_step;
    const number *from = down ? element(a, lane, 0) : element(a, 0, lane);
    /* The lane's part of its row or its column. */
    const int begin = down ? 0 : lane + piece->unit, end = down ? lane + !piece->unit : (int)piece->k;
    UNROLL
    for (int j = 0; j < ORDER; j++, from += step)
        if (j >= begin && j < end)
            copy_async(&triangle[down ? triangle_index(lane, j) : triangle_index(j, lane)], from,
                       sizeof(number), true);
    if (piece->unit) triangle[triangle_index(lane, lane)] = make_number(1, 0);
}

/* A lane's share of moving the panel: its row or its column, so that neighbours touch neighbours. */
struct line {
    number *global, *shared;
    int64_t global_step;
    int shared_step, begin, end;
};

DEVICE struct line line_of_panel(const struct piece *piece, const struct matrix *matrix, number *panel,
                                 int lane)
{
    const bool down = columns_are_contiguous(matrix);
    const int rows = (int)piece->m, columns = (int)least(LANES, piece->n - piece->column);
    const int row = down ? lane : 0, column = down ? 0 : lane;
    struct line line = {NULL,
                        &panel[row * PANEL_PITCH + column],
                        down ? matrix->column_step : matrix->row_step,
                        down ? 1 : PANEL_PITCH,
                        0,
                        0};
    if (row >= rows || column >= columns) return line;
    line.global = element(matrix, row, piece->column + column);
    line.end = down ? columns : rows;
    if (OPERATION == OP_TRTRI) {
        const bool skips_diagonal = piece->unit && piece->a.origin == piece->out.origin;
        if (down)
            line.end = lane + !skips_diagonal;
        else
            line.begin = lane + skips_diagonal;
    }
    return line;
}

DEVICE void fetch_panel(const struct piece *piece, number *panel, int lane)
{
    struct line line = line_of_panel(piece, &piece->b, panel, lane);
    UNROLL
    for (int j = 0; j < LANES; j++, line.global += line.global_step, line.shared += line.shared_step)
        if (j < line.end) copy_async(line.shared, line.global, sizeof(number), true);
}

DEVICE void store_panel(const struct piece *piece, number *panel, int lane)
{
    const struct line line = line_of_panel(piece, &piece->out, panel, lane);
    UNROLL
    for (int j = 0; j < LANES; j++)
        if (j >= line.begin && j < line.end)
            line.global[j * line.global_step] = line.shared[j * line.shared_step];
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
        substitute(x, triangle->elements, triangle->pivots);
    UNROLL
    for (int i = 0; i < ORDER; i++)
        column[i * PANEL_PITCH] = conjugate_if(piece->a.conjugated, x[i]);
}

DEVICE void compute(const struct piece *piece, struct chain *chain, char *shared)
{
    const int group = thread_index() / LANES, lane = thread_index() % LANES;
    struct folded_triangle *triangle = &((struct work *)shared)->triangles[group];
    number *panel = ((struct work *)shared)->panels[group];
    (void)chain;

    fetch_triangle(piece, triangle->elements, lane);
    if (OPERATION != OP_TRTRI && piece->k > 0) fetch_panel(piece, panel, lane);
    copy_commit();
    copy_wait(0);
    if (OPERATION != OP_TRMM && lane < piece->k)
        triangle->pivots[lane] = make_pivot(triangle->elements[triangle_index(lane, lane)]);
    warp_sync();
    if (piece->k > 0)
        compute_column(piece, triangle, panel + lane, lane);
    else
        for (int i = 0; i < piece->m; i++)
            panel[i * PANEL_PITCH + lane] = make_number(0, 0);
    warp_sync();
    store_panel(piece, panel, lane);
}

#include "kernels/deal.h"
