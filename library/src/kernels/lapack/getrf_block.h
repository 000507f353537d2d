/* getrf, P out = L U in place, for at most TILE_M rows and any number of columns. See pivot.h.
 *
 * A block takes a problem, one panel of WIDTH columns at a time, and a thread keeps ROWS rows of the panel in
 * registers. It is left-looking: the panel takes in all those before it, and is then factored.
 *
 *     | \ U U | u |      For each earlier panel, u = L^-1 u on its pivot rows,
 *     | L \ U | u |      and x = x - L u on the rows below them.
 *     | L L \ | x |
 *
 * No row moves until the end. Each only remembers its place, so the threads always read whole columns of L,
 * and the swaps cost one pass over the matrix.
 *
 * As getrf_tall it factors a single panel, of which several blocks hold TILE_M rows each. */

enum { WIDTH = TILE_N, ROWS = TILE_M / THREADS, GROUPS = 1, RASTER_GROUP = 1 };
enum { IS_TALL = TABLE_OPERATION == OP_GETRF_TALL };
enum { MAX_M = IS_TALL ? 0 : TILE_M, NEEDS = IS_TALL ? COOPERATIVE_LAUNCH : 0 };

/* Loops take this many columns at a time: enough to keep the loads in flight, and few enough to stay small.
 */
enum { CHUNK = WIDTH * ROWS * (1 + IS_DOUBLE) * (1 + IS_COMPLEX) > 32 ? 4 : 8 };

typedef int row_index;

#include "kernels/lapack/pivot_exchange.h"
#include "kernels/tile/copy.h"

struct ALIGNED(16) shared_storage {
    number upper[WIDTH][WIDTH], lower[WIDTH][WIDTH]; /* both by rows */
    number pivot_row[WIDTH];
    struct candidate of_warps[THREADS / 32];
    int row_at[TILE_M]; /* the row that has each finished place */
    int chosen;
};
enum { STORAGE_BYTES = sizeof(struct shared_storage) };

struct rows {
    number x[ROWS][WIDTH];
    int place[ROWS]; /* -1 outside the matrix */
    int first;       /* of the block */
};

DEVICE int own_row(const struct rows *rows, int r)
{
    return rows->first + thread_index() + r * THREADS;
}

DEVICE void load_rows(struct rows *rows, const struct matrix *matrix, int64_t left, int columns,
                      bool if_moved)
{
    UNROLL
    for (int r = 0; r < ROWS; r++) {
        const bool is_wanted = rows->place[r] >= 0 && !(if_moved && rows->place[r] == own_row(rows, r));
        struct copy_iterator iterator =
            make_iterator(element(matrix, own_row(rows, r), left), matrix->column_step, 0, 0);
        copy_to_registers(&iterator, rows->x[r], 0, WIDTH, is_wanted ? low_bits(columns) : 0);
    }
}

/* Starts to copy the triangle of L on the pivot rows of the panel at `top`. */
DEVICE void fetch_lower(const struct matrix *matrix, struct shared_storage *storage, int top, int steps)
{
    ROLLED
    for (int e = thread_index(); e < WIDTH * WIDTH; e += THREADS) {
        const int i = e / WIDTH, k = e % WIDTH;
        if (k < i && top + i < steps)
            copy_async(&storage->lower[i][k], element(matrix, storage->row_at[top + i], top + k),
                       sizeof(number), true);
    }
    copy_commit();
}

