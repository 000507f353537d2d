/* symv: out = alpha a b + beta c for one column, where `a` has a form: symmetric, banded or packed.
 *
 * A group of LANES threads owns TILE_M rows of `out`, and sums them as row_sums.h describes, over the columns
 * in which they have elements. The half of a symmetric matrix that is not stored is the transpose of the half
 * that is. It is summed apart, since it is contiguous the other way.
 *
 * So each stored element is read twice, by two groups, and nothing has to be added up across blocks. To spare
 * the memory one of the reads, the groups start at different columns and wrap around: at any time, those that
 * have rows i and j are at columns j and i, and the later one finds the elements in the cache. */

enum { GROUPS = THREADS / LANES, MAX_M = 0, RASTER_GROUP = 1 << 30, NEEDS = 0 };

#include "kernels/blas2/row_sums.h"

enum { ADDERS = LANES > TILE_M ? LANES / TILE_M : 1, OUTPUTS = TILE_M * ADDERS / LANES };
enum { STORAGE_BYTES = GROUPS * sizeof(struct partial_sums) };

STATIC_ASSERT(ADDERS <= 32 && TILE_N == 1, "the lanes of an output lie within a warp");

struct half {
    struct matrix a;
    struct form form;
    struct lane_layout layout;
    number sums[ROWS];
};

DEVICE void start_half(struct half *half, struct matrix a, struct form form)
{
    half->a = a;
    half->form = form;
    half->layout = lane_layout_of(thread_index() % LANES, is_stored_by_columns(&a, &form));
    clear_sums(half->sums);
}

DEVICE void start_mirrored_half(struct half *half, const struct piece *piece)
{
    const struct form *stored = &piece->form;
    const struct matrix a = {piece->a.origin, piece->a.column_step, piece->a.row_step,
                             piece->a.conjugated != (stored->symmetry == HERMITIAN_FORM)};
    const struct form form = {-1, stored->symmetry ? stored->below : -ALL_DIAGONALS, stored->column_curve,
                              stored->row_curve, UNSYMMETRIC};
    start_half(half, a, form);
}

/* conj(A) x is conj(A conj(x)), which spares conjugating the matrix. */
DEVICE void add_step(struct half *half, const struct piece *piece, int64_t term, int rows, int count)
{
    const struct form *form = &half->form;
    const int64_t highest = piece->row - (term + count - 1), lowest = piece->row_end - 1 - term; /* i - j */
    if (highest > form->below || -lowest > form->above) return;
    /* Most of a large matrix is far from the diagonal and any edge, and needs no test of each element. */
    const bool is_plain = GROUPS == 1 && lowest <= form->below && -highest <= form->above &&
                          (highest > 0 || lowest < 0) && !form->row_curve && !form->column_curve;
    struct terms terms;
    if (is_plain)
        fetch_terms(&terms, &half->a, half->layout, piece->row, term, rows, count);
    else
        fetch_stored_terms(&terms, &half->a, form, half->layout, piece->row, term, rows, count);
    add_terms(half->sums, &terms, half->layout, element(&piece->b, term, 0), piece->b.row_step,
              half->a.conjugated, count);
}

DEVICE void sum_halves(struct half *stored, struct half *mirrored, const struct piece *piece, int rows)
{
    const struct form *form = &piece->form;
    const int64_t first = piece->row > form->below ? piece->row - form->below : 0;
    const int64_t end = least(piece->k, piece->row_end + (form->symmetry ? form->below : form->above));
    const int64_t steps = end > first ? tiles_in(end - first, STEP) : 0;
    int64_t step = steps - 1 - least(piece->row / STEP, steps - 1);
    ROLLED
    for (int64_t done = 0; done < steps; done++, step = step + 1 < steps ? step + 1 : 0) {
        const int64_t term = first + step * STEP;
        add_step(stored, piece, term, rows, (int)least(STEP, end - term));
        add_step(mirrored, piece, term, rows, (int)least(STEP, end - term));
    }
}

DEVICE void compute(const struct piece *piece, struct tile_flags *chain, char *shared)
{
    const int lane = thread_index() % LANES, rows = (int)(piece->row_end - piece->row);
    const int first_output = lane % ADDERS == 0 ? lane / ADDERS : TILE_M;
    struct partial_sums *partials = (struct partial_sums *)shared + thread_index() / LANES;
    (void)chain;

    number old[OUTPUTS];
    load_outputs(old, OUTPUTS, piece->function, &piece->c, piece->row, first_output,
                 is_zero(piece->beta) ? 0 : rows);
    struct half stored, mirrored;
    start_half(&stored, piece->a, piece->form);
    start_mirrored_half(&mirrored, piece);
    sum_halves(&stored, &mirrored, piece, rows);

    UNROLL
    for (int i = 0; i < ROWS; i++)
        stored.sums[i] = conjugate_if(stored.a.conjugated, stored.sums[i]);
    publish_sums(partials, stored.sums, stored.layout);
    UNROLL
    for (int i = 0; i < ROWS; i++) {
        const number other = partials->of[mirrored.layout.row + i * ROW_LANES][mirrored.layout.term];
        mirrored.sums[i] = add(conjugate_if(mirrored.a.conjugated, mirrored.sums[i]), other);
    }
    publish_sums(partials, mirrored.sums, mirrored.layout);
    UNROLL
    for (int i = 0, row = first_output; i < OUTPUTS; i++, row += LANES) {
        const number total = total_of(partials, lane / ADDERS + i * LANES, lane, ADDERS);
        if (row < rows)
            *element(&piece->out, piece->row + row, 0) =
                multiply_add(piece->alpha, total, multiply(piece->beta, old[i]));
    }
}

#include "kernels/schedule/scheduler.h"
