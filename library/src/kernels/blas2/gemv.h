/* gemv: out = alpha a b + beta c, for one column.
 *
 * A group of LANES threads, which is a whole block or a part of a warp, owns TILE_M rows of `out`, and sums
 * them as row_sums.h describes. Small groups put several small problems in one warp. gemv_n knows that the
 * columns of `a` are contiguous, and gemv_t that its rows are.
 *
 * In a chained launch a group sums one slice of k, and adds it to `out` once the slice before has. */

enum { GROUPS = THREADS / LANES, MAX_M = 0, RASTER_GROUP = 1 << 30, NEEDS = 0 };

#include "kernels/blas2/row_sums.h"
#include "kernels/schedule/flags.h"

/* In the epilogue, ADDERS lanes share a row, or a lane has OUTPUTS rows. */
enum { ADDERS = LANES > TILE_M ? LANES / TILE_M : 1, OUTPUTS = TILE_M * ADDERS / LANES };
enum { STORAGE_BYTES = TERM_LANES > 1 ? GROUPS * sizeof(struct partial_sums) : 0 };

STATIC_ASSERT(ADDERS <= 32 && TILE_N == 1, "the lanes of an output lie within a warp");
STATIC_ASSERT(!CHAINS || (GROUPS == 1 && TERM_LANES > 1),
              "one lane waits for a slice, so a block barrier must follow");

/* conj(A) x is conj(A conj(x)), which spares conjugating the matrix. */
DEVICE void sum_rows(number sums[ROWS], const struct piece *piece, struct lane_layout layout, int rows)
{
    /* A step that the compiler knows becomes an offset in the load instruction. */
    const struct matrix a = {piece->a.origin, OPERATION == OP_GEMV_N ? 1 : piece->a.row_step,
                             OPERATION == OP_GEMV_T ? 1 : piece->a.column_step, piece->a.conjugated};
    const struct matrix b = piece->b;
    const int64_t row = piece->row;
    clear_sums(sums);
    ROLLED
    for (int64_t term = 0; term < piece->k; term += STEP) {
        const int count = (int)least(STEP, piece->k - term);
        struct terms terms;
        fetch_terms(&terms, &a, layout, row, term, rows, count);
        add_terms(sums, &terms, layout, element(&b, term, 0), b.row_step, a.conjugated != b.conjugated,
                  count);
    }
}

DEVICE void compute(const struct piece *piece, struct tile_flags *chain, char *shared)
{
    const int lane = thread_index() % LANES, rows = (int)(piece->row_end - piece->row);
    const int first_output = lane % ADDERS == 0 ? lane / ADDERS : TILE_M;
    const struct lane_layout layout = lane_layout_of(lane, OPERATION == OP_GEMV_N);
    const bool follows = chain && piece->position > 0;
    struct partial_sums *partials =
        (struct partial_sums *)shared + (TERM_LANES > 1 ? thread_index() / LANES : 0);

    number old[OUTPUTS], sums[ROWS];
    load_outputs(old, OUTPUTS, piece->function, &piece->c, piece->row, first_output,
                 follows || is_zero(piece->beta) ? 0 : rows);
    sum_rows(sums, piece, layout, rows);
    if (follows && lane == 0) wait_for_tile(chain, predecessor(piece, piece->position - 1));
    if (TERM_LANES > 1) publish_sums(partials, sums, layout);
    if (follows) load_outputs(old, OUTPUTS, piece->function, &piece->out, piece->row, first_output, rows);
    UNROLL
    for (int i = 0, row = first_output; i < OUTPUTS; i++, row += LANES) {
        const number total =
            TERM_LANES > 1 ? total_of(partials, lane / ADDERS + i * LANES, lane, ADDERS) : sums[i];
        if (row < rows)
            store_output(piece->function, element(&piece->out, piece->row + row, 0),
                         multiply_add(piece->alpha, conjugate_if(piece->a.conjugated, total),
                                      follows ? old[i] : multiply(piece->beta, old[i])));
    }
    signal_piece(chain, piece);
}

#include "kernels/schedule/scheduler.h"
