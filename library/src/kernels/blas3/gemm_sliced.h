/* gemm, out = alpha a b + beta c, and trmm, for outputs that are too small to fill the device with whole
 * sums.
 *
 * A block owns one atom of `out`, and its SLICES waves take the k-tiles in turn (sliced-K). Each loads its
 * fragments straight from device memory, K_TILES k-tiles at a time, so a short sum costs one memory latency
 * and no pipeline. The waves then add up through shared memory, in a fixed order.
 *
 * trmm stops at the diagonal, and takes its tiles upwards as gemm_trsm_tiled.h does. */

enum { GROUPS = 1, MAX_M = 0, RASTER_GROUP = IS_TRIANGULAR ? 1 : 16 };

#include "kernels/schedule/flags.h"
#include "kernels/tile/mma_atom.h"

enum { SLICES = THREADS / WAVE, OUTPUTS = (ATOM * ATOM + THREADS - 1) / THREADS };

STATIC_ASSERT(USE_MATRIX_UNIT &&TILE_M == ATOM && TILE_N == ATOM, "the tile is one matrix instruction's");

struct shared_storage {
    accumulator partials[SLICES][PARTS][ATOM][ATOM + 1]; /* by columns */
};
enum { STORAGE_BYTES = sizeof(struct shared_storage) };

/* The elements of a thread's fragments for some k-tiles. */
struct strips {
    number a[K_TILES * STEPS][2][2], b[K_TILES * STEPS][2];
};

/* A unit diagonal is left to the epilogue. */
DEVICE int terms_of_row(const struct piece *piece, int64_t row, int64_t k, int count)
{
    return IS_TRIANGULAR ? (int)least(count, diagonal_term(piece, row) + !piece->unit - k) : count;
}

/* A row or column past the last is read as the last, and not stored. The order of a sum's terms is free, so
 * neighbouring lanes take neighbouring k. */
DEVICE void load_strips(struct strips *strips, const struct piece *piece, const struct lane_layout *layout,
                        int64_t top, int64_t first, int64_t end)
{
    const int64_t k = first + layout->k / 4;
    const int count = (int)least(K_TILES * SLICES * TILE_K, end - k);
    const number *b = element(&piece->b, k, least(piece->column + layout->right_column, piece->n - 1));
    const number *a[2];
    int terms[2];
    UNROLL
    for (int i = 0; i < 2; i++) {
        const int64_t row = least(top + layout->row + i * layout->row_gap, piece->m - 1);
        a[i] = element(&piece->a, row, k);
        terms[i] = i < layout->rows ? terms_of_row(piece, row, k, count) : 0;
    }
    UNROLL
    for (int e = 0; e < K_TILES * STEPS * 2; e++) {
        const int offset = e / 4 * SLICES * TILE_K + e % 4 * 4;
        UNROLL
        for (int i = 0; i < 2; i++)
            strips->a[e / 2][e % 2][i] = load_if(offset < terms[i], a[i] + offset * piece->a.column_step);
        strips->b[e / 2][e % 2] = load_if(offset < count, b + offset * piece->b.row_step);
    }
}

/* conj(a) b is conj(a conj(b)), so only `b` and the result are ever conjugated. */
DEVICE void multiply_strips(struct atom *atom, const struct strips *strips, bool conjugates_b)
{
    UNROLL
    for (int step = 0; step < K_TILES * STEPS; step++) {
        struct fragment left, right;
        UNROLL
        for (int e = 0; e < 4; e++) {
            set_fragment(&left, e, strips->a[step][e / 2][e % 2]);
            set_fragment(&right, e, conjugate_if(conjugates_b, strips->b[step][e / 2]));
        }
        multiply_fragments(atom, &left, &right);
    }
}

DEVICE void publish_partials(struct shared_storage *storage, const struct atom *atom,
                             const struct lane_layout *layout, int slice)
{
    UNROLL
    for (int e = 0; e < 4 * PARTS; e++) {
        const int slot = e % 4, row = layout->row + row_offset(layout, slot);
        storage->partials[slice][e / 4][layout->column + column_offset(layout, slot)][row] =
            atom->accumulators[e / 4][slot];
    }
    block_sync();
}

DEVICE number total_at(const struct shared_storage *storage, int row, int column)
{
    accumulator total[PARTS] = {0};
    UNROLL
    for (int e = 0; e < SLICES * PARTS; e++)
        total[e % PARTS] += storage->partials[e / PARTS][e % PARTS][column][row];
    return make_number((real)total[RE], (real)total[IM]);
}

DEVICE void compute_tile(const struct piece *piece, struct tile_flags *chain, struct shared_storage *storage,
                         int64_t top)
{
    const struct lane_layout layout = lane_layout_of(thread_index() % WAVE);
    const int slice = warp_uniform(thread_index() / WAVE), row = thread_index() % ATOM,
              column = thread_index() / ATOM;
    const int columns = top + row < piece->m ? (int)least(ATOM, piece->n - piece->column) - column : 0;

    /* A unit diagonal adds alpha b, as gemm adds beta c. */
    const struct matrix *addend = IS_TRIANGULAR ? &piece->b : &piece->c;
    const number beta = !IS_TRIANGULAR                                ? piece->beta
                        : piece->unit && reaches_diagonal(piece, top) ? piece->alpha
                                                                      : make_number(0, 0);
    const struct diagonals diagonals = diagonals_from(&piece->form, top + row, piece->column + column);
    number old[OUTPUTS];
    UNROLL
    for (int j = 0; j < ATOM; j += THREADS / ATOM)
        old[j / (THREADS / ATOM)] =
            load_if(j < columns && !is_zero(beta) && is_stored(diagonals, 0, j),
                    element(addend, diagonal_term(piece, top + row), piece->column + column + j));
    struct atom atom = {{{0}}};
    const int64_t end = IS_TRIANGULAR ? least(diagonal_term(piece, top + ATOM), piece->k) : piece->k;
    ROLLED
    for (int64_t first = slice * TILE_K; warp_uniform(first < end); first += K_TILES * SLICES * TILE_K) {
        struct strips strips;
        load_strips(&strips, piece, &layout, top, first, end);
        LOADS_FIRST();
        multiply_strips(&atom, &strips, piece->a.conjugated != piece->b.conjugated);
    }
    publish_partials(storage, &atom, &layout, slice);
    if (IS_TRIANGULAR && chain) wait_for_readers(chain, piece);
    UNROLL
    for (int j = 0; j < ATOM; j += THREADS / ATOM) {
        if (j >= columns || !is_stored(diagonals, 0, j)) continue;
        const number c = as_stored(diagonals, 0, j, old[j / (THREADS / ATOM)]);
        const number total = conjugate_if(piece->a.conjugated, total_at(storage, row, column + j));
        *element(&piece->out, top + row, piece->column + column + j) =
            as_stored(diagonals, 0, j, multiply_add(beta, c, multiply(piece->alpha, total)));
    }
}

DEVICE void compute(const struct piece *piece, struct tile_flags *chain, char *shared)
{
    ROLLED
    for (int64_t top = IS_TRIANGULAR ? (piece->row_end - 1) & -ATOM : piece->row;; top -= ATOM) {
        compute_tile(piece, chain, (struct shared_storage *)shared, top);
        if (!IS_TRIANGULAR || top == piece->row) return;
        block_sync();
    }
}

#include "kernels/schedule/scheduler.h"
