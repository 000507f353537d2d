/* gemm, out = alpha a b + beta c, for small matrices and short sums, where memory is the limit.
 *
 * A warp owns a tile. It loads its fragments straight from device memory, K_STEPS steps of the matrix
 * instruction at a time, and stores straight from its accumulators. With no shared memory and no barrier, a
 * processor keeps dozens of tiles in flight. It takes both halves of each atom, so this is for NVIDIA alone.
 *
 * As syr2k it also adds the transpose of alpha a b, or for a Hermitian `out` the conjugate transpose. */

enum { GROUPS = THREADS / 32, MAX_M = 0, RASTER_GROUP = 16, STORAGE_BYTES = 0 };

#include "kernels/schedule/piece.h"
#include "kernels/tile/mma_atom.h"

/* A lane has every eighth row, and one of each eight columns of `b`. */
enum { ROWS = TILE_M / 8, COLUMNS = TILE_N / 8, OUTPUTS = ROWS * COLUMNS * 2, STEP_TERMS = 8 * PACKING };

/* A lane's terms of one row or column, as two words for each step. */
struct line {
    loaded terms[K_STEPS * 2][PACKING];
};

DEVICE void load_line(struct line *line, const stored *first, int64_t step, int terms)
{
    UNROLL
    for (int e = 0; e < K_STEPS * 2 * PACKING; e++) {
        const int k = e / PACKING * 4 * PACKING + e % PACKING;
        line->terms[e / PACKING][e % PACKING] = load_if(k < terms, first + k * step);
    }
}

/* conj(a) b is conj(a conj(b)), so only `b` and the result are ever conjugated. */
DEVICE void multiply_lines(struct atom atoms[COLUMNS][ROWS / 2], const struct line a[ROWS],
                           const struct line b[COLUMNS], int step, int rows, int columns, bool conjugates_b)
{
    UNROLL
    for (int atom = 0; atom < COLUMNS * ROWS / 2; atom++) {
        const int i = atom / COLUMNS, j = atom % COLUMNS;
        struct fragment left, right;
        UNROLL
        for (int e = 0; e < 4; e++) {
            set_fragment(&left, e, word_of(a[2 * i + e % 2].terms[2 * step + e / 2], 1));
            set_fragment(&right, e, conjugate_if(conjugates_b, word_of(b[j].terms[2 * step + e / 2], 1)));
        }
        if (atom == 0 || (i * ATOM < rows && j * 8 < columns))
            multiply_fragments(&atoms[j][i], &left, &right);
    }
}

/* The lane's elements of alpha a b, in a tile of that many rows and columns. */
DEVICE void multiply_tile(number products[OUTPUTS], const struct piece *piece, struct matrix a,
                          struct matrix b, int rows, int columns)
{
    const struct lane_layout layout = lane_layout_of(thread_index() % 32);
    struct atom atoms[COLUMNS][ROWS / 2] = {{{{{0}}}}};
    ROLLED
    for (int64_t first = 0; first < piece->k; first += K_STEPS * STEP_TERMS) {
        const int terms = (int)least(K_STEPS * STEP_TERMS, piece->k - first), own = layout.k / 4 * PACKING;
        struct line of_a[ROWS], of_b[COLUMNS];
        UNROLL
        for (int i = 0; i < ROWS; i++)
            load_line(&of_a[i], element(&a, piece->row + layout.row, first + own) + 8 * i * a.row_step,
                      a.column_step, 8 * i < rows - layout.row ? terms - own : 0);
        UNROLL
        for (int j = 0; j < COLUMNS; j++)
            load_line(&of_b[j],
                      element(&b, first + own, piece->column + layout.right_column) + 8 * j * b.column_step,
                      b.row_step, 8 * j < columns - layout.right_column ? terms - own : 0);
        LOADS_FIRST();
        UNROLL
        for (int step = 0; step < K_STEPS; step++)
            if (step == 0 || step * STEP_TERMS < terms)
                multiply_lines(atoms, of_a, of_b, step, rows, columns, a.conjugated != b.conjugated);
    }
    UNROLL
    for (int e = 0; e < OUTPUTS; e++) {
        const number sum = accumulator_of(&atoms[e / ROWS / 2][e % ROWS / 2], e % 2 * 2 + e / ROWS % 2);
        products[e] = multiply(piece->alpha, conjugate_if(a.conjugated, sum));
    }
}

DEVICE void compute(const struct piece *piece, struct tile_flags *chain, char *shared)
{
    const struct lane_layout layout = lane_layout_of(thread_index() % 32);
    const int rows = (int)(piece->row_end - piece->row),
              columns = (int)least(TILE_N, piece->n - piece->column);
    const int64_t row = piece->row + layout.row, column = piece->column + layout.column;
    const struct diagonals diagonals = diagonals_from(&piece->form, row, column);
    (void)chain, (void)shared;

    number old[OUTPUTS];
    unsigned inside = 0;
    UNROLL
    for (int e = 0; e < OUTPUTS; e++) {
        const int down = e % ROWS * 8, across = e / ROWS / 2 * 8 + e / ROWS % 2;
        inside |= (unsigned)((down < rows - layout.row) & (across < columns - layout.column) &
                             is_stored(diagonals, down, across))
                  << e;
        old[e] = make_number(0, 0);
    }
    if (!is_zero(piece->beta)) {
        const stored *c = element(&piece->c, row, column);
        UNROLL
        for (int e = 0; e < OUTPUTS; e++)
            old[e] = load_output_if(inside >> e & 1, piece->function,
                                    c + e % ROWS * 8 * output_row_step(piece->function) +
                                        (e / ROWS / 2 * 8 + e / ROWS % 2) * piece->c.column_step);
    }

    number products[OUTPUTS];
    multiply_tile(products, piece, piece->a, piece->b, rows, columns);
    if (TABLE_OPERATION == OP_SYR2K) {
        number mirrored[OUTPUTS];
        multiply_tile(mirrored, piece, transposed(piece->b), transposed(piece->a), rows, columns);
        UNROLL
        for (int e = 0; e < OUTPUTS; e++)
            products[e] = add(products[e], conjugate_if(piece->form.symmetry == HERMITIAN_FORM, mirrored[e]));
    }

    stored *out = element(&piece->out, row, column);
    UNROLL
    for (int e = 0; e < OUTPUTS; e++) {
        const int down = e % ROWS * 8, across = e / ROWS / 2 * 8 + e / ROWS % 2;
        const number value =
            multiply_add(piece->beta, as_stored(diagonals, down, across, old[e]), products[e]);
        if (inside >> e & 1)
            store_output(piece->function,
                         out + down * output_row_step(piece->function) + across * piece->out.column_step,
                         as_stored(diagonals, down, across, value));
    }
}

#include "kernels/schedule/scheduler.h"
