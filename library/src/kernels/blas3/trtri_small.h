/* trtri, a out = identity, for an order of at most TILE_M = THREADS, inside shared memory.
 *
 * A block owns a problem, and a thread one column of the inverse. The triangle is kept as bands of ORDER
 * rows, each as wide as it needs to be. A band of the inverse depends only on that band of the triangle and
 * on the inverse above it, so it takes the triangle's place. */

enum { ORDER = 16, BANDS = TILE_M / ORDER };
enum { GROUPS = 1, MAX_M = TILE_M, RASTER_GROUP = 1, NEEDS = 0 };

#include "kernels/device/divide.h"
#include "kernels/schedule/piece.h"
#include "kernels/tile/copy.h"

STATIC_ASSERT(THREADS == TILE_M && TILE_N == TILE_M, "a thread has a column");

enum { PITCH = ORDER + PER_16_BYTES };
struct ALIGNED(16) shared_storage {
    number bands[BANDS * (BANDS + 1) / 2 * ORDER * PITCH];
    struct divisor divisors[TILE_M];
};
enum { STORAGE_BYTES = sizeof(struct shared_storage) };

/* Within a band. */
DEVICE int triangle_index(int row, int column)
{
    return column * PITCH + row;
}

DEVICE int band_index(int band)
{
    return band * (band + 1) / 2 * ORDER * PITCH;
}

#include "kernels/tile/substitute.h"

/* A thread copies a row of the triangle or a column, ORDER elements at a time. */
DEVICE void move_triangle(const struct matrix *matrix, int order, bool diagonal,
                          struct shared_storage *storage, bool stores)
{
    const bool by_row = columns_are_contiguous(matrix);
    const int line = thread_index(), own_band = line / ORDER;
    if (line >= order) return;
    ROLLED
    for (int part = by_row ? 0 : own_band; by_row ? part <= own_band : part * ORDER < order; part++) {
        const int first = part * ORDER, row = by_row ? line : first, column = by_row ? first : line;
        const int end = by_row ? line + diagonal - first : order - first;
        const unsigned mask = mask_of(by_row ? 0 : line + !diagonal - first, end < ORDER ? end : (int)ORDER);
        struct copy_iterator iterator =
            make_iterator(element(matrix, row, column), by_row ? matrix->column_step : matrix->row_step,
                          band_index(row / ORDER) + triangle_index(row % ORDER, column), by_row ? PITCH : 1);
        if (stores)
            copy_from_shared(&iterator, storage->bands, 0, ORDER, mask);
        else
            copy_to_shared(&iterator, storage->bands, 0, ORDER, mask, CLEAR);
    }
}

/* The thread's column of one band. Above the column's own band, the inverse is zero and is not stored. */
DEVICE void solve_band(number x[ORDER], const struct shared_storage *storage, int band, int column)
{
    const int top = band * ORDER;
    const number *triangle = &storage->bands[band_index(band)];
    UNROLL
    for (int i = 0; i < ORDER; i++)
        x[i] = make_number((real)(top + i == column), 0);
    ROLLED
    for (int above = 0; above < band; above++) {
        if (above < column / ORDER) continue;
        const number *solved = &storage->bands[band_index(above) + triangle_index(0, column)];
        UNROLL
        for (int k = 0; k < ORDER; k++) {
            const number term = negate(solved[k]);
            UNROLL
            for (int i = 0; i < ORDER; i++)
                x[i] = multiply_add(triangle[triangle_index(i, above * ORDER + k)], term, x[i]);
        }
    }
    substitute(x, &triangle[triangle_index(0, top)], &storage->divisors[top]);
}

DEVICE void compute(const struct piece *piece, struct tile_flags *chain, char *shared)
{
    struct shared_storage *storage = (struct shared_storage *)shared;
    const int order = (int)piece->m, column = thread_index();
    (void)chain;

    move_triangle(&piece->a, order, !piece->unit, storage, false);
    copy_commit();
    copy_wait(0);
    const number *diagonal =
        &storage->bands[band_index(column / ORDER) + triangle_index(column % ORDER, column)];
    storage->divisors[column] = make_divisor(piece->unit || column >= order ? make_number(1, 0) : *diagonal);
    ROLLED
    for (int band = 0; band * ORDER < order; band++) {
        const bool takes_part = column < (band + 1) * ORDER && column < order;
        number x[ORDER];
        block_sync();
        if (takes_part) solve_band(x, storage, band, column);
        block_sync();
        if (!takes_part) continue;
        UNROLL
        for (int i = 0; i < ORDER; i++)
            storage->bands[band_index(band) + triangle_index(i, column)] = x[i];
    }
    block_sync();
    move_triangle(&piece->out, order, !piece->unit || piece->a.origin != piece->out.origin, storage, true);
}

#include "kernels/schedule/scheduler.h"
