/* A TILE_M x TILE_N tile of sums in a block's registers, as atoms.
 *
 * The block's teams form a grid with TEAMS_M rows. Atoms are dealt to them in turn, not in blocks, so that
 * each team has its share of a triangle or of a tile that the matrix only partly covers. */

enum { TEAMS_N = THREADS / TEAM / TEAMS_M };
enum { ATOMS_M = TILE_M / ATOM / TEAMS_M, ATOMS_N = TILE_N / ATOM / TEAMS_N };
enum { PITCH_M = TILE_M + PADDING, PITCH_N = TILE_N + PADDING };

STATIC_ASSERT(ATOMS_M *ATOM *TEAMS_M == TILE_M && ATOMS_N * ATOM * TEAMS_N == TILE_N, "teams cover the tile");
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

DEVICE void open_tile(struct tile *tile, const struct piece *piece, int64_t row)
{
    const int team = thread_index() / TEAM;
    tile->seat = find_seat(thread_index() % TEAM);
    tile->team_row = team % TEAMS_M * ATOM;
    tile->team_column = team / TEAMS_M % TEAMS_N * ATOM;
    tile->rows = (int)least(TILE_M, piece->m - row);
    tile->columns = (int)least(TILE_N, piece->n - piece->column);
    tile->conjugates_b = piece->a.conjugated != piece->b.conjugated;
    tile->conjugates_sums = piece->a.conjugated;
    UNROLL
    for (int atom = 0; atom < ATOMS_M * ATOMS_N; atom++) {
        UNROLL
        for (int sum = 0; sum < 4; sum++)
            set_sum(&tile->atoms[atom / ATOMS_N][atom % ATOMS_N], sum, make_number(0, 0));
    }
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

/* Adds one step of the stage's product: to all atoms if `whole`, else to those inside the matrix from
 * `first_row` down. */
DEVICE void multiply_step(struct tile *tile, const struct stage *stage, int step, bool whole, int first_row)
{
    struct fragment right[ATOMS_N];
    UNROLL
    for (int j = 0; j < ATOMS_N; j++)
        right[j] =
            load_right(&tile->seat, &stage->b[atom_column(tile, j)], PITCH_N, step, tile->conjugates_b);
    UNROLL
    for (int i = 0; i < ATOMS_M; i++) {
        if (!whole && (atom_row(tile, i) < first_row || atom_row(tile, i) >= tile->rows)) continue;
        const struct fragment left = load_left(&tile->seat, &stage->a[atom_row(tile, i)], PITCH_M, step);
        UNROLL
        for (int j = 0; j < ATOMS_N; j++)
            if (whole || !USE_MATRIX_UNIT || j == 0 || atom_column(tile, j) < tile->columns)
                multiply_fragments(&tile->atoms[i][j], &left, &right[j]);
    }
}

/* A thread's first element of a tile of `matrix`, and whether its others lie inside. */
DEVICE number *sum_address(const struct tile *tile, const struct matrix *corner, int i, int j, int sum)
{
    const struct seat *seat = &tile->seat;
    return element(corner, atom_row(tile, i) + row_of_sum(seat, sum) - atom_row(tile, 0) - seat->row,
                   atom_column(tile, j) + column_of_sum(seat, sum) - atom_column(tile, 0) - seat->column);
}

DEVICE bool is_inside(const struct tile *tile, int i, int j, int sum)
{
    return atom_row(tile, i) + row_of_sum(&tile->seat, sum) < tile->rows &&
           atom_column(tile, j) + column_of_sum(&tile->seat, sum) < tile->columns;
}

/* `matrix`, with its origin at this thread's first sum. */
DEVICE struct matrix own_corner(const struct tile *tile, const struct matrix *matrix, int64_t row,
                                int64_t column)
{
    struct matrix corner = *matrix;
    corner.origin = element(matrix, row + atom_row(tile, 0) + tile->seat.row,
                            column + atom_column(tile, 0) + tile->seat.column);
    return corner;
}

/* out = alpha sums + beta c. All loads come before the first store, which may alias them, so that they are
 * in flight together. */
DEVICE void store_tile(struct tile *tile, const struct piece *piece, int64_t row)
{
    const number alpha = piece->alpha, beta = piece->beta;
    const bool adds = OPERATION == OP_GEMM && !is_zero(beta);
    const struct matrix out = own_corner(tile, &piece->out, row, piece->column);
    const struct matrix c = adds ? own_corner(tile, &piece->c, row, piece->column) : out;
    number results[ATOMS_M * ATOMS_N * 4];
    UNROLL
    for (int e = 0; e < ATOMS_M * ATOMS_N * 4; e++) {
        const int i = e / 4 % ATOMS_M, j = e / 4 / ATOMS_M, sum = e % 4;
        results[e] = multiply(alpha, sum_at(tile, i, j, sum));
        if (OPERATION != OP_GEMM) continue;
        const number old =
            adds && is_inside(tile, i, j, sum) ? *sum_address(tile, &c, i, j, sum) : make_number(0, 0);
        results[e] = multiply_add(beta, old, results[e]);
    }
    UNROLL
    for (int e = 0; e < ATOMS_M * ATOMS_N * 4; e++) {
        const int i = e / 4 % ATOMS_M, j = e / 4 / ATOMS_M, sum = e % 4;
        if (is_inside(tile, i, j, sum)) *sum_address(tile, &out, i, j, sum) = results[e];
    }
}