/* The thread's column of u, a chunk at a time, since its own rows take most of the registers. */
DEVICE void solve_upper(const struct matrix *matrix, struct shared_storage *storage, int top, int depth,
                        int64_t left)
{
    const int column = thread_index();
    ROLLED
    for (int first = 0; first < depth; first += CHUNK) {
        number u[CHUNK];
        UNROLL
        for (int i = 0; i < CHUNK; i++)
            u[i] = storage->upper[first + i][column];
        ROLLED
        for (int above = 0; above < first; above += CHUNK) {
            UNROLL
            for (int e = 0; e < CHUNK * CHUNK; e++) {
                const int i = e / CHUNK, k = above + e % CHUNK;
                u[i] = multiply_add(negate(storage->lower[first + i][k]), storage->upper[k][column], u[i]);
            }
        }
        UNROLL
        for (int i = 0; i < CHUNK; i++) {
            UNROLL
            for (int k = 0; k < CHUNK; k++)
                if (k < i) u[i] = multiply_add(negate(storage->lower[first + i][first + k]), u[k], u[i]);
            storage->upper[first + i][column] = u[i];
            if (first + i < depth) *element(matrix, storage->row_at[top + first + i], left + column) = u[i];
        }
    }
}

DEVICE void load_multipliers(number l[ROWS][CHUNK], const struct rows *rows, const struct matrix *matrix,
                             int top, int first)
{
    UNROLL
    for (int e = 0; e < ROWS * CHUNK; e++)
        l[e / CHUNK][e % CHUNK] = load_if(rows->place[e / CHUNK] >= top + WIDTH && first < WIDTH,
                                          element(matrix, own_row(rows, e / CHUNK), top + first + e % CHUNK));
}

/* Rows that are finished compute garbage, which nobody reads. */
DEVICE void update_rows(struct rows *rows, const struct matrix *matrix, const struct shared_storage *storage,
                        int top)
{
    number l[ROWS][CHUNK], next[ROWS][CHUNK];
    load_multipliers(next, rows, matrix, top, 0);
    ROLLED
    for (int first = 0; first < WIDTH; first += CHUNK) {
        __builtin_memcpy(l, next, sizeof l);
        load_multipliers(next, rows, matrix, top, first + CHUNK);
        UNROLL
        for (int e = 0; e < CHUNK * WIDTH * ROWS; e++) {
            const int r = e % ROWS, j = e / ROWS % WIDTH, k = e / ROWS / WIDTH;
            rows->x[r][j] = multiply_add(negate(l[r][k]), storage->upper[first + k][j], rows->x[r][j]);
            if (j % 8 == 7) COMPUTE_NOW(rows->x[r][j].part[RE]);
        }
    }
}

DEVICE void take_in_earlier_panels(struct rows *rows, const struct matrix *matrix,
                                   struct shared_storage *storage, int steps, int64_t left, int columns)
{
    const int end = (int)least(left, steps);
    fetch_lower(matrix, storage, 0, end);
    ROLLED
    for (int top = 0; top < end; top += WIDTH) {
        bool has_lower_row = false;
        UNROLL
        for (int r = 0; r < ROWS; r++) {
            has_lower_row |= rows->place[r] >= top + WIDTH;
            if (rows->place[r] < top || rows->place[r] >= top + WIDTH) continue;
            UNROLL
            for (int j = 0; j < WIDTH; j++)
                storage->upper[rows->place[r] - top][j] = rows->x[r][j];
        }
        copy_wait(0);
        block_sync();
        if (thread_index() < columns) solve_upper(matrix, storage, top, (int)least(WIDTH, end - top), left);
        block_sync();
        fetch_lower(matrix, storage, top + WIDTH, end);
        if (has_lower_row) update_rows(rows, matrix, storage, top);
        block_sync();
    }
}

/* One step of the panel, which has `columns` from this one on. The rows shift left as they are updated, so
 * the step's column is always the first, and the loop over the steps can stay rolled. */
