/* getrs for an order of at most TILE_M, which is so small that one thread keeps both triangles in registers
 * and solves for TILE_N columns in turn. See tile/two_triangles.h. */

enum { ORDER = TILE_M, GROUPS = THREADS, MAX_M = ORDER, RASTER_GROUP = 1, NEEDS = 0, STORAGE_BYTES = 0 };

#include "kernels/device/divide.h"
#include "kernels/tile/two_triangles.h"

struct factors {
    number elements[ORDER][ORDER];
    struct divisor divisors[ORDER];
    int pivots[ORDER];
    int first_zero; /* on the diagonal, counted from 1 */
};

DEVICE void load_factors(struct factors *factors, const struct piece *piece, int order)
{
    const bool by_cholesky = (piece->function & FUNCTION_BITS) == BY_CHOLESKY;
    UNROLL
    for (int e = 0; e < ORDER * ORDER; e++) {
        const int i = e % ORDER, j = e / ORDER;
        const bool is_mirrored = by_cholesky && j > i;
        factors->elements[i][j] = conjugate_if(
            piece->a.conjugated != is_mirrored,
            load_if(i < order && j < order, element(&piece->a, is_mirrored ? j : i, is_mirrored ? i : j)));
    }
    factors->first_zero = 0;
    UNROLL
    for (int i = ORDER - 1; i >= 0; i--) {
        const int64_t other =
            piece->b.origin && i < order ? load_index(piece->b.origin, i, piece->function) - 1 : i;
        factors->pivots[i] = other >= 0 && other < order ? (int)other : i;
        factors->divisors[i] = make_divisor(i < order ? factors->elements[i][i] : make_number(1, 0));
        if (i < order && is_zero(factors->elements[i][i])) factors->first_zero = i + 1;
    }
}

DEVICE void swap_rows(number x[ORDER], const struct factors *factors, int order, bool forwards)
{
    UNROLL
    for (int e = 0; e < ORDER * ORDER; e++) { /* registers take no variable index */
        const int i = forwards ? e / ORDER : ORDER - 1 - e / ORDER, j = e % ORDER;
        const bool swaps = i != j && i < order && factors->pivots[i] == j;
        const number own = x[i], other = x[j];
        x[i] = swaps ? other : own;
        x[j] = swaps ? own : other;
    }
}

DEVICE void substitute(number x[ORDER], const struct factors *factors, int order, bool forwards, bool is_unit)
{
    UNROLL
    for (int step = 0; step < ORDER; step++) {
        const int j = forwards ? step : ORDER - 1 - step;
        if (j >= order) continue;
        if (!is_unit) x[j] = divide(x[j], factors->divisors[j]);
        UNROLL
        for (int i = 0; i < ORDER; i++)
            if (forwards ? i > j : i < j) x[i] = multiply_add(negate(factors->elements[i][j]), x[j], x[i]);
    }
}

DEVICE void compute(const struct piece *piece, struct tile_flags *chain, char *shared)
{
    const int order = (int)piece->m, columns = (int)least(TILE_N, piece->n - piece->column);
    const bool by_cholesky = (piece->function & FUNCTION_BITS) == BY_CHOLESKY;
    struct factors factors;
    (void)chain, (void)shared;
    if (order == 0) return;
    load_factors(&factors, piece, order);
    if (inverts(piece)) store_index(piece->info, 0, piece->function, factors.first_zero);
    if (inverts(piece) && factors.first_zero) return;
    ROLLED
    for (int column = 0; column < columns; column++) {
        number x[ORDER], *out = element(&piece->out, 0, piece->column + column);
        UNROLL
        for (int i = 0; i < ORDER; i++)
            x[i] = inverts(piece) ? make_number((real)(i == column), 0)
                                  : load_if(i < order, out + i * piece->out.row_step);
        if (has_swaps(piece, true)) swap_rows(x, &factors, order, true);
        substitute(x, &factors, order, true, piece->unit);
        substitute(x, &factors, order, false, !by_cholesky && !piece->unit);
        if (has_swaps(piece, false)) swap_rows(x, &factors, order, false);
        UNROLL
        for (int i = 0; i < ORDER; i++)
            if (i < order) out[i * piece->out.row_step] = x[i];
    }
}

#include "kernels/schedule/scheduler.h"
