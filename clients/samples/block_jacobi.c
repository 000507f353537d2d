/* Solves a banded system A x = b by the iteration x += M^-1 (b - A x), where M is A's diagonal blocks. The
 * blocks have mixed sizes, as supernodes or the unknowns of mesh cells do. Each is factored once as L L^T,
 * and applying M^-1 is then two calls, however many blocks and sizes there are.
 *
 * The sizes never change, so a batch plan remembers them, and a whole step is one graph. */
#include <math.h>

#include "check.h"

enum { BLOCKS = 60, LARGEST = 100, MOST_UNKNOWNS = BLOCKS * LARGEST, BANDWIDTH = 8, STEPS = 50 };

static double entry(int i, int j)
{
    return i == j ? 3 + i % 3 : abs(i - j) <= BANDWIDTH ? -pow(0.5, abs(i - j)) : 0;
}

/* The largest entry of b - A x, where b is all ones, or NaN. */
static double residual_of(int n, const double *x)
{
    double largest = 0;
    for (int i = 0; i < n; i++) {
        double r = 1;
        for (int j = i > BANDWIDTH ? i - BANDWIDTH : 0; j < n && j <= i + BANDWIDTH; j++)
            r -= entry(i, j) * x[j];
        if (isnan(r) || fabs(r) > largest) largest = fabs(r);
    }
    return largest;
}

static double *upload_block(int start, int n)
{
    static double block[LARGEST * LARGEST];
    for (int i = 0; i < n * n; i++)
        block[i] = entry(start + i % n, start + i / n);
    return upload(block, (int64_t)n * n, sizeof *block);
}

/* All on the device, and set up once. */
struct system {
    int n;
    double *band, *b, *x, *r;
    shoal_int *sizes, *ones;
    void *factors;
    double **segments; /* each block's part of r */
};

static struct system set_up(double *factors[BLOCKS])
{
    static double band[MOST_UNKNOWNS][BANDWIDTH + 1], b[MOST_UNKNOWNS], zeros[MOST_UNKNOWNS];
    int sizes[BLOCKS], ones[BLOCKS], n = 0;
    double *segments[BLOCKS], *r = upload(zeros, MOST_UNKNOWNS, sizeof *r);
    for (int i = 0; i < BLOCKS; n += sizes[i++]) {
        sizes[i] = i % 10 == 9 ? LARGEST - i : 1 + i * 7 % 24;
        ones[i] = 1;
        factors[i] = upload_block(n, sizes[i]);
        segments[i] = r + n;
    }
    for (int j = 0; j < n; j++) {
        b[j] = 1;
        for (int below = 0; below <= BANDWIDTH; below++)
            band[j][below] = entry(j + below, j);
    }
    return (struct system){n,
                           upload(band, n, sizeof *band),
                           upload(b, n, sizeof *b),
                           upload(zeros, n, sizeof *zeros),
                           r,
                           upload(sizes, BLOCKS, sizeof *sizes),
                           upload(ones, BLOCKS, sizeof *ones),
                           upload(factors, BLOCKS, sizeof *factors),
                           upload(segments, BLOCKS, sizeof *segments)};
}

static void step(shoal_handle handle, const struct system *s)
{
    const double one = 1, minus_one = -1;
    const shoal_fill lower = shoal_fill_lower;
    check(shoal_dcopy(handle, s->n, s->b, 1, s->r, 1));
    check(shoal_dsbmv(handle, lower, s->n, BANDWIDTH, &minus_one, s->band, BANDWIDTH + 1, s->x, 1, &one, s->r,
                      1));
    check(shoal_dtrsv_vbatched(handle, lower, shoal_operation_none, shoal_diagonal_non_unit, s->sizes,
                               s->factors, s->sizes, s->segments, s->ones, BLOCKS));
    check(shoal_dtrsv_vbatched(handle, lower, shoal_operation_transpose, shoal_diagonal_non_unit, s->sizes,
                               s->factors, s->sizes, s->segments, s->ones, BLOCKS));
    check(shoal_daxpy(handle, s->n, &one, s->r, 1, s->x, 1));
}

/* Returns the microseconds that a step takes. */
static double iterate(shoal_handle handle, void *stream, const struct system *system)
{
    void *graph, *begin, *end;
    double us;
    step(handle, system); /* the plan studies the sizes, which it cannot do during a capture */
    check(shoal_begin_capture(stream));
    step(handle, system);
    check(shoal_end_capture(stream, &graph));

    check(shoal_create_event(&begin));
    check(shoal_create_event(&end));
    check(shoal_record_event(begin, stream));
    for (int i = 0; i < STEPS; i++)
        check(shoal_launch_graph(graph, stream));
    check(shoal_record_event(end, stream));
    check(shoal_synchronize_event(end));
    check(shoal_get_elapsed_us(begin, end, &us));
    shoal_destroy_event(begin);
    shoal_destroy_event(end);
    shoal_destroy_graph(graph);
    return us / STEPS;
}

int main(void)
{
    shoal_handle handle;
    shoal_batch_plan plan;
    void *stream;
    check(shoal_create_handle(&handle));
    check(shoal_create_stream(&stream));
    check(shoal_set_stream(handle, stream));
    check(shoal_create_batch_plan(handle, &plan));
    check(shoal_set_batch_plan(handle, plan));

    static double x[MOST_UNKNOWNS];
    double *factors[BLOCKS];
    const struct system system = set_up(factors);
    shoal_int *info = upload((shoal_int[BLOCKS]){0}, BLOCKS, sizeof *info);
    check(shoal_dpotrf_vbatched(handle, shoal_fill_lower, system.sizes, system.factors, system.sizes, info,
                                BLOCKS));
    const double us = iterate(handle, stream, &system);
    check(shoal_get_vector(system.n, sizeof *x, system.x, 1, x, 1));
    const double residual = residual_of(system.n, x);
    printf("%d unknowns in %d blocks: residual %.1e after %d steps of %.1f us\n", system.n, BLOCKS, residual,
           STEPS + 1, us);

    void *const arrays[] = {system.band, system.b,       system.x,        system.r, system.sizes,
                            system.ones, system.factors, system.segments, info};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        shoal_free(arrays[i]);
    for (int i = 0; i < BLOCKS; i++)
        shoal_free(factors[i]);
    shoal_destroy_batch_plan(plan);
    shoal_destroy_handle(handle);
    shoal_destroy_stream(stream);
    return residual <= 1e-12 ? EXIT_SUCCESS : EXIT_FAILURE;
}