DEVICE void eliminate(struct rows *rows, const struct piece *piece, const struct matrix *matrix,
                      struct shared_storage *storage, struct tile_flags *chain, int step, int columns,
                      int *found)
{
    struct candidate own = no_candidate();
    UNROLL
    for (int r = 0; r < ROWS; r++)
        own = better_of(own, candidate_of(piece, rows->x[r][0], rows->place[r], step));
    const struct candidate best = best_in_block(own, storage->of_warps);
    UNROLL
    for (int r = 0; r < ROWS; r++) {
        if (rows->place[r] != best.place) continue;
        storage->row_at[step] = own_row(rows, r);
        UNROLL
        for (int j = 0; j < WIDTH; j++)
            if (j / 8 * 8 < columns) storage->pivot_row[j] = rows->x[r][j];
    }
    block_sync();
    if (chain) exchange_pivots(chain, piece, best, storage->pivot_row, &storage->chosen, step);
    const int chosen = chain ? storage->chosen : best.place, thread = thread_index();
    const bool has_pivot_row = !chain || (best.size >= 0 && best.place == chosen);
    UNROLL
    for (int r = 0; r < ROWS; r++)
        rows->place[r] = rows->place[r] == chosen ? step : rows->place[r] == step ? chosen : rows->place[r];

    const number pivot = accept_pivot(piece, storage->pivot_row[0], step, found);
    const struct divisor divisor = pivot_divisor(pivot);
    if (has_pivot_row && thread < columns) {
        number *upper = element(matrix, storage->row_at[step], step + thread);
        *upper = storage->pivot_row[thread];
        if (thread == 0 && !searches(piece)) *upper = pivot; /* which may have been replaced */
    }
    if (has_pivot_row && thread == THREADS - 1) store_pivot(piece, step, chosen);
    number l[ROWS];
    UNROLL
    for (int r = 0; r < ROWS; r++) {
        l[r] = divide(rows->x[r][0], divisor);
        if (rows->place[r] > step) *element(matrix, own_row(rows, r), step) = l[r];
    }
    UNROLL
    for (int first = 0; first < WIDTH; first += 8) {
        if (first >= columns) continue;
        UNROLL
        for (int e = 0; e < 8 * ROWS; e++) {
            const int r = e % ROWS, j = first + e / ROWS;
            if (j > 0) rows->x[r][j - 1] = multiply_add(negate(l[r]), storage->pivot_row[j], rows->x[r][j]);
        }
    }
}

DEVICE void move_rows_to_their_places(struct rows *rows, const struct piece *piece,
                                      const struct matrix *matrix, struct tile_flags *chain)
{
    const int64_t n = piece->n;
    ROLLED
    for (int64_t left = 0; left < n; left += WIDTH) {
        const int columns = (int)least(WIDTH, n - left);
        load_rows(rows, matrix, left, columns, true);
        if (chain) wait_for_all_blocks(chain, piece);
        block_sync();
        UNROLL
        for (int r = 0; r < ROWS; r++) {
            if (rows->place[r] < 0 || rows->place[r] == own_row(rows, r)) continue;
            struct copy_iterator iterator =
                make_iterator(element(matrix, rows->place[r], left), matrix->column_step, 0, 0);
            copy_from_registers(&iterator, rows->x[r], WIDTH, low_bits(columns));
        }
    }
}

DEVICE void compute(const struct piece *piece, struct tile_flags *chain, char *shared)
{
    struct shared_storage *storage = (struct shared_storage *)shared;
    const struct matrix matrix = {piece->out.origin, 1, piece->out.column_step, false};
    const int steps = (int)least(piece->m, piece->n);
    struct rows rows;
    rows.first = IS_TALL ? (int)piece->row : 0;
    UNROLL
    for (int r = 0; r < ROWS; r++)
        rows.place[r] = own_row(&rows, r) < piece->m ? own_row(&rows, r) : -1;
    int found = 0;
    ROLLED
    for (int64_t left = 0; left < piece->n; left += WIDTH) {
        const int columns = (int)least(WIDTH, piece->n - left);
        load_rows(&rows, &matrix, left, columns, false);
        if (!IS_TALL) take_in_earlier_panels(&rows, &matrix, storage, steps, left, columns);
        ROLLED
        for (int j = 0; j < columns && left + j < steps; j++)
            eliminate(&rows, piece, &matrix, storage, chain, (int)left + j, columns - j, &found);
        block_sync();
    }
    if (searches(piece)) move_rows_to_their_places(&rows, piece, &matrix, chain);
    if (rows.first + thread_index() == 0) record_findings(piece, true, found);
}

#include "kernels/schedule/scheduler.h"
