/* What symm adds to the mainloop. Its `a` is stored as a lower triangle, so a row of tiles has three parts:
 *
 *     | L L D U U |     L is loaded as in gemm, and U likewise from the transposed view. In the k-tiles of D,
 *                       each element is looked up on its own side of the diagonal.
 *
 * In a Hermitian matrix U is conjugated. The mainloop cannot conjugate `a`, but a b is conj(conj(a) conj(b)):
 * on reaching U, it conjugates its accumulators and goes on with the conjugate of the sum. */
#ifndef SYMMETRIC_H
#define SYMMETRIC_H

#include "kernels/tile/loader.h"
#include "kernels/tile/stage.h"

enum { DIAGONAL_K_TILES = TILE_M / TILE_K };

/* Each thread loads the elements that its loader would. */
DEVICE void load_across_diagonal(struct loader *loader, number *k_tile, const struct piece *piece,
                                 int64_t first_k, unsigned mask)
{
#if NARROW_BYTES /* which has no symm */
    (void)loader, (void)k_tile, (void)piece, (void)first_k, (void)mask;
#else
    const int thread = thread_index();
    const int own_row = loader->by_index ? thread % TILE_M : thread / TILE_K;
    const int own_k = (int)(first_k - piece->row) + (loader->by_index ? thread / TILE_M : thread % TILE_K);
    const bool is_hermitian = IS_COMPLEX && piece->form.symmetry == HERMITIAN_FORM;
    const number *corner = element(&piece->a, piece->row, piece->row);
    const int64_t row_step = piece->a.row_step, column_step = piece->a.column_step;
    number values[TILE_M * TILE_K / THREADS];
    UNROLL
    for (int e = 0; e < TILE_M * TILE_K / THREADS; e++) {
        const int i = own_row + (loader->by_index ? 0 : e * (THREADS / TILE_K));
        const int j = own_k + (loader->by_index ? e * (THREADS / TILE_M) : 0);
        const number *from = corner + ((i > j ? i : j) * row_step + (i > j ? j : i) * column_step);
        values[e] = conjugate_if(is_hermitian && i < j, load_if(mask >> e & 1, from));
        if (is_hermitian && i == j) values[e] = make_number(values[e].part[RE], 0);
        if (PREFETCHES) loader->prefetched[e] = values[e];
    }
    if (!PREFETCHES) store_registers(&loader->iterator, k_tile, values, 0, copies_per_k_tile(TILE_M), ~0u);
#endif
}

DEVICE struct loader make_mirrored_loader(const struct piece *piece, const struct tile *tile)
{
    const struct matrix *a = &piece->a;
    return make_loader(element(a, piece->row + TILE_M, piece->row), a->column_step, a->row_step, TILE_M,
                       tile->rows);
}

#endif
