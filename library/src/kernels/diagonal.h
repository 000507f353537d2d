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

/* Writes rows of the solution, with the threads along the contiguous index. */
DEVICE void store_slab(const struct piece *piece, const number *slab, int64_t row, int rows, int columns)
{
    const struct matrix *out = &piece->out;
    struct feed feed = open_feed(element(out, row, piece->column), out->column_step, out->row_step, TILE_N);
    store_walk(&feed.walk, slab, copies_per_slab(TILE_N),
               mask_of_slab(&feed, TILE_N, columns, rows < DEPTH ? rows : DEPTH, DEPTH));
}

/* `row` is the tile's first, and `top` the slab's first within the tile. */
DEVICE void solve_slab(const struct tile *tile, const struct piece *piece, struct stage *stage,
                       struct pivot *pivots, int64_t row, int top)
{
    const int thread = thread_index();
    if (thread < DEPTH) {
        const bool is_one = piece->unit || top + thread >= tile->rows;
        pivots[thread] =
            make_pivot(is_one ? make_number(1, 0) : stage->a[top + triangle_index(thread, thread)]);
    }
    subtract_sums(tile, piece->alpha, stage, top);
    block_sync();
    /* The warps take turns, since each has its own arithmetic units. */
    const int column = (thread + top / DEPTH * (TILE_N < 32 ? 32 : TILE_N)) % THREADS;
    if (column < tile->columns)
        solve_column(&stage->b[column], &stage->a[top / DEPTH * DEPTH], pivots, tile->conjugates_sums);
    block_sync();
    store_slab(piece, stage->b, row + top, tile->rows - top, tile->columns);
}

/* The solution for alpha = 0. */
DEVICE void clear_tile(const struct tile *tile, const struct piece *piece, int64_t row)
{
    ROLLED
    for (int e = thread_index(); e < TILE_M * TILE_N; e += THREADS)
        if (e % TILE_M < tile->rows && e / TILE_M < tile->columns)
            *element(&piece->out, row + e % TILE_M, piece->column + e / TILE_M) = make_number(0, 0);
}
