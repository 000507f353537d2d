/* Sums of TILE_M rows of a matrix, each times one vector, at the speed of memory.
 *
 * A group's lanes form a grid of ROW_LANES x TERM_LANES, which is laid over the matrix ROWS x DEPTH times in
 * a step. A lane starts all its loads before it uses one: that many bytes in flight fill the memory bus with
 * loads of single elements, so alignment does not matter. The lanes of a row add up in shared memory. */

enum { ROWS = TILE_M / ROW_LANES, TERM_LANES = LANES / ROW_LANES, STEP = TERM_LANES * DEPTH };
enum { ROWS_OUTSIDE = OPERATION == OP_GEMV_T }; /* the inner loop runs along memory, where that is known */

STATIC_ASSERT(TILE_M % ROW_LANES == 0 && LANES % ROW_LANES == 0, "the grid covers the tile evenly");
STATIC_ASSERT(GROUPS == 1 || LANES <= 32, "a group is a block, or lies within a warp");

struct seat {
    int row, term;
};

struct terms {
    number of[ROWS][DEPTH];
};

struct partial_sums {
    number of[TILE_M][TERM_LANES + 1]; /* padded, to spread the rows over the banks */
};

DEVICE void group_sync(void)
{
    if (GROUPS == 1)
        block_sync();
    else
        warp_sync();
}

/* Neighbouring lanes read neighbouring elements. */
DEVICE struct seat take_seat(int lane, bool down)
{
    const struct seat seat = {down ? lane % ROW_LANES : lane / TERM_LANES,
                              down ? lane / ROW_LANES : lane % TERM_LANES};
    return seat;
}

/* The step at (row, term) of a matrix that has `rows` and `count` terms from there on. The rest is zero. */
DEVICE void fetch_terms(struct terms *terms, const struct matrix *a, struct seat seat, int64_t row,
                        int64_t term, int rows, int count)
{
    const int64_t row_step = ROW_LANES * a->row_step, term_step = TERM_LANES * a->column_step;
    const int outer = ROWS_OUTSIDE ? ROWS : DEPTH, inner = ROWS * DEPTH / outer;
    const number *line = element(a, row + seat.row, term + seat.term);
    UNROLL
    for (int o = 0; o < outer; o++) {
        const number *from = line;
        UNROLL
        for (int n = 0; n < inner; n++) {
            const int i = ROWS_OUTSIDE ? o : n, j = ROWS_OUTSIDE ? n : o;
            terms->of[i][j] =
                load_if(i * ROW_LANES < rows - seat.row && j * TERM_LANES < count - seat.term, from);
            from += ROWS_OUTSIDE ? term_step : row_step;
            if (TRIANGULAR) OPAQUE_POINTER(from);
        }
        line += ROWS_OUTSIDE ? row_step : term_step;
        OPAQUE_POINTER(line);
    }
}

/* `x` is the step's first factor. */
DEVICE void add_terms(number sums[ROWS], const struct terms *terms, struct seat seat, const number *x,
                      int64_t x_step, bool conjugated, int count)
{
    number factors[DEPTH];
    x += seat.term * x_step;
    UNROLL
    for (int j = 0; j < DEPTH; j++, x += TERM_LANES * x_step) {
        OPAQUE_POINTER(x);
        factors[j] = load_if(j * TERM_LANES < count - seat.term, x);
    }
    LOADS_FIRST();
    UNROLL
    for (int j = 0; j < DEPTH; j++) {
        UNROLL
        for (int i = 0; i < ROWS; i++)
            sums[i] = multiply_add(terms->of[i][j], conjugate_if(conjugated, factors[j]), sums[i]);
    }
}

DEVICE void clear_sums(number sums[ROWS])
{
    UNROLL
    for (int i = 0; i < ROWS; i++)
        sums[i] = make_number(0, 0);
}

DEVICE void post_sums(struct partial_sums *partials, const number sums[ROWS], struct seat seat)
{
    UNROLL
    for (int i = 0; i < ROWS; i++)
        partials->of[seat.row + i * ROW_LANES][seat.term] = sums[i];
    group_sync();
}

/* A row's total, in each of the `adders` neighbouring lanes that ask for it. */
DEVICE number total_of(const struct partial_sums *partials, int row, int lane, int adders)
{
    const number *own = &partials->of[row][lane % adders];
    number total = own[0];
    UNROLL
    for (int j = adders; j < TERM_LANES; j += adders)
        total = add(total, own[j]);
    UNROLL
    for (int mask = 1; mask < adders; mask *= 2)
        total = add(total, shuffle_xor(total, mask));
    return total;
}
