/* Classifies those elements of one operand that a call reads or writes, and finds the first bad one.
 *
 * A block takes a share of a problem: every shares-th run of THREADS elements, in storage order. */

enum { TILE_M = 1, TILE_N = 1, BAND = 1, CHAINS = 0 };

#include "kernels/piece.h"
#include "kernels/scan.h"

typedef struct scan arguments;

enum { SHARED_BYTES = 0 };

/* From the bits, which no floating-point mode can flush to zero. */
DEVICE unsigned kind_of_part(real part)
{
    enum { BITS = 8 * sizeof(real), FRACTION_BITS = IS_DOUBLE ? 52 : 23 };
    uint64_t bits = 0;
    __builtin_memcpy(&bits, &part, sizeof part);
    const uint64_t no_sign = ((uint64_t)1 << (BITS - 1)) - 1, magnitude = bits & no_sign;
    const uint64_t infinity = no_sign >> FRACTION_BITS << FRACTION_BITS;
    if (magnitude >= infinity) return magnitude == infinity ? FOUND_INF : FOUND_NAN;
    if (magnitude == 0) return FOUND_ZERO;
    return magnitude >> FRACTION_BITS ? FOUND_NORMAL : FOUND_SUBNORMAL;
}

/* A complex number is zero only if both parts are. */
DEVICE unsigned kinds_of(number x)
{
    const unsigned kinds = kind_of_part(x.part[RE]) | kind_of_part(x.part[IM]);
    return kinds == FOUND_ZERO ? kinds : kinds & ~(unsigned)FOUND_ZERO;
}

DEVICE bool is_used(const struct scan *scan, int64_t problem)
{
    if (extent_of(&scan->m, problem) == 0 || extent_of(&scan->n, problem) == 0) return false;
    const bool multiplies = extent_of(&scan->k, problem) > 0 && !is_zero(scalar_of(&scan->alpha, problem));
    if (scan->role == FACTOR) return multiplies;
    const number beta = scalar_of(&scan->beta, problem);
    const bool changes = multiplies || !is_zero(add(beta, make_number(-1, 0)));
    return changes && (scan->role == RESULT || !is_zero(beta));
}

DEVICE bool is_in_scope(const struct scan *scan, int64_t row, int64_t column, int64_t columns)
{
    if (scan->scope == WHOLE_MATRIX) return true;
    if (scan->scope == STACKED_BLOCKS) row += column - column % scan->block;
    if (scan->scope == DIAGONAL_BLOCKS && row / scan->block != column / scan->block) return false;
    if (scan->scope == OFF_DIAGONAL_BLOCKS && row / scan->block == column / scan->block) return false;
    return row < columns && (row == column ? !scan->unit : (row < column) == scan->upper);
}

DEVICE void scan_share(const struct scan *scan, int64_t problem, int64_t share, struct findings *own)
{
    const int64_t rows = extent_of(&scan->rows, problem), columns = extent_of(&scan->columns, problem);
    const struct place place = {problem, 0, 0, 0, 0, 0, false};
    struct matrix matrix = look_up(&scan->view, &place);
    move_to_origin(&matrix, &scan->view, &place, rows, columns);
    if (!matrix.origin) return;
    for (int64_t i = share * THREADS + thread_index(); i < rows * columns; i += scan->shares * THREADS) {
        int64_t column = i;
        const int64_t row = take_digit(&column, rows);
        if (!is_in_scope(scan, row, column, columns)) continue;
        const unsigned kinds = kinds_of(*element(&matrix, row, column));
        own->kinds |= kinds;
        if ((kinds & scan->bad_kinds) && !own->first_bad)
            own->first_bad = ~(uint64_t)(problem * scan->most_elements + i);
    }
}

DEVICE void run(const struct scan *scan, char *shared)
{
    (void)shared;
    struct findings own = {0, 0};
    for (int64_t item = block_index(); item < scan->count * scan->shares; item += block_count()) {
        int64_t problem = item;
        const int64_t share = take_digit(&problem, scan->shares);
        if (is_used(scan, problem)) scan_share(scan, problem, share, &own);
    }
    if (own.kinds) atomic_or(&scan->findings->kinds, own.kinds);
    if (own.first_bad) atomic_max(&scan->findings->first_bad, own.first_bad);
}
