/* A TILE_M x TILE_N tile of sums in a block's registers, as atoms.
 *
 * The block's teams form a grid with TEAMS_M rows. Atoms are dealt to them in turn, not in blocks, so that
 * each team has its share of a triangle or of a tile that the matrix only partly covers. */

enum { TEAMS_N = THREADS / TEAM / TEAMS_M };
enum { ATOMS_M = TILE_M / ATOM / TEAMS_M, ATOMS_N = TILE_N / ATOM / TEAMS_N };
enum { PITCH_M = TILE_M + PADDING, PITCH_N = TILE_N + PADDING };

STATIC_ASSERT(ATOMS_M *ATOM *TEAMS_M == TILE_M && ATOMS_N * ATOM * TEAMS_N == TILE_N, "teams cover the tile");
STATIC_ASSERT(TILE_M *DEPTH < 32 * THREADS && TILE_N * DEPTH < 32 * THREADS, "a mask covers a walk");
STATIC_ASSERT(THREADS % TILE_M == 0 && THREADS % TILE_N == 0, "threads cover whole terms of a slab");
STATIC_ASSERT(TILE_M *DEPTH % THREADS == 0 && TILE_N * DEPTH % THREADS == 0, "threads share a slab evenly");

struct ALIGNED(16) stage {
    number a[DEPTH * PITCH_M], b[DEPTH * PITCH_N];
};

struct tile {
    struct atom atoms[ATOMS_M][ATOMS_N];
    struct seat seat;
    int team_row, team_column;
    int rows, columns; /* that lie inside the matrix */
    /* conj(a) b is conj(a conj(b)), which leaves one strip to conjugate, and then the sums. */
    bool conjugates_b, conjugates_sums;
};

DEVICE void clear_atoms(struct tile *tile, int i)
{
    UNROLL
    for (int e = 0; e < ATOMS_N * 4; e++)
        set_sum(&tile->atoms[i][e / 4], e % 4, make_number(0, 0));
}

/* MFMA runs even when every lane is masked off, so the tests that skip an atom must be uniform. */
DEVICE void open_tile(struct tile *tile, const struct piece *piece, int rows)
{
    const int team = warp_uniform(thread_index() / TEAM);
    tile->seat = find_seat(thread_index() % TEAM);
    tile->team_row = team % TEAMS_M * ATOM;
    tile->team_column = team / TEAMS_M % TEAMS_N * ATOM;
    tile->rows = warp_uniform(rows);
    tile->columns = warp_uniform((int)least(TILE_N, piece->n - piece->column));
    tile->conjugates_b = piece->a.conjugated != piece->b.conjugated;
    tile->conjugates_sums = piece->a.conjugated;
    UNROLL
    for (int i = 0; i < ATOMS_M; i++)
        clear_atoms(tile, i);
}

DEVICE int atom_row(const struct tile *tile, int i)
{
    return tile->team_row + i * TEAMS_M * ATOM;
}

DEVICE int atom_column(const struct tile *tile, int j)
{
    return tile->team_column + j * TEAMS_N * ATOM;
}

DEVICE number sum_at(const struct tile *tile, int i, int j, int sum)
{
    return conjugate_if(tile->conjugates_sums, value_of_sum(&tile->atoms[i][j], sum));
}

struct right_fragments {
    struct fragment of_atom[ATOMS_N];
};

DEVICE struct fragment left_of(const struct tile *tile, const struct stage *stage, int step, int i)
{
    return load_left(&tile->seat, &stage->a[atom_row(tile, i)], PITCH_M, step);
}

DEVICE struct right_fragments right_of(const struct tile *tile, const struct stage *stage, int step)
{
    struct right_fragments right;
    UNROLL
    for (int j = 0; j < ATOMS_N; j++)
        right.of_atom[j] =
            load_right(&tile->seat, &stage->b[atom_column(tile, j)], PITCH_N, step, tile->conjugates_b);
    return right;
}

