/* A solve's step through one k-tile that meets the diagonal. The stage holds TILE_K columns of the triangle
 * and the TILE_K rows of `b` that they solve. The solution replaces those rows, so that the tile's lower
 * atoms take it in by the same product as any other k-tile. */
#ifndef DIAGONAL_H
#define DIAGONAL_H

#include "kernels/tile/stage.h"

enum { ORDER = TILE_K };

DEVICE int triangle_index(int row, int column)
{
    return column * PITCH_M + row;
}

#include "kernels/tile/substitute.h"

/* b = alpha b - accumulators, for the atoms at row `top` of the tile. */
DEVICE void subtract_accumulators(const struct tile *tile, number alpha, struct stage *stage, int top)
{
    const struct lane_layout *layout = &tile->layout;
    UNROLL
    for (int i = 0; i < ATOMS_M; i++) {
        if (atom_row(tile, i) != top) continue;
        UNROLL
        for (int e = 0; e < ATOMS_N * 4; e++) {
            const int j = e / 4, slot = e % 4;
            number *b = &stage->b[(layout->row + row_offset(layout, slot)) * PITCH_N + atom_column(tile, j) +
                                  layout->column + column_offset(layout, slot)];
            *b = multiply_add(alpha, *b, negate(accumulator_at(tile, i, j, slot)));
        }
    }
}

DEVICE void solve_column(number *column, const number *triangle, const struct divisor *divisors,
                         bool conjugated)
{
    number x[ORDER];
    UNROLL
    for (int i = 0; i < ORDER; i++)
        x[i] = conjugate_if(conjugated, column[i * PITCH_N]);
    substitute(x, triangle, divisors);
    UNROLL
    for (int i = 0; i < ORDER; i++)
        column[i * PITCH_N] = conjugate_if(conjugated, x[i]);
}

/* `top` is the k-tile's first row within the tile. Few threads substitute, and from k-tile to k-tile they
 * are those of another warp, which spreads the work over the processor's schedulers. */
DEVICE void solve_k_tile(const struct tile *tile, const struct piece *piece, struct stage *stage,
                         struct divisor *divisors, int top)
{
    const number *triangle = &stage->a[top / TILE_K * TILE_K];
    const int turn = (int)((unsigned)(thread_index() + top / TILE_K * (TILE_N < 32 ? 32 : TILE_N)) % THREADS);
    const int row = THREADS - 1 - turn;
    if (row < TILE_K) {
        const bool takes_one = piece->unit || top + row >= tile->rows;
        divisors[row] = make_divisor(takes_one ? make_number(1, 0) : triangle[triangle_index(row, row)]);
    }
    subtract_accumulators(tile, piece->alpha, stage, top);
    block_sync();
    if (turn < tile->columns) solve_column(&stage->b[turn], triangle, divisors, tile->conjugates_result);
    block_sync();
}

/* Makes the k-tile's rows of `b` ready to be multiplied by an inverse, and frees their atoms for the product.
 * The k-tiles come from the bottom up, so no atom that the product reaches still holds its sums. */
DEVICE void move_accumulators_to_b(struct tile *tile, number alpha, struct stage *stage, int top)
{
    subtract_accumulators(tile, alpha, stage, top);
    UNROLL
    for (int i = 0; i < ATOMS_M; i++)
        if (atom_row(tile, i) == top) clear_atoms(tile, i);
    block_sync();
}

DEVICE void set_unit_diagonal(struct stage *stage, int top)
{
    if (thread_index() < TILE_K)
        stage->a[top + triangle_index(thread_index(), thread_index())] = make_number(1, 0);
    block_sync();
}

/* The solution for alpha = 0. */
DEVICE void clear_tile(const struct tile *tile, const struct piece *piece, int64_t row)
{
    ROLLED
    for (int e = thread_index(); e < TILE_M * TILE_N; e += THREADS)
        if (e % TILE_M < tile->rows && e / TILE_M < tile->columns)
            *element(&piece->out, row + e % TILE_M, piece->column + e / TILE_M) = narrow(make_number(0, 0));
}

#endif
