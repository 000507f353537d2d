/* Solves the 7-point Laplacian on an n x n x n grid by a multifrontal Cholesky factorization.
 *
 *     sample-multifrontal [n]
 *
 * Nested dissection halves the grid by a plane, each half by another, and so on. A box's front has its
 * plane's unknowns, and those just outside its faces:
 *
 *     own     | L11         |      potrf   L11 L11^T = A11
 *     faces   | L21  update |      trsm    L21 = A21 L11^-T
 *                                  syrk    update -= L21 L21^T, which is then added to the parent's front
 *
 * The fronts of a level are independent, so each step is one variable-size call. The planes are numbered so
 * that every face is a range of unknowns. Then all the scattering is by blocks, and needs no kernel of our
 * own. */
#include <math.h>
#include <stdbool.h>

#include "check.h"

enum { AXES = 3, LEAF_SIDE = 4, LARGEST_N = 128, MOST_LEVELS = 16, MOST_RANGES = 1 + 2 * AXES, NO_AXIS = -1 };

struct box {
    int low[AXES], end[AXES];
};

#define FOR_EACH_POINT(p, box)                                                \
    for (int p[AXES] = {0, 0, (box).low[2]}; (p)[2] < (box).end[2]; (p)[2]++) \
        for ((p)[1] = (box).low[1]; (p)[1] < (box).end[1]; (p)[1]++)          \
            for ((p)[0] = (box).low[0]; (p)[0] < (box).end[0]; (p)[0]++)

/* Consecutive unknowns, and their first row in a front. */
struct range {
    int first, count, row;
    int side; /* two fronts of a level share a face only from opposite sides */
};

struct front {
    struct box box, own;
    struct range ranges[MOST_RANGES]; /* ascending, so its own come first */
    int range_count, rows;
    double *panel, *update, *work; /* on the device; the panel is L11 above L21 */
};

/* One problem of a variable-size call, and the device arrays for all of them. */
enum { M, N, LDA, LDB, SIZES };
enum { A, B, C, X, Y, POINTERS };
struct problem {
    shoal_int sizes[SIZES];
    double *pointers[POINTERS];
};
struct batch {
    int count;
    const shoal_int *sizes[SIZES];
    void *pointers[POINTERS];
};

static struct {
    int n, last_level, numbered;
    int *unknown;         /* of each point */
    struct front *fronts; /* a heap: the children of i are 2 i and 2 i + 1 */
    struct level {
        struct batch fronts, children[2], faces[2];
        double *updates;
        size_t update_count;
    } levels[MOST_LEVELS];
    double *panels, *x;
    size_t panel_count;
    struct batch entries; /* of the matrix: B is each one's place in a panel, and A its value */
    shoal_int *ones, *info;
    void *owned[MOST_LEVELS * 5 * (SIZES + POINTERS) + 32];
    int owned_count;
} solver;

static void *host_array(size_t count, size_t size)
{
    void *array = calloc(count + 1, size);
    if (!array) fputs("out of host memory\n", stderr), exit(EXIT_FAILURE);
    return array;
}

static void *keep(void *device)
{
    return solver.owned[solver.owned_count++] = device;
}

static void *device_array(size_t count, size_t size)
{
    void *device;
    check(shoal_malloc(&device, (count + 1) * size));
    return keep(device);
}

static struct batch upload_batch(const struct problem *problems, int count)
{
    struct batch batch = {.count = count};
    shoal_int *sizes = host_array(count, sizeof *sizes);
    double **pointers = host_array(count, sizeof *pointers);
    for (int which = 0; which < SIZES; which++) {
        for (int i = 0; i < count; i++)
            sizes[i] = problems[i].sizes[which];
        batch.sizes[which] = keep(upload(sizes, count + 1, sizeof *sizes));
    }
    for (int which = 0; which < POINTERS; which++) {
        for (int i = 0; i < count; i++)
            pointers[i] = problems[i].pointers[which];
        batch.pointers[which] = keep(upload(pointers, count + 1, sizeof *pointers));
    }
    free(sizes);
    free(pointers);
    return batch;
}

/* ---- The ordering and the tree ---- */

