/* getrf of any size, P out = L U in place, by narrow panels that stay in the cache. See pivot.h.
 *
 * A block takes a panel of WIDTH columns through the swaps and updates of each earlier panel, and then
 * factors it. In a chained launch every panel has its own block, which takes in the others as they are
 * finished. So only the last update of each is on the critical path.
 *
 * A panel's own columns get the later panels' swaps once nobody reads them any more. That is a second task
 * for each panel, and the reason why TILE_N is half of WIDTH: there is then a tile id for each task. */

enum { WIDTH = 2 * TILE_N, GROUPS = 1, MAX_M = 0, RASTER_GROUP = 1, NEEDS = 0 };

typedef int64_t row_index;

#include "kernels/lapack/pivot.h"
#include "kernels/lapack/swap_rows.h"
#include "kernels/schedule/flags.h"

STATIC_ASSERT(WIDTH *WIDTH % 64 == 0 && 32 * WIDTH <= THREADS, "whole warps make the swaps");

struct ALIGNED(16) shared_storage {
    number upper[WIDTH][WIDTH], lower[WIDTH][WIDTH]; /* both by rows */
    number pivot_row[WIDTH];
    struct candidate of_warps[THREADS / 32];
};
enum { STORAGE_BYTES = sizeof(struct shared_storage) };

struct panel {
    struct matrix matrix;
    int columns;
};

DEVICE struct panel panel_at(const struct piece *piece, int64_t left)
{
    const struct panel panel = {{element(&piece->out, 0, left), 1, piece->out.column_step, false},
                                (int)least(WIDTH, piece->n - left)};
    return panel;
}

/* Each group of `lanes` takes a column. */
DEVICE void swap_panel(const struct piece *piece, const struct panel *panel, int64_t first, int64_t end,
                       int lanes)
{
    if (thread_index() >= WIDTH * lanes || !piece->b.origin) return;
    const struct swaps swaps = {piece->b, piece->function, first, end, piece->first_k, piece->m, false};
    const int own = thread_index() / lanes;
    struct matrix column = panel->matrix;
    column.origin = element(&column, 0, own);
    swap_rows(&column, own < panel->columns, swaps, lanes, 1);
}

/* The thread's column of U, on the pivot rows of the panel at `top`. */
DEVICE void solve_upper(const struct panel *panel, struct shared_storage *storage, int64_t top, int depth)
{
    number u[WIDTH], *column = element(&panel->matrix, top, thread_index());
    UNROLL
    for (int i = 0; i < WIDTH; i++)
        u[i] = load_if(i < depth, column + i);
    UNROLL
    for (int i = 0; i < WIDTH; i++) {
        UNROLL
        for (int k = 0; k < WIDTH; k++)
            if (k < i) u[i] = multiply_add(negate(storage->lower[i][k]), u[k], u[i]);
        COMPUTE_NOW(u[i].part[RE]);
        COMPUTE_NOW(u[i].part[IM]);
        storage->upper[i][thread_index()] = u[i];
        if (i < depth) column[i] = u[i];
    }
}

DEVICE void take_in_panel(const struct piece *piece, const struct panel *panel,
                          struct shared_storage *storage, int64_t top, int depth)
{
    const struct matrix earlier = panel_at(piece, top).matrix;
    const int last = THREADS - 1 - thread_index(), i = last % WIDTH, k = last / WIDTH;
    if (k < WIDTH) storage->lower[i][k] = load_if(k < i && i < depth, element(&earlier, top + i, k));
    swap_panel(piece, panel, top, top + depth, WIDTH);
    block_sync();
    if (thread_index() < panel->columns) solve_upper(panel, storage, top, depth);
    block_sync();
    ROLLED
    for (int64_t row = top + WIDTH + thread_index(); row < piece->m; row += THREADS) {
        number l[WIDTH], x[WIDTH];
        int first = 0;
        OPAQUE_INT(first); /* or all of `upper` is loaded before the loop, and spilled */
        UNROLL
        for (int j = 0; j < WIDTH; j++) {
            l[j] = load_if(true, element(&earlier, row, j));
            x[j] = load_if(j < panel->columns, element(&panel->matrix, row, j));
        }
        UNROLL
        for (int e = 0; e < WIDTH * WIDTH; e++) {
            const int j = e % WIDTH;
            x[j] = multiply_add(negate(l[e / WIDTH]), storage->upper[first + e / WIDTH][j], x[j]);
            COMPUTE_NOW(x[j].part[RE]);
            COMPUTE_NOW(x[j].part[IM]);
        }
        UNROLL
        for (int j = 0; j < WIDTH; j++)
            if (j < panel->columns) *element(&panel->matrix, row, j) = x[j];
    }
}

