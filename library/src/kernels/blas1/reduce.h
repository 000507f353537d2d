/* reduce: one value out of a row `a` of k elements.
 *
 *   DOT_PRODUCT         out = a b, for a column b
 *   ABSOLUTE_SUM        the sum of |re| + |im|
 *   NORM                the Euclidean norm, which neither overflows nor underflows on the way
 *   LARGEST, SMALLEST   the place, from 1, of the first such |re| + |im|, or of the first NaN
 *   FIRST_ZERO          the place of the first zero on the diagonal of the square that `a` begins, or 0
 *
 * All but the first give 0 for a row that runs backwards or stands still. The 16-bit kernels have only
 * DOT_PRODUCT and NORM, and dsdot is the dot product of floats in double.
 *
 * A group of LANES threads, which is a whole block or a part of a warp, owns a problem or a slice of it. Each
 * lane takes every LANES-th term, with LOADS of them in flight. The lanes then combine in a fixed tree, so
 * the bits repeat, and a long sum is as accurate as many short ones.
 *
 * Split-K is two launches of this kernel, the first TO_PARTIALS and the second FROM_PARTIALS. In a chained
 * launch, a slice takes the result so far as one more term. */

enum { GROUPS = THREADS / LANES, MAX_M = 0, RASTER_GROUP = 1, NEEDS = 0 };

#include "kernels/schedule/flags.h"

/* A dot product's parts, a sum or a key in sums[0], or a norm's three sums of squares. */
enum { SUMS = 3 };
struct partial {
    real sums[SUMS];
    int64_t place; /* 0 for none */
};

enum { STEP = LANES * LOADS, SHUFFLED = LANES < 32 ? LANES : 32 };
enum { STORAGE_BYTES = LANES > 32 ? LANES / 32 * sizeof(struct partial) : 0 };

STATIC_ASSERT(sizeof(struct partial) <= PARTIAL_BYTES, "the planner leaves room for each");

/* Blue's algorithm sums the squares of small, medium and large numbers apart, each scaled by a power of two.
 * These limits leave room for 2^35 terms. */
enum { MEDIUM, SMALL, LARGE };
#define LARGE_FROM ((real)(IS_DOUBLE ? 0x1p400 : 0x1p40))
#define LARGE_SCALE ((real)(IS_DOUBLE ? 0x1p-600 : 0x1p-84))
#define SMALL_SCALE ((real)(IS_DOUBLE ? 0x1p600 : 0x1p86))

DEVICE void add_square(struct partial *partial, real x)
{
    const bool is_large = magnitude(x) > LARGE_FROM, is_small = magnitude(x) < 1 / LARGE_FROM;
    x *= is_large ? LARGE_SCALE : is_small ? SMALL_SCALE : 1;
    if (is_large) partial->sums[LARGE] = fused(x, x, partial->sums[LARGE]);
    if (is_small) partial->sums[SMALL] = fused(x, x, partial->sums[SMALL]);
    if (!is_large && !is_small) partial->sums[MEDIUM] = fused(x, x, partial->sums[MEDIUM]);
}

/* A NaN is among the medium squares. */
DEVICE real norm_of(const struct partial *partial)
{
    const real small = partial->sums[SMALL], medium = partial->sums[MEDIUM], large = partial->sums[LARGE];
    const real square = large > 0     ? large + medium * LARGE_SCALE * LARGE_SCALE
                        : medium != 0 ? medium + small * (1 / SMALL_SCALE) * (1 / SMALL_SCALE)
                                      : small;
    return square_root(square) * (large > 0 ? 1 / LARGE_SCALE : medium != 0 ? 1 : 1 / SMALL_SCALE);
}

DEVICE bool finds_place(int function)
{
    return function >= LARGEST;
}

DEVICE bool beats(real key, real other)
{
    return !(key <= other) && other == other;
}