/* Adds the stage's product to the atoms inside the matrix, from `first_row` down. */
DEVICE void multiply_stage(struct tile *tile, const struct stage *stage, int first_row)
{
    if (first_row >= tile->rows) return;
    ROLLED
    for (int step = 0; step < STEPS; step += 2) {
        const struct right_fragments right[2] = {right_of(tile, stage, step),
                                                 right_of(tile, stage, step + 1)};
        UNROLL
        for (int i = 0; i < ATOMS_M; i++) {
            if (atom_row(tile, i) < first_row || atom_row(tile, i) >= tile->rows) continue;
            const struct fragment left[2] = {left_of(tile, stage, step, i),
                                             left_of(tile, stage, step + 1, i)};
            UNROLL
            for (int e = 0; e < 2 * ATOMS_N; e++) {
                const int half = e / ATOMS_N, j = e % ATOMS_N;
                if (!USE_MATRIX_UNIT || j == 0 || atom_column(tile, j) < tile->columns)
                    multiply_fragments(&tile->atoms[i][j], &left[half], &right[half].of_atom[j]);
            }
        }
    }
}

/* A thread's elements of a tile of a matrix, atom by atom. */
struct cursor {
    number *atom;
    int64_t down, across, to_sum[4];
};

DEVICE struct cursor open_cursor(const struct tile *tile, const struct matrix *matrix, int64_t row,
                                 int64_t column)
{
    const struct seat *seat = &tile->seat;
    struct cursor cursor;
    cursor.atom = element(matrix, row + (atom_row(tile, 0) + seat->row),
                          column + (atom_column(tile, 0) + seat->column));
    cursor.down = TEAMS_M * ATOM * matrix->row_step;
    cursor.across = TEAMS_N * ATOM * matrix->column_step - (ATOMS_M - 1) * cursor.down;
    UNROLL
    for (int sum = 0; sum < 4; sum++)
        cursor.to_sum[sum] =
            rows_to_sum(seat, sum) * matrix->row_step + columns_to_sum(seat, sum) * matrix->column_step;
    return cursor;
}

/* Adds beta times the tile of `matrix` to the values, or with `stores` writes them there. */
DEVICE void visit_tile(const struct tile *tile, struct cursor cursor, number values[ATOMS_N][ATOMS_M][4],
                       number beta, bool stores)
{
    const struct seat *seat = &tile->seat;
    const int rows = tile->rows - atom_row(tile, 0) - seat->row;
    const int columns = tile->columns - atom_column(tile, 0) - seat->column;
    UNROLL
    for (int atom = 0; atom < ATOMS_M * ATOMS_N; atom++) {
        const int i = atom % ATOMS_M, j = atom / ATOMS_M;
        UNROLL
        for (int sum = 0; sum < 4; sum++) {
            number *address = cursor.atom + cursor.to_sum[sum], *value = &values[j][i][sum];
            const bool inside = (i * TEAMS_M * ATOM + rows_to_sum(seat, sum) < rows) &
                                (j * TEAMS_N * ATOM + columns_to_sum(seat, sum) < columns);
            ASSUME_GLOBAL(address);
            if (!stores) *value = multiply_add(beta, inside ? *address : make_number(0, 0), *value);
            if (stores && inside) *address = *value;
        }
        cursor.atom += i == ATOMS_M - 1 ? cursor.across : cursor.down;
        OPAQUE_POINTER(cursor.atom);
    }
}

/* out = alpha sums + beta c, unless the sums are a solution. All loads come before the first store, which may
 * alias them, so that they are in flight together. */
DEVICE void store_tile(const struct tile *tile, const struct piece *piece, int64_t row)
{
    const number alpha = piece->alpha, beta = piece->beta;
    number values[ATOMS_N][ATOMS_M][4];
    UNROLL
    for (int e = 0; e < ATOMS_M * ATOMS_N * 4; e++) {
        const int i = e / 4 % ATOMS_M, j = e / 4 / ATOMS_M;
        const number sum = sum_at(tile, i, j, e % 4);
        values[j][i][e % 4] = BY_INVERSES ? sum : multiply(alpha, sum);
    }
    if (OPERATION == OP_GEMM && !is_zero(beta))
        visit_tile(tile, open_cursor(tile, &piece->c, row, piece->column), values, beta, false);
    visit_tile(tile, open_cursor(tile, &piece->out, row, piece->column), values, beta, true);
}
