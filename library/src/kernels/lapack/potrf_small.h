/* potrf, a = L L^H in place in its lower triangle, for an order of at most TILE_M <= 64.
 *
 * A group of TILE_N lanes takes a problem, and a warp may hold several. The triangle passes through shared
 * memory in the order of storage, so that the accesses coalesce for either `uplo`. */

enum { ORDER = TILE_M, LANES = TILE_N, GROUPS = THREADS / LANES, MAX_M = ORDER, RASTER_GROUP = 1, NEEDS = 0 };

#include "kernels/tile/folded_triangle.h"

#include "kernels/lapack/cholesky.h"
#include "kernels/lapack/info.h"

enum { STORAGE_BYTES = GROUPS * FOLDED_ELEMENTS * sizeof(number) };

DEVICE void compute(const struct piece *piece, struct tile_flags *chain, char *shared)
{
    const int lane = thread_index() % LANES;
    number *triangle = (number *)shared + thread_index() / LANES * FOLDED_ELEMENTS;
    (void)chain;
    move_triangle(piece, triangle, lane, false);
    copy_commit();
    copy_wait(0);
    warp_sync();
    const int failed = factor_triangle(triangle, (int)piece->m, lane, LANES);
    warp_sync();
    move_triangle(piece, triangle, lane, true);
    if (lane == 0 && piece->m > 0) record_info(piece, true, failed);
}

#include "kernels/schedule/scheduler.h"