DEVICE void combine(int function, struct partial *partial, struct partial other)
{
    if (!finds_place(function)) {
        UNROLL
        for (int i = 0; i < SUMS; i++)
            partial->sums[i] += other.sums[i];
        return;
    }
    const bool wins = beats(other.sums[0], partial->sums[0]) ||
                      (!beats(partial->sums[0], other.sums[0]) && other.place < partial->place);
    if (other.place == 0 || !(wins || partial->place == 0)) return;
    partial->sums[0] = other.sums[0];
    partial->place = other.place;
}

/* The largest key wins. */
DEVICE real key_of(int function, number x)
{
    const real size = absolute_sum(x);
    return function == FIRST_ZERO ? (real)(size == 0) : function == LARGEST ? size : -size;
}

DEVICE void add_term(int function, struct partial *partial, number x, number y)
{
    if (function == DOT_PRODUCT) {
        const number sum = multiply_add(x, y, make_number(partial->sums[RE], partial->sums[IM]));
        partial->sums[IM] = sum.part[IM];
        partial->sums[RE] = sum.part[RE];
    }
    if (function == ABSOLUTE_SUM) partial->sums[0] += absolute_sum(x);
    if (function == NORM) add_square(partial, x.part[RE]);
    if (function == NORM && IS_COMPLEX) add_square(partial, x.part[IM]);
}

/* A step's best is found first, which keeps 64-bit places out of the inner loop. */
DEVICE void search_terms(int function, struct partial *partial, const loaded x[LOADS], int count,
                         int64_t place)
{
    real key = key_of(function, widen(x[0]));
    int best = 0;
    UNROLL
    for (int i = 1; i < LOADS; i++)
        if ((i * LANES < count) & beats(key_of(function, widen(x[i])), key))
            key = key_of(function, widen(x[i])), best = i;
    const struct partial found = {{key, 0, 0}, place + best * LANES};
    combine(LARGEST, partial, found);
}

DEVICE struct matrix terms_of(int function, const struct piece *piece)
{
    struct matrix a = piece->a;
    if (function != FIRST_ZERO) return a;
    move_origin(&a, piece->first_k * a.row_step, sizeof(stored));
    a.column_step += a.row_step;
    return a;
}

/* `kind` is a constant, so that each gets a loop of its own. LARGEST stands for all the searches. */
DEVICE void add_own_terms(int kind, struct partial *partial, const struct piece *piece)
{
    const int function = finds_place(kind) ? piece->function & FUNCTION_BITS : kind;
    const struct matrix a = terms_of(function, piece), b = piece->b;
    const bool has_terms = a.origin && b.origin && (kind == DOT_PRODUCT || a.column_step > 0);
    const int64_t k = has_terms ? piece->k : 0, first_place = piece->first_k + 1;
    ROLLED
    for (int64_t term = thread_index() % LANES; term < k; term += STEP) {
        const int count = (int)least(STEP, k - term);
        const stored *from_a = element(&a, 0, term), *from_b = element(&b, term, 0);
        loaded x[LOADS], y[LOADS];
        UNROLL
        for (int i = 0; i < LOADS; i++, from_a += LANES * a.column_step, from_b += LANES * b.row_step) {
            x[i] = load_if(i * LANES < count, from_a);
            y[i] = load_if(kind == DOT_PRODUCT && i * LANES < count, from_b);
        }
        LOADS_FIRST();
        if (finds_place(kind)) search_terms(function, partial, x, count, first_place + term);
        UNROLL
        for (int i = 0; i < LOADS; i++)
            add_term(kind, partial, conjugate_if(a.conjugated, widen(x[i])), widen(y[i]));
    }
}

DEVICE void add_own_partials(int function, struct partial *partial, const struct piece *piece)
{
    ROLLED
    for (int64_t slice = thread_index() % LANES; slice < piece->k; slice += LANES)
        combine(function, partial, *(const struct partial *)element(&piece->a, 0, slice));
}

