/* getrf, P out = L U in place, for at most TILE_M <= 32 rows and columns. See pivot.h.
 *
 * A group of TILE_N lanes takes a problem, and a lane keeps one row in registers. No row moves: each
 * remembers its place, and is stored there at the end. The pivot row reaches the others through shared
 * memory. */

enum { ORDER = TILE_M, LANES = TILE_N, GROUPS = THREADS / LANES, MAX_M = ORDER, RASTER_GROUP = 1, NEEDS = 0 };

typedef int row_index;

#include "kernels/lapack/pivot.h"

struct ALIGNED(16) pivot_row {
    number elements[ORDER];
    int place;
};
enum { STORAGE_BYTES = GROUPS * 2 * sizeof(struct pivot_row) }; /* steps take the two in turn */

DEVICE void compute(const struct piece *piece, struct tile_flags *chain, char *shared)
{
    const int lane = thread_index() % LANES, columns = lane < piece->m ? (int)piece->n : 0;
    const int steps = (int)least(piece->m, piece->n);
    const int64_t across = piece->out.column_step;
    (void)chain;
    number x[ORDER], *address = element(&piece->out, lane, 0);
    UNROLL
    for (int j = 0; j < ORDER; j++, address += across)
        x[j] = load_if(j < columns, address);

    int place = lane, swap = 0, found = 0;
    UNROLL
    for (int k = 0; k < ORDER; k++) {
        if (!warp_any(k < steps)) break;
        struct pivot_row *row = (struct pivot_row *)shared + thread_index() / LANES * 2 + k % 2;
        const bool is_pivot_row =
            is_best(k < columns ? candidate_of(piece, x[k], place, k) : no_candidate(), LANES);
        if (is_pivot_row) {
            UNROLL
            for (int j = 0; j < ORDER; j++)
                if (j >= k) row->elements[j] = x[j];
            row->place = place;
        }
        warp_sync();
        if (k >= steps) continue;
        const number pivot = accept_pivot(piece, row->elements[k], k, &found);
        if (lane == k) swap = row->place;
        place = is_pivot_row ? k : place == k ? row->place : place;
        if (is_pivot_row) x[k] = pivot;
        if (place <= k || is_zero(pivot)) continue;
        x[k] = divide(x[k], make_divisor(pivot));
        UNROLL
        for (int j = 0; j < ORDER; j++)
            if (j > k) x[j] = multiply_add(negate(x[k]), row->elements[j], x[j]);
    }

    address = element(&piece->out, place, 0);
    UNROLL
    for (int j = 0; j < ORDER; j++, address += across)
        if (j < columns) *address = x[j];
    if (lane < steps) store_pivot(piece, lane, swap);
    if (lane == 0 && steps > 0) record_findings(piece, true, found);
}

#include "kernels/schedule/scheduler.h"
