/* Solves a banded system A x = b by the iteration x += M^-1 (b - A x), where M is A's diagonal blocks. The
 * blocks have mixed sizes, as supernodes or the unknowns of mesh cells do. Each is factored once as L L^T,
 * and applying M^-1 is then two calls, however many blocks and sizes there are. */
#include <math.h>

#include "check.h"

enum { BLOCKS = 60, LARGEST = 100, BANDWIDTH = 8, MOST_ITERATIONS = 50 };

static int sizes[BLOCKS], starts[BLOCKS + 1];

static double entry(int i, int j)
{
    return i == j ? 3 + i % 3 : abs(i - j) <= BANDWIDTH ? -pow(0.5, abs(i - j)) : 0;
}

/* r = b - A x, where b is all ones. Returns the largest entry, or NaN. */
static double find_residual(int n, const double *x, double *r)
{
    double largest = 0;
    for (int i = 0; i < n; i++) {
        r[i] = 1;
        for (int j = i > BANDWIDTH ? i - BANDWIDTH : 0; j < n && j <= i + BANDWIDTH; j++)
            r[i] -= entry(i, j) * x[j];
        if (isnan(r[i]) || fabs(r[i]) > largest) largest = fabs(r[i]);
    }
    return largest;
}

/* The block's Cholesky factor, on the device. */
static double *factor(int start, int n)
{
    static double l[LARGEST * LARGEST];
    for (int j = 0; j < n; j++)
        for (int i = j; i < n; i++) {
            double rest = entry(start + i, start + j);
            for (int k = 0; k < j; k++)
                rest -= l[i + k * n] * l[j + k * n];
            l[i + j * n] = i == j ? sqrt(rest) : rest / l[j + j * n];
        }
    return upload(l, (int64_t)n * n, sizeof *l);
}

/* The arguments of a variable-size call. They are all on the device, and are set up once. */
struct preconditioner {
    shoal_int *sizes, *ones;
    const double **factors;
    double **segments; /* each block's part of the vector */
};

static void apply(shoal_handle handle, const struct preconditioner *m)
{
    check(shoal_dtrsv_vbatched(handle, shoal_fill_lower, shoal_operation_none, shoal_diagonal_non_unit,
                               m->sizes, m->factors, m->sizes, m->segments, m->ones, BLOCKS));
    check(shoal_dtrsv_vbatched(handle, shoal_fill_lower, shoal_operation_transpose, shoal_diagonal_non_unit,
                               m->sizes, m->factors, m->sizes, m->segments, m->ones, BLOCKS));
}

int main(void)
{
    for (int b = 0; b < BLOCKS; b++) {
        sizes[b] = b % 10 == 9 ? LARGEST - b : 1 + b * 7 % 24;
        starts[b + 1] = starts[b] + sizes[b];
    }
    const int n = starts[BLOCKS];
    static double x[BLOCKS * LARGEST], r[BLOCKS * LARGEST];

    shoal_handle handle;
    check(shoal_create_handle(&handle));
    /* The sizes do not change, so no call need wait for them to be checked. */
    check(shoal_set_size_check(handle, shoal_size_check_deferred));

    double *z = upload(r, n, sizeof *r), *factors[BLOCKS], *segments[BLOCKS];
    int ones[BLOCKS];
    for (int b = 0; b < BLOCKS; b++) {
        factors[b] = factor(starts[b], sizes[b]);
        segments[b] = z + starts[b];
        ones[b] = 1;
    }
    const struct preconditioner m = {upload(sizes, BLOCKS, sizeof *sizes), upload(ones, BLOCKS, sizeof *ones),
                                     upload(factors, BLOCKS, sizeof *factors),
                                     upload(segments, BLOCKS, sizeof *segments)};

    int iterations = 0;
    double residual = find_residual(n, x, r);
    for (; residual > 1e-12 && iterations < MOST_ITERATIONS; iterations++) {
        check(shoal_set_vector(n, sizeof *r, r, 1, z, 1));
        apply(handle, &m);
        check(shoal_get_vector(n, sizeof *r, z, 1, r, 1));
        for (int i = 0; i < n; i++)
            x[i] += r[i];
        residual = find_residual(n, x, r);
    }
    check(shoal_get_size_error(handle));
    printf("%d unknowns in %d blocks: residual %.1e after %d iterations\n", n, BLOCKS, residual, iterations);

    for (int b = 0; b < BLOCKS; b++)
        shoal_free(factors[b]);
    shoal_free(m.sizes);
    shoal_free(m.ones);
    shoal_free(m.factors);
    shoal_free(m.segments);
    shoal_free(z);
    shoal_destroy_handle(handle);
    return residual <= 1e-12 ? EXIT_SUCCESS : EXIT_FAILURE;
}