static bool is_in_grid(const int p[AXES])
{
    for (int axis = 0; axis < AXES; axis++)
        if (p[axis] < 0 || p[axis] >= solver.n) return false;
    return true;
}

static int *unknown_at(const int p[AXES])
{
    return &solver.unknown[(p[2] * solver.n + p[1]) * solver.n + p[0]];
}

/* Neighbour 2 axis + side of p. */
static int neighbour(const int p[AXES], int which)
{
    int q[AXES] = {p[0], p[1], p[2]};
    q[which / 2] += which % 2 ? 1 : -1;
    return is_in_grid(q) ? *unknown_at(q) : -1;
}

static struct box slice(struct box box, int axis, int low, int end)
{
    box.low[axis] = low;
    box.end[axis] = end;
    return box;
}

/* Numbers both halves, and then what parts them. A plane, which is flat along one axis, is dissected as the
 * boxes on its sides are. */
static void dissect(struct box box, int level, int flat_axis, int front)
{
    const int axis = level % AXES, middle = (box.low[axis] + box.end[axis]) / 2;
    const bool is_leaf = level == solver.last_level;
    if (!is_leaf && axis == flat_axis) {
        dissect(box, level + 1, flat_axis, 0);
        return;
    }
    const struct box own = is_leaf ? box : slice(box, axis, middle, middle + 1);
    if (!is_leaf) {
        dissect(slice(box, axis, box.low[axis], middle), level + 1, flat_axis, 2 * front);
        dissect(slice(box, axis, middle + 1, box.end[axis]), level + 1, flat_axis, 2 * front + 1);
    }
    if (flat_axis == NO_AXIS) solver.fronts[front] = (struct front){.box = box, .own = own};
    if (flat_axis == NO_AXIS && !is_leaf) {
        dissect(own, level + 1, axis, 0);
        return;
    }
    FOR_EACH_POINT (p, own)
        *unknown_at(p) = solver.numbered++;
}

static void add_range(struct front *front, struct box box, int side)
{
    if (!is_in_grid(box.low)) return;
    struct range range = {.first = solver.numbered, .side = side};
    FOR_EACH_POINT (p, box) {
        if (*unknown_at(p) < range.first) range.first = *unknown_at(p);
        range.count++;
    }
    int place = front->range_count++;
    for (; place > 0 && front->ranges[place - 1].first > range.first; place--)
        front->ranges[place] = front->ranges[place - 1];
    front->ranges[place] = range;
}

static void find_rows(struct front *front)
{
    const struct box box = front->box;
    add_range(front, front->own, 0);
    for (int axis = 0; axis < AXES; axis++) {
        add_range(front, slice(box, axis, box.low[axis] - 1, box.low[axis]), 0);
        add_range(front, slice(box, axis, box.end[axis], box.end[axis] + 1), 1);
    }
    for (int i = 0; i < front->range_count; front->rows += front->ranges[i++].count)
        front->ranges[i].row = front->rows;
}

static int row_of(const struct front *front, int unknown)
{
    const struct range *range = front->ranges;
    while (unknown >= range->first + range->count)
        range++;
    return range->row + unknown - range->first;
}

static int face_rows(const struct front *front)
{
    return front->rows - front->ranges->count;
}

static int ld_at(const struct front *front, int column)
{
    return column < front->ranges->count ? front->rows : face_rows(front);
}

static double *element(const struct front *front, int row, int column)
{
    const int own = front->ranges->count;
    return column < own ? front->panel + row + (size_t)column * front->rows
                        : front->update + (row - own) + (size_t)(column - own) * face_rows(front);
}

/* ---- The memory and the batches ---- */

#define FOR_EACH_FRONT(f, level) \
    for (struct front *f = solver.fronts + (1 << (level)); (f) < solver.fronts + (2 << (level)); (f)++)

