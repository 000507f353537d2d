/* getrf, P out = L U in place, for at most TILE_M <= 64 rows and columns. See pivot.h.
 *
 * A group of TILE_N lanes takes a problem, and a lane keeps ROWS rows in registers. The search for a pivot
 * costs more than the arithmetic, so tiny problems have two rows to a lane, as have those past order 32. No
 * row moves: each remembers its place, and is stored there at the end. The pivot row reaches the others
 * through shared memory. */

enum { ORDER = TILE_M, LANES = TILE_N, ROWS = (ORDER + LANES - 1) / LANES };
enum { GROUPS = THREADS / LANES, MAX_M = ORDER, RASTER_GROUP = 1, NEEDS = 0 };

typedef int row_index;

#include "kernels/lapack/pivot.h"

struct ALIGNED(16) pivot_row {
    number elements[ORDER];
    int place;
};
enum { STORAGE_BYTES = GROUPS * 2 * sizeof(struct pivot_row) }; /* steps take the two in turn */

struct rows {
    number x[ROWS][ORDER];
    int place[ROWS]; /* -1 outside the matrix */
};

DEVICE void publish_pivot_row(const struct rows *rows, const struct piece *piece, struct pivot_row *row,
                              int k)
{
    struct candidate own = candidate_of(piece, rows->x[0][k], rows->place[0], k);
    UNROLL
    for (int r = 1; r < ROWS; r++)
        own = better_of(own, candidate_of(piece, rows->x[r][k], rows->place[r], k));
    const bool wins = is_best(own, LANES);
    UNROLL
    for (int r = 0; r < ROWS; r++) {
        if (!wins || (ROWS > 1 && rows->place[r] != own.place)) continue;
        UNROLL
        for (int j = 0; j < ORDER; j++)
            if (j >= k) row->elements[j] = rows->x[r][j];
        row->place = own.place;
    }
    warp_sync();
}

DEVICE void eliminate(struct rows *rows, const struct pivot_row *row, number pivot, int k)
{
    const struct divisor divisor = pivot_divisor(pivot);
    UNROLL
    for (int r = 0; r < ROWS; r++) {
        number *x = rows->x[r];
        rows->place[r] = rows->place[r] == row->place ? k : rows->place[r] == k ? row->place : rows->place[r];
        if (rows->place[r] == k) x[k] = pivot;
        if (rows->place[r] <= k) continue;
        x[k] = divide(x[k], divisor);
        UNROLL
        for (int j = 0; j < ORDER; j++)
            if (j > k) x[j] = multiply_add(negate(x[k]), row->elements[j], x[j]);
    }
}

DEVICE void compute(const struct piece *piece, struct tile_flags *chain, char *shared)
{
    const int lane = thread_index() % LANES, columns = (int)piece->n, steps = (int)least(piece->m, piece->n);
    const int64_t across = piece->out.column_step;
    (void)chain;
    struct rows rows;
    UNROLL
    for (int r = 0; r < ROWS; r++) {
        rows.place[r] = lane + r * LANES < piece->m ? lane + r * LANES : -1;
        const number *address = piece->out.origin + (lane + r * LANES);
        UNROLL
        for (int j = 0; j < ORDER; j++, address += across)
            rows.x[r][j] = load_if(rows.place[r] >= 0 && j < columns, address);
    }

    int swaps[ROWS] = {0}, found = 0;
    UNROLL
    for (int k = 0; k < ORDER; k++) {
        if (!warp_any(k < steps)) break;
        struct pivot_row *row = (struct pivot_row *)shared + thread_index() / LANES * 2 + k % 2;
        publish_pivot_row(&rows, piece, row, k);
        if (k >= steps) continue;
        if (lane == k % LANES) swaps[k / LANES] = row->place;
        eliminate(&rows, row, accept_pivot(piece, row->elements[k], k, &found), k);
    }

    UNROLL
    for (int r = 0; r < ROWS; r++) {
        number *address = piece->out.origin + (rows.place[r] < 0 ? 0 : rows.place[r]);
        UNROLL
        for (int j = 0; j < ORDER; j++, address += across)
            if (rows.place[r] >= 0 && j < columns) *address = rows.x[r][j];
        if (lane + r * LANES < steps) store_pivot(piece, lane + r * LANES, swaps[r]);
    }
    if (lane == 0 && steps > 0) record_findings(piece, true, found);
}

#include "kernels/schedule/scheduler.h"
