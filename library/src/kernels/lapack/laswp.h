/* laswp: m row swaps in `out`, from the job's first_row on, FORWARDS or BACKWARDS. `b` holds their pivots.
 * `unit` says that `out` has no more rows than swaps.
 *
 * A group of TILE_M lanes takes TILE_N columns. See swap_rows.h. */

enum { LANES = TILE_M, GROUPS = THREADS / LANES, MAX_M = 0, RASTER_GROUP = 1, NEEDS = 0, STORAGE_BYTES = 0 };

typedef int64_t row_index;

#include "kernels/lapack/swap_rows.h"

DEVICE void compute(const struct piece *piece, struct tile_flags *chain, char *shared)
{
    (void)chain, (void)shared;
    struct matrix columns = piece->out;
    columns.origin = element(&columns, piece->first_k, piece->column);
    const struct swaps swaps = {piece->b,
                                piece->function,
                                0,
                                piece->b.origin ? piece->m : 0,
                                piece->first_k,
                                piece->unit ? piece->m : INT64_MAX,
                                (piece->function & FUNCTION_BITS) == BACKWARDS};
    swap_rows(&columns, (int)least(TILE_N, piece->n - piece->column), swaps, LANES, TILE_N);
}

#include "kernels/schedule/scheduler.h"
