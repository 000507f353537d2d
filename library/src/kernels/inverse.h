/* trtri for an order of at most TILE_M = THREADS, inside shared memory: a thread for each column of the
 * inverse.
 *
 * The triangle is kept as bands of ORDER rows, each as wide as it needs to be. A band of the inverse depends
 * only on that band of the triangle and on the inverse above it, so it takes the triangle's place. */

enum { ORDER = 16, BANDS = TILE_M / ORDER };
enum { GROUPS = 1, MAX_M = TILE_M, BAND = 1, CHAINS = 0, NEEDS = 0 };

#include "kernels/piece.h"

#include "kernels/chain.h"
#include "kernels/pivot.h"
#include "kernels/walk.h"

STATIC_ASSERT(THREADS == TILE_M && TILE_N == TILE_M, "a thread has a column");

enum { PITCH = ORDER + PER_16_BYTES };
struct ALIGNED(16) work {
    number bands[BANDS * (BANDS + 1) / 2 * ORDER * PITCH];
    struct pivot pivots[TILE_M];
};
enum { WORK_BYTES = sizeof(struct work) };

/* Within a band. */
DEVICE int triangle_index(int row, int column)
{
    return column * PITCH + row;
}

DEVICE int band_index(int band)
{
    return band * (band + 1) / 2 * ORDER * PITCH;
}

#include "kernels/substitute.h"

/* A thread takes a row of the triangle or a column, in a walk for each band or each ORDER columns. */
DEVICE void move_triangle(const struct matrix *matrix, int order, bool diagonal, struct work *work,
                          bool stores)
{
    const bool by_row = columns_are_contiguous(matrix);
    const int line = thread_index(), own_band = line / ORDER;
    if (line >= order) return;
    ROLLED
    for (int part = by_row ? 0 : own_band; by_row ? part <= own_band : part * ORDER < order; part++) {
        const int first = part * ORDER, row = by_row ? line : first, column = by_row ? first : line;
        const int end = by_row ? line + diagonal - first : order - first;
        const unsigned mask = mask_of(by_row ? 0 : line + !diagonal - first, end < ORDER ? end : (int)ORDER);
        struct walk walk =
            make_walk(element(matrix, row, column), by_row ? matrix->column_step : matrix->row_step,
                      band_index(row / ORDER) + triangle_index(row % ORDER, column), by_row ? PITCH : 1);
        if (stores)
            store_walk(&walk, work->bands, 0, ORDER, mask);
        else
            fetch_walk(&walk, work->bands, 0, ORDER, mask, CLEAR);
    }
}

/* The thread's column of one band. Above the column's own band, the inverse is zero and is not stored. */
DEVICE void solve_band(number x[ORDER], const struct work *work, int band, int column)
{
    const int top = band * ORDER;
    const number *triangle = &work->bands[band_index(band)];
    UNROLL
    for (int i = 0; i < ORDER; i++)
        x[i] = make_number((real)(top + i == column), 0);
    ROLLED
    for (int above = 0; above < band; above++) {
        if (above < column / ORDER) continue;
        const number *solved = &work->bands[band_index(above) + triangle_index(0, column)];
        UNROLL
        for (int k = 0; k < ORDER; k++) {
            const number term = negate(solved[k]);
            UNROLL
            for (int i = 0; i < ORDER; i++)
                x[i] = multiply_add(triangle[triangle_index(i, above * ORDER + k)], term, x[i]);
        }
    }
    substitute(x, &triangle[triangle_index(0, top)], &work->pivots[top]);
}

DEVICE void compute(const struct piece *piece, struct chain *chain, char *shared)
{
    struct work *work = (struct work *)shared;
    const int order = (int)piece->m, column = thread_index();
    (void)chain;

    move_triangle(&piece->a, order, !piece->unit, work, false);
    copy_commit();
    copy_wait(0);
    const number *diagonal =
        &work->bands[band_index(column / ORDER) + triangle_index(column % ORDER, column)];
    work->pivots[column] = make_pivot(piece->unit || column >= order ? make_number(1, 0) : *diagonal);
    ROLLED
    for (int band = 0; band * ORDER < order; band++) {
        const bool takes_part = column < (band + 1) * ORDER && column < order;
        number x[ORDER];
        block_sync();
        if (takes_part) solve_band(x, work, band, column);
        block_sync();
        if (!takes_part) continue;
        UNROLL
        for (int i = 0; i < ORDER; i++)
            work->bands[band_index(band) + triangle_index(i, column)] = x[i];
    }
    block_sync();
    move_triangle(&piece->out, order, !piece->unit || piece->a.origin != piece->out.origin, work, true);
}

#include "kernels/deal.h"
