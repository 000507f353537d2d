/* A solve's step through one slab that meets the diagonal. The stage holds DEPTH columns of the triangle and
 * the DEPTH rows of `b` that they solve. The solution replaces those rows, so that the tile's lower atoms
 * take it in by the same product as any other slab. */

enum { ORDER = DEPTH };

DEVICE int triangle_index(int row, int column)
{
    return column * PITCH_M + row;
}

#include "kernels/substitute.h"

/* b = alpha b - sums, for the atoms at row `top` of the tile. */
DEVICE void subtract_sums(const struct tile *tile, number alpha, struct stage *stage, int top)
{
    const struct seat *seat = &tile->seat;
    UNROLL
    for (int i = 0; i < ATOMS_M; i++) {
        if (atom_row(tile, i) != top) continue;
        UNROLL
        for (int e = 0; e < ATOMS_N * 4; e++) {
            const int j = e / 4, sum = e % 4;
            number *b = &stage->b[(seat->row + rows_to_sum(seat, sum)) * PITCH_N + atom_column(tile, j) +
                                  seat->column + columns_to_sum(seat, sum)];
            *b = multiply_add(alpha, *b, negate(sum_at(tile, i, j, sum)));
        }
    }
}

DEVICE void solve_column(number *column, const number *triangle, const struct pivot *pivots, bool conjugated)
{
    number x[ORDER];
    UNROLL
    for (int i = 0; i < ORDER; i++)
        x[i] = conjugate_if(conjugated, column[i * PITCH_N]);
    substitute(x, triangle, pivots);
    UNROLL
    for (int i = 0; i < ORDER; i++)
        column[i * PITCH_N] = conjugate_if(conjugated, x[i]);
}

/* `top` is the slab's first row within the tile. The warps take turns at the work that few threads share,
 * since each has its own arithmetic units. */
DEVICE void solve_slab(const struct tile *tile, const struct piece *piece, struct stage *stage,
                       struct pivot *pivots, int top)
{
    const number *triangle = &stage->a[top / DEPTH * DEPTH];
    const int turn = (int)((unsigned)(thread_index() + top / DEPTH * (TILE_N < 32 ? 32 : TILE_N)) % THREADS);
    const int row = THREADS - 1 - turn;
    if (row < DEPTH) {
        const bool takes_one = piece->unit || top + row >= tile->rows;
        pivots[row] = make_pivot(takes_one ? make_number(1, 0) : triangle[triangle_index(row, row)]);
    }
    subtract_sums(tile, piece->alpha, stage, top);
    block_sync();
    if (turn < tile->columns) solve_column(&stage->b[turn], triangle, pivots, tile->conjugates_sums);
    block_sync();
}

/* Makes the slab's rows of `b` ready to be multiplied by an inverse, and frees their atoms for the product.
 * The slabs come from the bottom up, so no atom that the product reaches still holds its sums. */
DEVICE void hand_over_sums(struct tile *tile, number alpha, struct stage *stage, int top)
{
    subtract_sums(tile, alpha, stage, top);
    UNROLL
    for (int i = 0; i < ATOMS_M; i++)
        if (atom_row(tile, i) == top) clear_atoms(tile, i);
    block_sync();
}

DEVICE void set_unit_diagonal(struct stage *stage, int top)
{
    if (thread_index() < DEPTH)
        stage->a[top + triangle_index(thread_index(), thread_index())] = make_number(1, 0);
    block_sync();
}

/* The solution for alpha = 0. */
DEVICE void clear_tile(const struct tile *tile, const struct piece *piece, int64_t row)
{
    ROLLED
    for (int e = thread_index(); e < TILE_M * TILE_N; e += THREADS)
        if (e % TILE_M < tile->rows && e / TILE_M < tile->columns)
            *element(&piece->out, row + e % TILE_M, piece->column + e / TILE_M) = make_number(0, 0);
}