/* An update is needed only until its parent has it, so the levels take two buffers in turn. */
static void place_fronts(void)
{
    size_t most_updates = 0, work_count = 0;
    for (int level = 0; level <= solver.last_level; level++)
        FOR_EACH_FRONT (front, level) {
            find_rows(front);
            solver.panel_count += (size_t)front->rows * front->ranges->count;
            solver.levels[level].update_count += (size_t)face_rows(front) * face_rows(front);
            if (solver.levels[level].update_count > most_updates)
                most_updates = solver.levels[level].update_count;
            work_count += face_rows(front);
        }
    double *buffers = device_array(2 * most_updates, sizeof(double)),
           *work = device_array(work_count, sizeof *work);
    double *panel = solver.panels = device_array(solver.panel_count, sizeof *panel);
    for (int level = 0; level <= solver.last_level; level++) {
        double *update = solver.levels[level].updates = buffers + level % 2 * most_updates;
        FOR_EACH_FRONT (front, level) {
            front->panel = panel, panel += (size_t)front->rows * front->ranges->count;
            front->update = update, update += (size_t)face_rows(front) * face_rows(front);
            front->work = work, work += face_rows(front);
        }
    }
}

static struct batch list_fronts(int level, struct problem *problems)
{
    int count = 0;
    FOR_EACH_FRONT (front, level) {
        const int own = front->ranges->count;
        problems[count++] = (struct problem){
            {face_rows(front), own, front->rows, face_rows(front)},
            {front->panel, front->panel + own, front->update, solver.x + front->ranges->first, front->work}};
    }
    return upload_batch(problems, count);
}

/* The blocks A of a child's update, and the blocks B of its parent that they are added to. */
static struct batch list_children(int level, int which, struct problem *problems)
{
    int count = 0;
    FOR_EACH_FRONT (parent, level) {
        const struct front *child = &solver.fronts[2 * (parent - solver.fronts) + which];
        for (const struct range *i = child->ranges + 1; i < child->ranges + child->range_count; i++)
            for (const struct range *j = child->ranges + 1; j <= i; j++) {
                const int row = row_of(parent, i->first), column = row_of(parent, j->first);
                problems[count++] =
                    (struct problem){{i->count, j->count, face_rows(child), ld_at(parent, column)},
                                     {element(child, i->row, j->row), element(parent, row, column)}};
            }
    }
    return upload_batch(problems, count);
}

/* Each face's part X of the solution, and its part Y of the front's work vector. */
static struct batch list_faces(int level, int side, struct problem *problems)
{
    int count = 0;
    FOR_EACH_FRONT (front, level)
        for (const struct range *face = front->ranges + 1; face < front->ranges + front->range_count; face++)
            if (face->side == side)
                problems[count++] = (struct problem){
                    {[N] = face->count},
                    {[X] = solver.x + face->first, [Y] = front->work + face->row - front->ranges->count}};
    return upload_batch(problems, count);
}

static struct batch list_entries(struct problem *problems)
{
    double *values = keep(upload((double[]){2 * AXES, -1}, 2, sizeof *values));
    int count = 0;
    for (const struct front *front = solver.fronts + 1; front < solver.fronts + (2 << solver.last_level);
         front++)
        FOR_EACH_POINT (p, front->own) {
            const int column = row_of(front, *unknown_at(p));
            problems[count++] = (struct problem){.pointers = {values, element(front, column, column)}};
            for (int which = 0; which < 2 * AXES; which++)
                if (neighbour(p, which) > *unknown_at(p))
                    problems[count++] = (struct problem){
                        .pointers = {values + 1, element(front, row_of(front, neighbour(p, which)), column)}};
        }
    return upload_batch(problems, count);
}

static void analyse(int n)
{
    solver.n = n;
    for (int side = n; side > LEAF_SIDE; side /= 2)
        solver.last_level += AXES;
    const int unknowns = n * n * n, fronts = 2 << solver.last_level;
    solver.unknown = host_array(unknowns, sizeof *solver.unknown);
    solver.fronts = host_array(fronts, sizeof *solver.fronts);
    dissect((struct box){.end = {n, n, n}}, 0, NO_AXIS, 1);
    place_fronts();
    solver.x = device_array(unknowns, sizeof *solver.x);
    solver.info = device_array(fronts, sizeof *solver.info);

    struct problem *problems =
        host_array((size_t)(1 + AXES) * unknowns + 8 * (size_t)fronts, sizeof *problems);
    solver.entries = list_entries(problems);
    for (int level = 0; level <= solver.last_level; level++) {
        solver.levels[level].fronts = list_fronts(level, problems);
        for (int i = 0; i < 2; i++) {
            if (level < solver.last_level)
                solver.levels[level].children[i] = list_children(level, i, problems);
            solver.levels[level].faces[i] = list_faces(level, i, problems);
        }
    }
    free(problems);
    shoal_int *ones = host_array((size_t)AXES * fronts, sizeof *ones);
    for (int i = 0; i < AXES * fronts; i++)
        ones[i] = 1;
    solver.ones = keep(upload(ones, (int64_t)AXES * fronts, sizeof *ones));
    free(ones);
}

