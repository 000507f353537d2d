/* Classifies those elements of one operand that a call reads or writes, and finds the first bad one.
 *
 * The elements of the whole batch are numbered in storage order, and each group of 32 lanes takes an equal
 * run of them. So the work is even, whatever the problems' sizes are. */

#include "kernels/abi/scan.h"
#include "kernels/schedule/operands.h"

typedef struct scan arguments;

enum { SHARED_BYTES = THREADS * sizeof(struct findings), LANES = 32, LOADS_IN_FLIGHT = 8 };

/* From the bits, which no floating-point mode can flush to zero. */
DEVICE unsigned kind_of_part(real part)
{
    enum { BITS = 8 * sizeof(real), FRACTION_BITS = IS_DOUBLE ? 52 : 23 };
    enum { LEAST_NORMAL_EXPONENT = 1 + (TYPE == TYPE_H ? HALF_BIAS_GAP >> 23 : 0) };
    uint64_t bits = 0;
    __builtin_memcpy(&bits, &part, sizeof part);
    const uint64_t no_sign = ((uint64_t)1 << (BITS - 1)) - 1, size = bits & no_sign;
    const uint64_t infinity = no_sign >> FRACTION_BITS << FRACTION_BITS;
    if (size >= infinity) return size == infinity ? FOUND_INF : FOUND_NAN;
    if (size == 0) return FOUND_ZERO;
    return size >> FRACTION_BITS >= LEAST_NORMAL_EXPONENT ? FOUND_NORMAL : FOUND_SUBNORMAL;
}

/* A complex number is zero only if both parts are. */
DEVICE unsigned kinds_of(number x)
{
    const unsigned kinds = kind_of_part(x.part[RE]) | kind_of_part(x.part[IM]);
    return kinds == FOUND_ZERO ? kinds : kinds & ~(unsigned)FOUND_ZERO;
}

DEVICE bool is_used(const struct scan *scan, int64_t problem)
{
    const number beta = scalar_of(&scan->beta, problem);
    const struct scaling scaling = {extent_of(&scan->k, problem) > 0 &&
                                        !is_zero(scalar_of(&scan->alpha, problem)),
                                    is_zero(beta), is_one(beta)};
    const struct access access = access_of(scan->role, scaling);
    return scan->is_after_the_call ? access.writes : access.reads;
}

DEVICE int64_t row_in_matrix(const struct scan *scan, int64_t row, int64_t column)
{
    if (scan->storage == BAND) return row - scan->band_above + column;
    return scan->structure == INVERTED_BLOCKS ? row + (column & -scan->block) : row;
}

DEVICE bool is_referenced(const struct scan *scan, int64_t row, int64_t column, int64_t columns)
{
    if (scan->storage == BAND && (row < 0 || row >= scan->band_rows)) return false;
    if (scan->structure == GENERAL || scan->structure == VECTOR) return true;
    const bool in_diagonal_block = (row ^ column) < scan->block;
    if (scan->part == (in_diagonal_block ? OFF_DIAGONAL_BLOCKS : DIAGONAL_BLOCKS)) return false;
    return row < columns && (row == column ? !scan->unit : (row < column) == scan->upper);
}

DEVICE number load_stored(const struct scan *scan, const struct matrix *matrix, int64_t row, int64_t column,
                          int64_t columns, bool *wanted)
{
    const int64_t true_row = row_in_matrix(scan, row, column), before = column * (column + 1) / 2;
    *wanted = *wanted && is_referenced(scan, true_row, column, columns);
    const stored *packed = matrix->origin + (row + (scan->upper ? before : column * columns - before));
    const number x = widen(load_if(*wanted, scan->storage == PACKED ? packed : element(matrix, row, column)));
    return scan->structure == HERMITIAN && true_row == column ? make_number(x.part[RE], 0) : x;
}

DEVICE int64_t start_of(const struct scan *scan, int64_t problem)
{
    return scan->starts ? load_global(&scan->starts[problem])
                        : problem * scan->rows.value * scan->columns.value;
}

/* The last problem that starts at or before the element. */
DEVICE int64_t problem_with(const struct scan *scan, int64_t index)
{
    int64_t low = 0, high = scan->count;
    while (high - low > 1) {
        const int64_t middle = low + (high - low) / 2;
        if (start_of(scan, middle) <= index)
            low = middle;
        else
            high = middle;
    }
    return low;
}

/* Takes every LANES-th element from `first` up to `end`, of a problem whose elements start at `start`. */
DEVICE void scan_run(const struct scan *scan, int64_t problem, int64_t start, int64_t first, int64_t end,
                     struct findings *own)
{
    const int64_t rows = extent_of(&scan->rows, problem), columns = extent_of(&scan->columns, problem);
    const struct problem_index index = {problem, 0, false};
    struct matrix matrix = look_up(&scan->view, index);
    move_to_origin(&matrix, &scan->view, index, rows, columns);
    if (!matrix.origin) return;
    int64_t column = first - start, row = take_digit(&column, rows);
    const int columns_on = rows > LANES ? 0 : LANES / (int)rows, rows_on = LANES - columns_on * (int)rows;
    ROLLED
    for (; first < end; first += LOADS_IN_FLIGHT * LANES) {
        number values[LOADS_IN_FLIGHT];
        bool wanted[LOADS_IN_FLIGHT];
        UNROLL
        for (int i = 0; i < LOADS_IN_FLIGHT; i++) {
            wanted[i] = first + i * LANES < end;
            values[i] = load_stored(scan, &matrix, row, column, columns, &wanted[i]);
            const bool wraps = row + rows_on >= rows;
            row += rows_on - (wraps ? rows : 0);
            column += columns_on + wraps;
        }
        UNROLL
        for (int i = 0; i < LOADS_IN_FLIGHT; i++) {
            const unsigned kinds = wanted[i] ? kinds_of(values[i]) : 0;
            own->kinds |= kinds;
            if ((kinds & scan->bad_kinds) && !own->first_bad) own->first_bad = ~(uint64_t)(first + i * LANES);
        }
    }
}

DEVICE void report(struct findings *all, struct findings *of_block, struct findings own)
{
    for (int half = THREADS / 2; half > 0; half /= 2) {
        if (thread_index() >= half && thread_index() < 2 * half) of_block[thread_index()] = own;
        block_sync();
        if (thread_index() >= half) continue;
        const struct findings other = of_block[thread_index() + half];
        own.kinds |= other.kinds;
        if (other.first_bad > own.first_bad) own.first_bad = other.first_bad;
    }
    if (thread_index() == 0 && own.kinds) atomic_or(&all->kinds, own.kinds);
    if (thread_index() == 0 && own.first_bad) atomic_max(&all->first_bad, own.first_bad);
}

DEVICE void run(const struct scan *scan, char *shared)
{
    const int64_t group = (int64_t)block_index() * (THREADS / LANES) + thread_index() / LANES;
    const int64_t share = (scan->elements - 1) / ((int64_t)block_count() * THREADS) * LANES + LANES;
    const int64_t end = least((group + 1) * share, scan->elements);
    struct findings own = {0, 0};
    int64_t next = group * share, problem = problem_with(scan, next), start = start_of(scan, problem);
    ROLLED
    for (; next < end; problem++) {
        const int64_t stop = start_of(scan, problem + 1), first = next + thread_index() % LANES;
        next = least(stop, end);
        if (first < next && is_used(scan, problem)) scan_run(scan, problem, start, first, next, &own);
        start = stop;
    }
    report(scan->findings, (struct findings *)shared, own);
}