/* Groups of a warp may have different problems, or none, but all have the job's function or an empty piece.
 * So all of them exchange everything. A double holds any place exactly. */
DEVICE void combine_lanes(int function, struct partial *partial, int lanes)
{
    ROLLED
    for (int mask = 1; mask < lanes; mask *= 2) {
        struct partial other;
        UNROLL
        for (int i = 0; i < SUMS; i++)
            other.sums[i] = shuffle_xor_real(partial->sums[i], mask);
        other.place = (int64_t)shuffle_xor_f64((double)partial->place, mask);
        combine(function, partial, other);
    }
}

/* The group's first lane gets the total. */
DEVICE void combine_group(int function, struct partial *partial, struct partial *of_warps)
{
    combine_lanes(function, partial, SHUFFLED);
    if (LANES <= 32) return;
    if (thread_index() % 32 == 0) of_warps[thread_index() / 32] = *partial;
    block_sync();
    if (thread_index() >= WARP) return;
    *partial = of_warps[thread_index() % (LANES > 32 ? LANES / 32 : 1)];
    combine_lanes(function, partial, LANES / 32);
}

DEVICE void add_earlier_slices(int function, struct partial *partial, const struct piece *piece)
{
    const void *out = piece->out.origin;
    struct partial earlier = {{0, 0, 0}, 0};
    if (finds_place(function)) {
        const int64_t place = load_index(out, 0, piece->function);
        const struct matrix a = terms_of(function, piece);
        const number x = widen(load_if(place > 0, element(&a, 0, place - 1 - piece->first_k)));
        earlier.sums[0] = key_of(function, x);
        earlier.place = place;
    } else {
        const number x = function == DOT_PRODUCT ? *(const number *)out : make_number(*(const real *)out, 0);
        add_term(function, &earlier, x, make_number(1, 0));
    }
    combine(function, partial, earlier);
}

DEVICE void store_result(int function, const struct partial *partial, const struct piece *piece)
{
    void *out = piece->out.origin;
    if (piece->function & TO_PARTIALS)
        *(struct partial *)out = *partial;
    else if (finds_place(function))
        store_index(out, 0, piece->function,
                    function == FIRST_ZERO && partial->sums[0] == 0 ? 0 : partial->place);
    else if (function == DOT_PRODUCT)
        store_output(piece->function, piece->out.origin, make_number(partial->sums[RE], partial->sums[IM]));
    else if (IS_NARROW)
        *piece->out.origin = narrow(make_number(norm_of(partial), 0));
    else
        *(real *)out = function == NORM ? norm_of(partial) : partial->sums[0];
}

DEVICE void compute(const struct piece *piece, struct tile_flags *chain, char *shared)
{
    const int function = piece->function & FUNCTION_BITS;
    struct partial partial = {{0, 0, 0}, 0};
    if (piece->function & FROM_PARTIALS)
        add_own_partials(function, &partial, piece);
    else if (function == DOT_PRODUCT || TABLE_OPERATION == OP_DSDOT)
        add_own_terms(DOT_PRODUCT, &partial, piece);
    else if (function == ABSOLUTE_SUM && !IS_NARROW)
        add_own_terms(ABSOLUTE_SUM, &partial, piece);
    else if (function == NORM || IS_NARROW)
        add_own_terms(NORM, &partial, piece);
    else
        add_own_terms(LARGEST, &partial, piece);
    combine_group(function, &partial, (struct partial *)shared);
    if (thread_index() % LANES > 0 || piece->m == 0) return;

    if (chain && piece->position > 0) {
        wait_for_tile(chain, predecessor(piece, piece->position - 1));
        add_earlier_slices(function, &partial, piece);
    }
    store_result(function, &partial, piece);
    if (chain) signal_tile(chain, piece->tile_id);
}

#undef LARGE_FROM
#undef LARGE_SCALE
#undef SMALL_SCALE

#include "kernels/schedule/scheduler.h"
