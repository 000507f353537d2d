/* Solves with badly conditioned and badly scaled triangles are as accurate as substitution. Diagonally
 * dominant triangles, which the other suites use, would hide a kernel that inverts blocks. */
#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include "harness/harness.h"
#include "trial/each_kernel.h"
#include "trial/reference.h"

enum { LARGEST_ORDER = 512 };

/* The Cholesky factor of a squared-exponential kernel matrix with a tiny jitter. Its leading blocks are the
 * factors of smaller such matrices. */
static long double cholesky_factor(int64_t row, int64_t column)
{
    static long double factor[LARGEST_ORDER][LARGEST_ORDER];
    const long double length_scale = 12, jitter = 1e-10L;
    for (int i = 0; i <= row && factor[row][row] == 0; i++)
        for (int j = 0; j <= i && factor[i][i] == 0; j++) {
            long double rest = expl(-powl((i - j) / length_scale, 2) / 2) + (i == j) * jitter;
            for (int k = 0; k < j; k++)
                rest -= factor[i][k] * factor[j][k];
            factor[i][j] = i == j ? sqrtl(rest) : rest / factor[j][j];
        }
    /* Far from the diagonal it fades into the subnormal range, where no method is accurate to an epsilon. */
    return fabsl(factor[row][column]) < 1e-20L ? 0 : factor[row][column];
}

static long double scale_of(int64_t index)
{
    return ldexpl(1.3L, random_below(&(struct random){index}, 61) - 30);
}

/* A lower triangle, whose rows and columns may be scaled by up to 2^30 either way. */
struct triangle {
    const char *name;
    int64_t order;
    long double (*element)(int64_t row, int64_t column);
    bool scaled;
};

/* Its condition number grows exponentially with its order. */
static long double dense_random(int64_t row, int64_t column)
{
    const double value = random_real(&(struct random){row * LARGEST_ORDER + column});
    return row == column ? value + copysign(0.5, value) : value;
}

static const struct triangle triangles[] = {
    {"a Cholesky factor", LARGEST_ORDER, cholesky_factor, false},
    {"a dense random triangle", 150, dense_random, false},
    {"a badly scaled triangle", 150, dense_random, true},
};

static number phase(enum type type, int64_t index)
{
    return is_complex(type) ? cexpl(I * (long double)index) : 1;
}

static struct matrix make_lower(const struct triangle *triangle, enum type type, int64_t order)
{
    const struct matrix lower = zero_matrix(order, order);
    for (int64_t i = 0; i < order; i++) {
        const number row_factor = phase(type, i) * (triangle->scaled ? scale_of(i) : 1);
        for (int64_t j = 0; j <= i; j++) {
            static const number turns[] = {1, I, -1, -I};
            const number element = triangle->element(i, j) * row_factor * turns[is_complex(type) * j % 4];
            *at(lower, i, j) = rounded(type, triangle->scaled ? element * scale_of(~j) : element);
        }
    }
    return lower;
}

/* A right-hand side with a solution of modest size is the one that exposes an inverted block. */
static struct matrix make_right_sides(const struct triangle *triangle, struct matrix lower, enum type type,
                                      int64_t count)
{
    struct random random = {0};
    const struct matrix b = zero_matrix(lower.rows, count);
    for (int64_t j = 0; j < count; j++)
        for (int64_t k = 0; k < lower.rows; k++) {
            const long double x = random_real(&random) / (triangle->scaled ? scale_of(~k) : 1);
            for (int64_t i = k; i < lower.rows; i++)
                *at(b, i, j) += *at(lower, i, k) * x;
            *at(b, k, j) = rounded(type, *at(b, k, j));
        }
    return b;
}

/* Frees x. */
static double backward_error(struct matrix lower, struct matrix x, struct matrix b, enum type type)
{
    struct residual residual = {0};
    add_term(&residual, 1, (struct matrix[]){lower, x}, 2, type);
    add_term(&residual, -1, &b, 1, type);
    const double error = find_worst(residual, type).error;
    free(x.elements);
    return error;
}

/* Forward substitution, rounded to the type after each operation. */
static double error_of_substitution(struct matrix lower, struct matrix b, enum type type)
{
    const struct matrix x = {b.rows, b.columns, copy_of(b.elements, b.rows * b.columns * sizeof(number))};
    for (int64_t j = 0; j < x.columns; j++)
        for (int64_t k = 0; k < x.rows; k++) {
            const number solved = *at(x, k, j) = rounded(type, *at(x, k, j) / *at(lower, k, k));
            for (int64_t i = k + 1; i < x.rows; i++)
                *at(x, i, j) = rounded(type, *at(x, i, j) - rounded(type, *at(lower, i, k) * solved));
        }
    return backward_error(lower, x, b, type);
}

