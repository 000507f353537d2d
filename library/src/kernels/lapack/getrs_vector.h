/* getrs for one column of `out` at a time: its swaps and both substitutions. See tile/two_triangles.h.
 *
 * A group of TILE_M lanes takes a column, and a lane one row in each strip of TILE_M. The triangles pass
 * through shared memory a square tile at a time, in the order of storage, so that a transposed one coalesces
 * too. */

enum { LANES = TILE_M, GROUPS = THREADS / LANES, MAX_M = 0, RASTER_GROUP = 1, NEEDS = 0, PITCH = LANES + 1 };

typedef int row_index;

#include "kernels/device/divide.h"
#include "kernels/lapack/swap_rows.h"
#include "kernels/tile/copy.h"
#include "kernels/tile/two_triangles.h"

enum { STORAGE_BYTES = GROUPS * LANES * PITCH * sizeof(number) };

/* Element (i, k) goes to k * PITCH + i. Rows past the order hold garbage, which only flows to later such
 * rows. */
DEVICE void fetch_tile(const struct piece *solve, number *tile, int top, int left, int lane)
{
    const struct matrix *a = &solve->a;
    const bool by_row = columns_are_contiguous(a), on_diagonal = left == top;
    const int rows = (int)least(LANES, solve->m - top);
    const unsigned mask = by_row ? mask_of(0, lane >= rows  ? 0
                                              : on_diagonal ? lane + !solve->unit
                                                            : (int)LANES)
                                 : mask_of(on_diagonal ? lane + solve->unit : 0, rows);
    struct copy_iterator iterator = make_iterator(
        element(a, top + (by_row ? lane : 0), left + (by_row ? 0 : lane)),
        by_row ? a->column_step : a->row_step, by_row ? lane : lane * PITCH, by_row ? PITCH : 1);
    copy_to_shared(&iterator, tile, 0, LANES, mask, SKIP);
    copy_commit();
}

/* conj(A) x is conj(A conj(x)), which spares conjugating the triangle. */
DEVICE number load_row(const struct piece *solve, int row)
{
    return conjugate_if(solve->a.conjugated,
                        load_if(row < solve->m, element(&solve->out, row, solve->column)));
}

DEVICE void solve_strip(const struct piece *solve, number *tile, int top, int lane)
{
    number x = load_row(solve, top + lane);
    ROLLED
    for (int left = 0; left < top; left += LANES) {
        fetch_tile(solve, tile, top, left, lane);
        const number solved = negate(load_row(solve, left + lane));
        copy_wait(0);
        warp_sync();
        UNROLL
        for (int k = 0; k < LANES; k++)
            x = multiply_add(tile[k * PITCH + lane], shuffle(solved, k, LANES), x);
        warp_sync();
    }
    fetch_tile(solve, tile, top, top, lane);
    copy_wait(0);
    warp_sync();
    const bool takes_one = solve->unit || top + lane >= solve->m;
    const struct divisor divisor = make_divisor(takes_one ? make_number(1, 0) : tile[lane * PITCH + lane]);
    UNROLL
    for (int k = 0; k < LANES - 1; k++) {
        const number solved = shuffle(divide(x, divisor), k, LANES);
        if (lane > k) x = multiply_add(tile[k * PITCH + lane], negate(solved), x);
    }
    if (top + lane < solve->m)
        *element(&solve->out, top + lane, solve->column) =
            conjugate_if(solve->a.conjugated, divide(x, divisor));
    warp_sync();
}

DEVICE void compute(const struct piece *piece, struct tile_flags *chain, char *shared)
{
    number *tile = (number *)shared + thread_index() / LANES * LANES * PITCH;
    struct matrix column = piece->out;
    column.origin = element(&column, 0, piece->column);
    (void)chain;
    ROLLED
    for (int pass = 0; pass < 3; pass++) {
        const bool swaps_now = pass != 1 && has_swaps(piece, pass == 0);
        const struct swaps swaps = {piece->b, piece->function, 0,        swaps_now ? (int)piece->m : 0,
                                    0,        (int)piece->m,   pass == 2};
        swap_rows(&column, 1, swaps, LANES, 1);
        const struct piece solve = triangular_solve(piece, pass);
        ROLLED
        for (int top = 0; warp_any(pass < 2 && top < piece->m); top += LANES)
            solve_strip(&solve, tile, top, thread_index() % LANES);
    }
}

#include "kernels/schedule/scheduler.h"
