/* out = alpha a b + beta c, for one column. A group of LANES threads, which is a whole block or a part of a
 * warp, takes TILE_M rows and walks along them as sums.h describes. */

enum { GROUPS = THREADS / LANES, MAX_M = 0, BAND = 1 << 30, CHAINS = 0, NEEDS = 0 };

#include "kernels/piece.h"

#include "kernels/chain.h"
#include "kernels/sums.h"

/* In the end, a row has several lanes, or a lane several rows. */
enum { ADDERS = LANES > TILE_M ? LANES / TILE_M : 1, OUTPUTS = TILE_M * ADDERS / LANES };
enum { WORK_BYTES = TERM_LANES > 1 ? GROUPS * sizeof(struct partial_sums) : 0 };

STATIC_ASSERT(ADDERS <= 32 && TILE_N == 1, "the lanes of an output lie within a warp");

/* conj(A) x is conj(A conj(x)), which spares conjugating the matrix. */
DEVICE void sum_rows(number sums[ROWS], const struct piece *piece, struct seat seat, int rows)
{
    /* A step that the compiler knows becomes an offset in the load instruction. */
    const struct matrix a = {piece->a.origin, OPERATION == OP_GEMV_N ? 1 : piece->a.row_step,
                             OPERATION == OP_GEMV_T ? 1 : piece->a.column_step, piece->a.conjugated};
    const struct matrix b = piece->b;
    const int64_t row = piece->row, k = piece->k;
    clear_sums(sums);
    ROLLED
    for (int64_t term = 0; term < k; term += STEP) {
        const int count = (int)least(STEP, k - term);
        struct terms terms;
        fetch_terms(&terms, &a, seat, row, term, rows, count);
        add_terms(sums, &terms, seat, element(&b, term, 0), b.row_step, a.conjugated != b.conjugated, count);
    }
}

DEVICE void compute(const struct piece *piece, struct chain *chain, char *shared)
{
    const int lane = thread_index() % LANES, rows = (int)(piece->row_end - piece->row);
    const int first_output = lane % ADDERS == 0 ? lane / ADDERS : TILE_M;
    const struct seat seat = take_seat(lane, OPERATION == OP_GEMV_N);
    struct partial_sums *partials =
        (struct partial_sums *)shared + (TERM_LANES > 1 ? thread_index() / LANES : 0);
    (void)chain;

    number old[OUTPUTS], sums[ROWS];
    UNROLL
    for (int i = 0, row = first_output; i < OUTPUTS; i++, row += LANES)
        old[i] = row < rows && !is_zero(piece->beta) ? *element(&piece->c, piece->row + row, 0)
                                                     : make_number(0, 0);
    sum_rows(sums, piece, seat, rows);
    if (TERM_LANES > 1) post_sums(partials, sums, seat);
    UNROLL
    for (int i = 0, row = first_output; i < OUTPUTS; i++, row += LANES) {
        const number total =
            TERM_LANES > 1 ? total_of(partials, lane / ADDERS + i * LANES, lane, ADDERS) : sums[i];
        if (row < rows)
            *element(&piece->out, piece->row + row, 0) = multiply_add(
                piece->alpha, conjugate_if(piece->a.conjugated, total), multiply(piece->beta, old[i]));
    }
}

#include "kernels/deal.h"