/* Stores the system so that, whatever the options are, substitution meets it in the same order. */
static void store_system(struct fixture *fixture, struct matrix lower, struct matrix b)
{
    const struct call *call = &fixture->call;
    const bool right = call->side == shoal_side_right,
               transposed = right != (call->trans_a != shoal_operation_none);
    const bool backwards = (call->uplo == shoal_fill_upper) != transposed;
    const int64_t last = lower.rows - 1;
    const struct stored_matrix a = stored_operand(fixture, fixture->buffers.before, 0, 0);
    FOR_EACH_ELEMENT (&a, i, j) {
        const int64_t row = transposed ? j : i, column = transposed ? i : j;
        const number value = backwards ? *at(lower, last - row, last - column) : *at(lower, row, column);
        store_number(a.type, element_at(&a, i, j),
                     call->trans_a == shoal_operation_conjugate_transpose ? conjl(value) : value);
    }
    const struct stored_matrix stored_b = stored_operand(fixture, fixture->buffers.before, 0, 1);
    FOR_EACH_ELEMENT (&stored_b, i, j) {
        const int64_t row = right ? j : i;
        store_number(a.type, element_at(&stored_b, i, j),
                     *at(b, backwards ? last - row : row, right ? i : j));
    }
}

enum { RIGHT_SIDES = 4 };

struct system {
    struct matrix lower, b;
    double bound;
};

/* Most kernels take the same order, so each system is made once. */
static const struct system *system_of(const struct triangle *triangle, enum type type, int64_t order)
{
    static struct system systems[COUNT_OF(triangles)][STANDARD_TYPE_COUNT][LARGEST_ORDER + 1];
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    struct system *system = &systems[triangle - triangles][type][order];
    pthread_mutex_lock(&lock);
    if (!system->lower.elements) {
        system->lower = make_lower(triangle, type, order);
        system->b = make_right_sides(triangle, system->lower, type, RIGHT_SIDES);
        system->bound = 4 * fmax(1, error_of_substitution(system->lower, system->b, type));
    }
    pthread_mutex_unlock(&lock);
    return system;
}

static bool solves_accurately(struct forced_kernel *forced, const struct triangle *triangle)
{
    const struct kernel *kernel = forced->kernel;
    const int64_t order = kernel->max_m && kernel->max_m < triangle->order ? kernel->max_m : triangle->order;
    const struct system *system = system_of(triangle, kernel->type, order);
    const int non_unit_options = random_below(&forced->random, kernel_option_count(kernel) / 2);
    const struct trial trial =
        kernel_trial(kernel, non_unit_options, PLAIN, (struct problem_size){order, RIGHT_SIDES, 0}, 1);
    struct fixture *fixture = create_fixture(&trial);
    store_system(fixture, system->lower, system->b);
    const bool ran = run_fixture(forced->handle, fixture) == shoal_status_success;
    const double error = ran ? find_worst(residual_of(fixture, 0), kernel->type).error : INFINITY;
    const bool accurate = error <= system->bound && isfinite(system->bound);
    if (!accurate || test_options.verbose)
        fprintf(stderr, "%s of order %d: a backward error of %.2f epsilon, where %.2f is allowed\n",
                triangle->name, (int)order, error, system->bound);
    if (!accurate) print_trial(&trial, &fixture->call, stderr);
    destroy_fixture(fixture);
    return accurate;
}

static bool solves_all_accurately(struct forced_kernel *forced)
{
    for (int i = 0; i < COUNT_OF(triangles); i++)
        if (!solves_accurately(forced, &triangles[i])) return false;
    return true;
}

TEST(accuracy, every_solver_is_within_four_times_substitution)
{
    visit_kernels((struct kernel_sweep){.visit = solves_all_accurately, .wanted = is_solver});
}

TEST(accuracy, the_bound_would_expose_an_inverted_block)
{
    enum { ORDER = 32 };
    const struct system *system = system_of(&triangles[0], TYPE_D, ORDER);
    const struct matrix lower = {ORDER, ORDER, copy_of(system->lower.elements, sizeof(number[ORDER][ORDER]))};
    const struct matrix inverse = invert_triangle(lower, false, ORDER), x = zero_matrix(ORDER, RIGHT_SIDES);
    for (int j = 0; j < RIGHT_SIDES; j++)
        for (int i = 0; i < ORDER; i++)
            for (int k = 0; k <= i; k++)
                *at(x, i, j) += rounded(TYPE_D, *at(inverse, i, k)) * *at(system->b, k, j);
    free(inverse.elements);
    assert_true(backward_error(system->lower, x, system->b, TYPE_D) > system->bound);
}
