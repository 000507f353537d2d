/* gemm, out = alpha a b + beta c, for matrices smaller than a matrix instruction.
 *
 * A lane owns one row of a TILE_M x TILE_N tile, so a warp holds several problems. Nothing passes through
 * shared memory: a problem is a few cache lines, so the lanes' repeated reads of `b` hit the cache. */

enum { LANES = TILE_M, GROUPS = THREADS / LANES, MAX_M = 0, RASTER_GROUP = 16, NEEDS = 0, STORAGE_BYTES = 0 };

#include "kernels/schedule/piece.h"

/* Terms whose loads are in flight together. */
enum { TERMS = sizeof(number) * TILE_N > 64 ? 2 : 4 };

/* A column past the last is read as the last, and not stored. */
DEVICE void add_terms(number sums[TILE_N], const struct piece *piece, int64_t row, int columns, int64_t first,
                      int terms)
{
    const number *a = element(&piece->a, row, first), *b = element(&piece->b, first, piece->column);
    number left[TERMS];
    UNROLL
    for (int term = 0; term < terms; term++)
        left[term] = conjugate_if(piece->a.conjugated, a[term * piece->a.column_step]);
    UNROLL
    for (int j = 0; j < TILE_N; j++, b += j < columns ? piece->b.column_step : 0) {
        UNROLL
        for (int term = 0; term < terms; term++)
            sums[j] = multiply_add(left[term], conjugate_if(piece->b.conjugated, b[term * piece->b.row_step]),
                                   sums[j]);
    }
}

DEVICE void compute(const struct piece *piece, struct tile_flags *chain, char *shared)
{
    const int64_t row = piece->row + thread_index() % LANES;
    const int columns = (int)least(TILE_N, piece->n - piece->column);
    (void)chain, (void)shared;
    if (row >= piece->m) return;

    const struct diagonals diagonals = diagonals_from(&piece->form, row, piece->column);
    number sums[TILE_N], old[TILE_N];
    UNROLL
    for (int j = 0; j < TILE_N; j++) {
        sums[j] = make_number(0, 0);
        old[j] = load_if(j < columns && !is_zero(piece->beta) && is_stored(diagonals, 0, j),
                         element(&piece->c, row, piece->column + j));
    }
    int64_t term = 0;
    ROLLED
    for (; term + TERMS <= piece->k; term += TERMS)
        add_terms(sums, piece, row, columns, term, TERMS);
    ROLLED
    for (; term < piece->k; term++)
        add_terms(sums, piece, row, columns, term, 1);
    number *out = element(&piece->out, row, piece->column);
    UNROLL
    for (int j = 0; j < TILE_N; j++, out += piece->out.column_step)
        if (j < columns && is_stored(diagonals, 0, j))
            *out = as_stored(diagonals, 0, j,
                             multiply_add(piece->beta, as_stored(diagonals, 0, j, old[j]),
                                          multiply(piece->alpha, sums[j])));
}

#include "kernels/schedule/scheduler.h"