/* Eliminates column `own` of the panel below `step`, and returns the thread's candidate for the next. */
DEVICE struct candidate eliminate(const struct piece *piece, const struct panel *panel,
                                  const number *pivot_row, struct divisor divisor, int own, int64_t step)
{
    struct candidate best = no_candidate();
    const int columns = panel->columns - own;
    ROLLED
    for (int64_t row = step + 1 + thread_index(); row < piece->m; row += THREADS) {
        number x[WIDTH];
        UNROLL
        for (int j = 0; j < WIDTH; j++)
            x[j] = load_if(j < columns, element(&panel->matrix, row, own + j));
        x[0] = divide(x[0], divisor);
        UNROLL
        for (int j = 0; j < WIDTH; j++) {
            if (j >= columns) continue;
            if (j > 0) x[j] = multiply_add(negate(x[0]), pivot_row[own + j], x[j]);
            *element(&panel->matrix, row, own + j) = x[j];
        }
        best = better_of(best, candidate_of(piece, x[1], row, step + 1));
    }
    return best;
}

DEVICE void factor_panel(const struct piece *piece, const struct panel *panel, struct shared_storage *storage,
                         int64_t left, int depth)
{
    struct candidate best = no_candidate();
    ROLLED
    for (int64_t row = left + thread_index(); row < piece->m; row += THREADS)
        best = better_of(best, candidate_of(piece, *element(&panel->matrix, row, 0), row, left));
    int64_t found = 0;
    ROLLED
    for (int own = 0; own < depth; own++) {
        const int64_t step = left + own, chosen = best_in_block(best, storage->of_warps).place;
        const int column = thread_index();
        if (column < panel->columns) {
            number *top = element(&panel->matrix, step, column),
                   *other = element(&panel->matrix, chosen, column);
            const number displaced = load_if(true, top), raised = load_if(true, other);
            *other = displaced;
            *top = storage->pivot_row[column] = raised;
        }
        block_sync();
        const number pivot = accept_pivot(piece, storage->pivot_row[own], step, &found);
        if (column == own) *element(&panel->matrix, step, own) = pivot, store_pivot(piece, step, chosen);
        best = eliminate(piece, panel, storage->pivot_row, pivot_divisor(pivot), own, step);
    }
    if (thread_index() == 0) record_findings(piece, left == 0, found);
}

DEVICE void run_task(const struct piece *piece, const struct tile_flags *chain,
                     struct shared_storage *storage, int64_t task)
{
    const int64_t panels = tiles_in(piece->n, WIDTH), steps = least(piece->m, piece->n);
    const int64_t left = (task < panels ? task : task - panels) * WIDTH;
    const struct panel panel = panel_at(piece, left);
    if (task >= panels) {
        for (int64_t reader = thread_index(); chain && reader < panels; reader += THREADS)
            wait_for_tile(chain, piece->tile_id - task + reader);
        block_sync();
        swap_panel(piece, &panel, left + WIDTH, steps, 32);
        return;
    }
    ROLLED
    for (int64_t top = 0; top < least(left, steps); top += WIDTH) {
        if (chain) wait_for_piece(chain, piece, task - top / WIDTH);
        take_in_panel(piece, &panel, storage, top, (int)least(WIDTH, steps - top));
        block_sync();
    }
    if (left < steps) factor_panel(piece, &panel, storage, left, (int)least(WIDTH, steps - left));
}

DEVICE void compute(const struct piece *piece, struct tile_flags *chain, char *shared)
{
    const int64_t first = piece->column / TILE_N, end = chain ? first + 1 : tiles_in(piece->n, TILE_N);
    ROLLED
    for (int64_t task = first; task < end; task++) {
        run_task(piece, chain, (struct shared_storage *)shared, task);
        block_sync();
    }
    if (chain && thread_index() == 0) signal_tile(chain, piece->tile_id);
}

#include "kernels/schedule/scheduler.h"