/* ---- The numerical work ---- */

static const double one = 1, zero = 0, minus_one = -1;
static const shoal_fill lower = shoal_fill_lower;
static const shoal_operation as_is = shoal_operation_none, transposed = shoal_operation_transpose;
static const shoal_diagonal non_unit = shoal_diagonal_non_unit;

static void assemble(shoal_handle handle, void *stream, int level)
{
    const struct level *parents = &solver.levels[level];
    check(shoal_memset_async(parents->updates, 0, parents->update_count * sizeof(double), stream));
    /* Both children add to their parent's plane, so they take turns. */
    for (const struct batch *c = parents->children; c < parents->children + 2; c++)
        check(shoal_dgeam_vbatched(handle, as_is, as_is, c->sizes[M], c->sizes[N], &one, c->pointers[A],
                                   c->sizes[LDA], &one, c->pointers[B], c->sizes[LDB], c->pointers[B],
                                   c->sizes[LDB], c->count));
}

static void factor_fronts(shoal_handle handle, int level)
{
    const struct batch *f = &solver.levels[level].fronts;
    check(shoal_dpotrf_vbatched(handle, lower, f->sizes[N], f->pointers[A], f->sizes[LDA],
                                solver.info + (1 << level), f->count));
    check(shoal_dtrsm_vbatched(handle, shoal_side_right, lower, transposed, non_unit, f->sizes[M],
                               f->sizes[N], &one, f->pointers[A], f->sizes[LDA], f->pointers[B],
                               f->sizes[LDA], f->count));
    check(shoal_dsyrk_vbatched(handle, lower, as_is, f->sizes[M], f->sizes[N], &minus_one, f->pointers[B],
                               f->sizes[LDA], &one, f->pointers[C], f->sizes[LDB], f->count));
}

static double microseconds_between(void *begin, void *end)
{
    double us;
    check(shoal_synchronize_event(end));
    check(shoal_get_elapsed_us(begin, end, &us));
    return us;
}

/* Returns the microseconds of potrf, trsm and syrk. */
static double factor(shoal_handle handle, void *stream, void *events[MOST_LEVELS][2])
{
    check(shoal_memset_async(solver.panels, 0, solver.panel_count * sizeof(double), stream));
    check(shoal_copy_matrix_batched(handle, 1, 1, sizeof(double), solver.entries.pointers[A], 1,
                                    solver.entries.pointers[B], 1, solver.entries.count));
    for (int level = solver.last_level; level >= 0; level--) {
        assemble(handle, stream, level);
        check(shoal_record_event(events[level][0], stream));
        factor_fronts(handle, level);
        check(shoal_record_event(events[level][1], stream));
    }
    double us = 0;
    for (int level = 0; level <= solver.last_level; level++)
        us += microseconds_between(events[level][0], events[level][1]);
    return us;
}

