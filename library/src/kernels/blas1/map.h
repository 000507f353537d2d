/* map: out = alpha a + c, element by element, for columns of m elements.
 *
 * A group of LANES threads owns TILE_M rows, and neighbouring lanes have neighbouring rows. Memory is the
 * limit, so a lane starts all its loads before it stores. */

enum { GROUPS = THREADS / LANES, MAX_M = 0, RASTER_GROUP = 1 << 30, NEEDS = 0, STORAGE_BYTES = 0 };
enum { ROWS = TILE_M / LANES };

#include "kernels/schedule/piece.h"

/* With an increment of 0 every row is the same element, and the reference BLAS updates it in order. */
DEVICE void map_in_order(const struct piece *piece)
{
    number *out = piece->out.origin;
    ROLLED
    for (int64_t row = 0; row < piece->m; row++)
        *out = multiply_add(piece->alpha, *element(&piece->a, row, 0), *out);
}

DEVICE void compute(const struct piece *piece, struct tile_flags *chain, char *shared)
{
    const int64_t row = piece->row + thread_index() % LANES;
    const int rows = (int)(piece->row_end - row);
    (void)chain, (void)shared;
    if (piece->k == 0) return;
    if (piece->out.row_step == 0) {
        if (row == 0) map_in_order(piece);
        return;
    }
    number a[ROWS], c[ROWS];
    UNROLL
    for (int i = 0; i < ROWS; i++) {
        a[i] = load_if(i * LANES < rows, element(&piece->a, row + i * LANES, 0));
        c[i] = load_if(i * LANES < rows, element(&piece->c, row + i * LANES, 0));
    }
    LOADS_FIRST();
    UNROLL
    for (int i = 0; i < ROWS; i++)
        if (i * LANES < rows)
            *element(&piece->out, row + i * LANES, 0) = multiply_add(piece->alpha, a[i], c[i]);
}

#include "kernels/schedule/scheduler.h"
