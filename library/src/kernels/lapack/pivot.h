/* The choice of a pivot in getrf, P out = L U in place. Needs row_index, an integer type that holds any row.
 *
 * The function says whether there is a search. `b` takes the pivots, and alpha is static pivoting's
 * tolerance. A zero pivot leaves its column as it is, so it makes no NaN. */
#ifndef PIVOT_H
#define PIVOT_H

#include "kernels/device/divide.h"
#include "kernels/lapack/info.h"

/* A row that may become the pivot row. Of equal sizes, the first place wins, as in LAPACK. */
struct candidate {
    real size; /* negative for none */
    row_index place;
};

DEVICE struct candidate no_candidate(void)
{
    const struct candidate none = {-1, 0};
    return none;
}

DEVICE bool searches(const struct piece *piece)
{
    return (piece->function & FUNCTION_BITS) == PARTIAL_PIVOTING;
}

/* A NaN counts as Inf, so that any two compare and some row always wins. Adding 0 clears the sign of -0. */
DEVICE struct candidate candidate_of(const struct piece *piece, number x, row_index place, row_index step)
{
    const real size = absolute_sum(x) + 0;
    const struct candidate candidate = {size == size ? size : (real)__builtin_inf(), place};
    return place == step || (place > step && searches(piece)) ? candidate : no_candidate();
}

DEVICE struct candidate better_of(struct candidate a, struct candidate b)
{
    return b.size > a.size || (b.size == a.size && b.place < a.place) ? b : a;
}

DEVICE int leading_bits(real x)
{
    int words[sizeof x / sizeof(int)];
    __builtin_memcpy(words, &x, sizeof x);
    return words[IS_DOUBLE];
}

/* Whether this lane has the best of its group. Sizes order as their bits do, so an integer maximum of the
 * leading bits, with the lane below them, nearly always decides. Only a near tie takes the exact comparison.
 */
DEVICE bool is_best(struct candidate own, int lanes)
{
    const int key = (leading_bits(own.size) & -32) | thread_index() % 32, largest = group_max(key, lanes);
    if (!warp_any(key >= 0 && key != largest && (key ^ largest) < 32)) return key == largest;
    struct candidate best = own;
    ROLLED
    for (int mask = 1; mask < lanes; mask *= 2) {
        const struct candidate other = {shuffle_xor_real(best.size, mask),
                                        (row_index)shuffle_xor_f64((double)best.place, mask)};
        best = better_of(best, other);
    }
    return best.size < 0 ? key == largest : best.size == own.size && best.place == own.place;
}

/* `of_warps` has room for one for each 32 threads, and a barrier must come
 * before the next call. */
DEVICE struct candidate best_in_block(struct candidate own, struct candidate *of_warps)
{
    const int lane = thread_index() % 32;
    if (is_best(own, 32)) of_warps[thread_index() / 32] = own;
    block_sync();
    if (THREADS == 64) return better_of(of_warps[0], of_warps[1]);
    const bool wins = is_best(lane < THREADS / 32 ? of_warps[lane] : no_candidate(), 32);
    return of_warps[group_max(wins ? lane % (THREADS / 32) : 0, 32)]; /* of no candidates, any lane may win */
}

/* The value to divide by. `found` is what record_info() takes. */
DEVICE number accept_pivot(const struct piece *piece, number x, row_index step, row_index *found)
{
    if ((piece->function & FUNCTION_BITS) != STATIC_PIVOTING) {
        if (is_zero(x) && !*found) *found = step + 1;
        return x;
    }
    const real tolerance = piece->alpha.part[RE];
    if (!(absolute_sum(x) < tolerance)) return x;
    ++*found;
    return make_number(x.part[RE] < 0 ? -tolerance : tolerance, 0);
}

DEVICE struct divisor pivot_divisor(number pivot)
{
    return scaled_inverse(is_zero(pivot) ? make_number(1, 0) : pivot, false);
}

DEVICE void store_pivot(const struct piece *piece, row_index step, row_index place)
{
    if (piece->b.origin) store_index(piece->b.origin, step, piece->function, piece->first_k + place + 1);
}

DEVICE void record_findings(const struct piece *piece, bool is_first_part, row_index found)
{
    const bool is_place = found && (piece->function & FUNCTION_BITS) != STATIC_PIVOTING;
    record_info(piece, is_first_part && piece->first_k == 0, is_place ? piece->first_k + found : found);
}

#endif