/* x = L^-T L^-1 x: up the tree, and down again. */
static void solve(shoal_handle handle)
{
    const shoal_int *ones = solver.ones;
    for (int i = solver.last_level; i >= 0; i--) {
        const struct level *level = &solver.levels[i];
        const struct batch *f = &level->fronts;
        check(shoal_dtrsv_vbatched(handle, lower, as_is, non_unit, f->sizes[N], f->pointers[A], f->sizes[LDA],
                                   f->pointers[X], ones, f->count));
        check(shoal_dgemv_vbatched(handle, as_is, f->sizes[M], f->sizes[N], &one, f->pointers[B],
                                   f->sizes[LDA], f->pointers[X], ones, &zero, f->pointers[Y], ones,
                                   f->count));
        for (const struct batch *s = level->faces; s < level->faces + 2; s++)
            check(shoal_daxpy_vbatched(handle, s->sizes[N], &minus_one, s->pointers[Y], ones, s->pointers[X],
                                       ones, s->count));
    }
    for (const struct level *level = solver.levels; level <= solver.levels + solver.last_level; level++) {
        const struct batch *f = &level->fronts;
        for (const struct batch *s = level->faces; s < level->faces + 2; s++)
            check(shoal_dcopy_vbatched(handle, s->sizes[N], s->pointers[X], ones, s->pointers[Y], ones,
                                       s->count));
        check(shoal_dgemv_vbatched(handle, transposed, f->sizes[M], f->sizes[N], &minus_one, f->pointers[B],
                                   f->sizes[LDA], f->pointers[Y], ones, &one, f->pointers[X], ones,
                                   f->count));
        check(shoal_dtrsv_vbatched(handle, lower, transposed, non_unit, f->sizes[N], f->pointers[A],
                                   f->sizes[LDA], f->pointers[X], ones, f->count));
    }
}

/* The largest of |b - A x| / (|b| + |A| |x|), or NaN. */
static double backward_error(const double *b, const double *x)
{
    double largest = 0;
    FOR_EACH_POINT (p, solver.fronts[1].box) {
        const int i = *unknown_at(p);
        double residual = b[i] - 2 * AXES * x[i], size = fabs(b[i]) + 2 * AXES * fabs(x[i]);
        for (int which = 0; which < 2 * AXES; which++)
            if (neighbour(p, which) >= 0)
                residual += x[neighbour(p, which)], size += fabs(x[neighbour(p, which)]);
        if (isnan(residual) || fabs(residual) > largest * size) largest = fabs(residual) / size;
    }
    return largest;
}

int main(int argc, char **argv)
{
    char *end = "";
    const long n = argc > 1 ? strtol(argv[1], &end, 10) : 11;
    if (argc > 2 || *end || n < 1 || n > LARGEST_N)
        return fprintf(stderr, "usage: sample-multifrontal [n], with n from 1 to %d\n", LARGEST_N),
               EXIT_FAILURE;

    shoal_handle handle;
    shoal_batch_plan plan;
    void *stream, *events[MOST_LEVELS][2];
    check(shoal_create_handle(&handle));
    check(shoal_create_stream(&stream));
    check(shoal_set_stream(handle, stream));
    check(shoal_create_batch_plan(handle, &plan));
    check(shoal_set_batch_plan(handle, plan));
    for (int i = 0; i < 2 * MOST_LEVELS; i++)
        check(shoal_create_event(&events[i / 2][i % 2]));
    analyse((int)n);

    const int unknowns = solver.numbered;
    double *b = host_array(unknowns, sizeof *b), *x = host_array(unknowns, sizeof *x), dense_us = 0,
           solve_us = 0;
    for (int i = 0; i < unknowns; i++)
        b[i] = 2 + sin(i);
    for (int round = 0; round < 2; round++) { /* in the first, the plan studies the sizes */
        dense_us = factor(handle, stream, events);
        check(shoal_set_vector(unknowns, sizeof *b, b, 1, solver.x, 1));
        check(shoal_record_event(events[0][0], stream));
        solve(handle);
        check(shoal_record_event(events[0][1], stream));
        solve_us = microseconds_between(events[0][0], events[0][1]);
    }
    check(shoal_get_vector(unknowns, sizeof *x, solver.x, 1, x, 1));
    const double error = backward_error(b, x);
    printf("%d unknowns in %d levels: potrf, trsm and syrk %.2f ms, solve %.2f ms, backward error %.1e\n",
           unknowns, solver.last_level + 1, dense_us / 1000, solve_us / 1000, error);

    shoal_destroy_batch_plan(plan);
    shoal_destroy_handle(handle);
    for (int i = 0; i < 2 * MOST_LEVELS; i++)
        shoal_destroy_event(events[i / 2][i % 2]);
    shoal_destroy_stream(stream);
    for (int i = 0; i < solver.owned_count; i++)
        shoal_free(solver.owned[i]);
    free(b), free(x), free(solver.unknown), free(solver.fronts);
    return error <= 1e-13 ? EXIT_SUCCESS : EXIT_FAILURE;
}
