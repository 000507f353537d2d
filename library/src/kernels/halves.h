/* trtri for twice the order that a group of lanes holds, with each element moved once. The group makes the
 * three parts of the inverse in turn, each by substitution:
 *
 *     A11 X11 = I        A22 X21 = -A21 X11        A22 X22 = I
 */

STATIC_ASSERT(OPERATION == OP_TRTRI && ORDER == LANES, "a lane takes a column of each half");

enum { FIRST_TRIANGLE, RECTANGLE, SECOND_TRIANGLE };
enum { ROWS_AT_ONCE = 4 };

/* A part as a piece of its own. Only a triangle has a k. */
DEVICE struct piece part_of(const struct piece *piece, int which)
{
    const int row = which == FIRST_TRIANGLE ? 0 : ORDER, column = which == SECOND_TRIANGLE ? ORDER : 0;
    struct piece part = *piece;
    part.m = piece->m > row ? least(piece->m - row, ORDER) : 0;
    part.n = which == RECTANGLE ? (int64_t)ORDER : part.m;
    part.k = which == RECTANGLE ? 0 : part.m;
    if (part.m > 0) {
        part.a.origin = element(&piece->a, row, column);
        part.out.origin = element(&piece->out, row, column);
    }
    return part;
}

/* The panel holds A21, and x this lane's column of X11. Both become -A21 X11. */
DEVICE void form_right_side(number x[ORDER], number *panel, int lane)
{
    ROLLED
    for (number *rows = panel; rows < panel + ORDER * PANEL_PITCH; rows += ROWS_AT_ONCE * PANEL_PITCH) {
        number sums[ROWS_AT_ONCE];
        UNROLL
        for (int i = 0; i < ROWS_AT_ONCE; i++) {
            sums[i] = make_number(0, 0);
            UNROLL
            for (int k = 0; k < ORDER; k++)
                sums[i] = multiply_add(rows[i * PANEL_PITCH + k], x[k], sums[i]);
        }
        warp_sync();
        UNROLL
        for (int i = 0; i < ROWS_AT_ONCE; i++)
            rows[i * PANEL_PITCH + lane] = negate(sums[i]);
    }
    UNROLL
    for (int i = 0; i < ORDER; i++)
        x[i] = panel[i * PANEL_PITCH + lane];
}

DEVICE void compute(const struct piece *piece, struct chain *chain, char *shared)
{
    const int group = thread_index() / LANES, lane = thread_index() % LANES;
    struct folded_triangle *triangle = &((struct work *)shared)->triangles[group];
    number *panel = ((struct work *)shared)->panels[group];
    (void)chain;

    number x[ORDER];
    ROLLED
    for (int which = FIRST_TRIANGLE; which <= SECOND_TRIANGLE; which++) {
        const struct piece part = part_of(piece, which);
        if (which != SECOND_TRIANGLE) {
            const struct piece divisor =
                part_of(piece, which == RECTANGLE ? SECOND_TRIANGLE : FIRST_TRIANGLE);
            fetch_triangle(&divisor, triangle->elements, lane);
            if (which == RECTANGLE) move_panel(&part, &part.a, panel, lane, false);
            copy_commit();
            copy_wait(0);
            if (lane < divisor.k)
                triangle->pivots[lane] = make_pivot(triangle->elements[triangle_index(lane, lane)]);
            warp_sync();
        }
        if (which == RECTANGLE) {
            form_right_side(x, panel, lane);
        } else {
            UNROLL
            for (int i = 0; i < ORDER; i++)
                x[i] = make_number((real)(i == lane), 0);
        }
        substitute(x, triangle->elements, triangle->pivots);
        UNROLL
        for (int i = 0; i < ORDER; i++)
            panel[i * PANEL_PITCH + lane] = x[i];
        warp_sync();
        move_panel(&part, &part.out, panel, lane, true);
        warp_sync();
    }
}
