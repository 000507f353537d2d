/* reduce: out = a b, for a row and a column of k elements.
 *
 * A group of LANES threads, which is a whole block or a part of a warp, owns a problem or a slice of it. Each
 * lane adds up every LANES-th term, with LOADS of them in flight. The lanes then combine in a fixed tree, so
 * the bits repeat, and a long sum is as accurate as many short ones.
 *
 * In a chained launch a group adds its slice to `out` once the slice before has. */

enum { GROUPS = THREADS / LANES, MAX_M = 0, RASTER_GROUP = 1, NEEDS = 0 };

#include "kernels/schedule/flags.h"

enum { LOADS = sizeof(number) > 8 ? 4 : 8, STEP = LANES * LOADS };
enum { SHUFFLED = LANES < 32 ? LANES : 32, STORAGE_BYTES = LANES > 32 ? LANES / 32 * sizeof(number) : 0 };

DEVICE number sum_own_terms(const struct piece *piece)
{
    const struct matrix a = piece->a, b = piece->b;
    number sum = make_number(0, 0);
    ROLLED
    for (int64_t term = thread_index() % LANES; term < piece->k; term += STEP) {
        const int count = (int)least(STEP, piece->k - term);
        number x[LOADS], y[LOADS];
        UNROLL
        for (int i = 0; i < LOADS; i++) {
            x[i] = load_if(i * LANES < count, element(&a, 0, term + i * LANES));
            y[i] = load_if(i * LANES < count, element(&b, term + i * LANES, 0));
        }
        UNROLL
        for (int i = 0; i < LOADS; i++)
            sum = multiply_add(conjugate_if(a.conjugated, x[i]), y[i], sum);
    }
    return sum;
}

/* The group's first lane gets the total. */
DEVICE number sum_over_group(number sum, number *of_warps)
{
    UNROLL
    for (int mask = 1; mask < SHUFFLED; mask *= 2)
        sum = add(sum, shuffle_xor(sum, mask));
    if (LANES <= 32) return sum;
    if (thread_index() % 32 == 0) of_warps[thread_index() / 32] = sum;
    block_sync();
    UNROLL
    for (int warp = 1; warp < LANES / 32; warp++)
        sum = add(sum, of_warps[warp]);
    return sum;
}

DEVICE void compute(const struct piece *piece, struct tile_flags *chain, char *shared)
{
    const number sum = sum_over_group(sum_own_terms(piece), (number *)shared);
    const bool follows = chain && piece->position > 0;
    if (thread_index() % LANES > 0 || piece->m == 0) return;
    if (follows) wait_for_tile(chain, predecessor(piece, piece->position - 1));
    *piece->out.origin = follows ? add(*piece->out.origin, sum) : sum;
    if (chain) signal_tile(chain, piece->tile_id);
}

#include "kernels/schedule/scheduler.h"
