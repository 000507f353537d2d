/* reduce: out = a b, for a row and a column of k elements.
 *
 * A group of LANES threads, which is a whole block or a part of a warp, owns a problem or a slice of it. Each
 * lane adds up every LANES-th term, with LOADS of them in flight. The lanes then combine in a fixed tree, so
 * the bits repeat, and a long sum is as accurate as many short ones.
 *
 * In a chained launch a group adds its slice to `out` once the slice before has. */

enum { GROUPS = THREADS / LANES, MAX_M = 0, RASTER_GROUP = 1, NEEDS = 0 };

#include "kernels/abi/serial_split_k.h"
#include "kernels/schedule/flags.h"

enum { LOADS = sizeof(number) > 8 ? 4 : 8, STEP = LANES * LOADS };
enum { SHUFFLED = LANES < 32 ? LANES : 32, STORAGE_BYTES = LANES > 32 ? LANES / 32 * sizeof(number) : 0 };

DEVICE number sum_own_terms(const struct piece *piece, int64_t first, int64_t end)
{
    const struct matrix a = piece->a, b = piece->b;
    number sum = make_number(0, 0);
    ROLLED
    for (int64_t term = first + thread_index() % LANES; term < end; term += STEP) {
        const int count = (int)least(STEP, end - term);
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
    const int64_t first = chain ? start_of_slice(piece->position) : 0;
    const int64_t end = chain ? least(start_of_slice(piece->position + 1), piece->k) : piece->k;
    const number sum = sum_over_group(sum_own_terms(piece, first, end), (number *)shared);
    if (thread_index() % LANES > 0 || piece->m == 0) return;
    if (first > 0 && first < end) wait_for_tile(chain, predecessor(piece, piece->position - 1));
    if (first < end) *piece->out.origin = first > 0 ? add(*piece->out.origin, sum) : sum;
    if (chain) signal_tile(chain, piece->tile_id);
}

#include "kernels/schedule/persistent.h"
