/* Cholesky and LU on what the other suites' safe matrices never meet: ties, failures and bad conditioning. */
#include <math.h>
#include <stdlib.h>

#include "harness/harness.h"
#include "harness/streams.h"
#include "trial/each_kernel.h"
#include "trial/reference.h"

enum { A, IPIV };

#define DOUBLES(...) ON_DEVICE(double, __VA_ARGS__)
#define INTS(...) ON_DEVICE(int, __VA_ARGS__)
#define assert_holds(device, type, ...)                                                          \
    do {                                                                                         \
        const type expected[] = {__VA_ARGS__};                                                   \
        type found[COUNT_OF(expected)];                                                          \
        from_device(found, device, sizeof found);                                                \
        for (int i = 0; i < COUNT_OF(found); i++)                                                \
            if (found[i] != expected[i]) fail_msg("%s[%d] is %g", #device, i, (double)found[i]); \
    } while (0)

static struct stored_matrix input(struct fixture *fixture, int64_t problem, int operand)
{
    return stored_operand(fixture, fixture->buffers.before, problem, operand);
}

static struct stored_matrix output(const struct fixture *fixture, int64_t problem, int operand)
{
    return stored_operand(fixture, fixture->buffers.after, problem, operand);
}

static int64_t index_at(const struct fixture *fixture, int64_t problem, int operand, int64_t row)
{
    const struct stored_matrix indices = output(fixture, problem, operand);
    return (int64_t)value_at(&indices, row, 0);
}

static int64_t info_of(const struct fixture *fixture, int64_t problem)
{
    return index_at(fixture, problem, result_operand(&fixture->call), 0);
}

static bool is_unchanged(struct fixture *fixture, int64_t problem, int operand)
{
    const struct stored_matrix before = input(fixture, problem, operand),
                               after = output(fixture, problem, operand);
    FOR_EACH_ELEMENT (&before, i, j)
        if (value_at(&before, i, j) != value_at(&after, i, j)) return false;
    return true;
}

static bool finish(struct fixture *fixture, bool passed)
{
    if (!passed) print_trial(&fixture->trial, &fixture->call, stderr);
    destroy_fixture(fixture);
    return passed;
}

/* The incidence matrix of a random graph. Elimination keeps its elements among 0, 1 and -1, so the result is
 * exact, and nearly every step has a tie or a zero pivot. */
static void draw_graph(const struct stored_matrix *a, struct random *random)
{
    FOR_EACH_ELEMENT (a, i, j)
        set_value(a, i, j, (i + j) % 3 ? -0.0 : 0.0);
    for (int64_t j = 0; j < a->columns; j++) {
        set_value(a, random_below(random, a->rows), j, 1);
        set_value(a, random_below(random, a->rows), j, -1);
    }
}

static void swap_rows(const struct stored_matrix *a, int64_t first, int64_t second)
{
    for (int64_t j = 0; j < a->columns; j++) {
        const number displaced = value_at(a, first, j);
        set_value(a, first, j, value_at(a, second, j));
        set_value(a, second, j, displaced);
    }
}

/* Runs the textbook's elimination on the input, in place. */
static bool has_textbook_factors(struct fixture *fixture, int64_t problem)
{
    const struct stored_matrix a = input(fixture, problem, A);
    int64_t info = 0;
    for (int64_t k = 0; k < a.rows && k < a.columns; k++) {
        int64_t best = k;
        for (int64_t i = k; i < a.rows; i++)
            if (modulus(value_at(&a, i, k)) > modulus(value_at(&a, best, k))) best = i;
        if (index_at(fixture, problem, IPIV, k) != best + 1) return false;
        swap_rows(&a, k, best);
        if (value_at(&a, k, k) == 0 && !info) info = k + 1;
        for (int64_t i = k + 1; i < a.rows; i++) {
            if (value_at(&a, i, k) == 0) continue;
            set_value(&a, i, k, value_at(&a, i, k) / value_at(&a, k, k));
            for (int64_t j = k + 1; j < a.columns; j++)
                set_value(&a, i, j, value_at(&a, i, j) - value_at(&a, i, k) * value_at(&a, k, j));
        }
    }
    return info_of(fixture, problem) == info && is_unchanged(fixture, problem, A);
}

static void draw_wild_values(const struct stored_matrix *a, struct random *random)
{
    FOR_EACH_ELEMENT (a, i, j)
        set_value(a, i, j, RANDOM_OF(random, ((double[]){NAN, INFINITY, -INFINITY, 0, 1})));
}

static bool has_pivots_in_range(struct fixture *fixture, int64_t problem)
{
    const struct stored_matrix a = input(fixture, problem, A);
    for (int64_t k = 0; k < a.rows && k < a.columns; k++)
        if (index_at(fixture, problem, IPIV, k) <= k || index_at(fixture, problem, IPIV, k) > a.rows)
            return false;
    return true;
}

/* The first `wild` problems have NaN, Inf and zero instead. */
static bool pivots_as_lapack_does(shoal_handle handle, struct trial trial, int wild, struct random *random)
{
    struct fixture *fixture = create_fixture(&trial);
    for (int64_t problem = 0; problem < trial.call.batch_count; problem++) {
        const struct stored_matrix a = input(fixture, problem, A);
        (problem < wild ? draw_wild_values : draw_graph)(&a, random);
    }
    bool passed = run_fixture(handle, fixture) == shoal_status_success;
    for (int64_t problem = 0; problem < trial.call.batch_count; problem++)
        passed = passed && (problem < wild ? has_pivots_in_range : has_textbook_factors)(fixture, problem);
    return finish(fixture, passed);
}

static bool is_lu(const struct kernel *kernel)
{
    return kernel->operation == OP_GETRF;
}

static bool kernel_pivots_as_lapack_does(struct forced_kernel *forced)
{
    const struct kernel *kernel = forced->kernel;
    const struct problem_size size = {kernel->tile_m - 1, kernel->tile_m < 70 ? kernel->tile_m : 37, 0};
    return pivots_as_lapack_does(forced->handle, batch_trial(GETRF, kernel->type, STRIDED, size, 3), 1,
                                 &forced->random);
}

TEST(factorizations, every_lu_kernel_takes_the_first_largest_pivot_and_passes_zeros)
{
    visit_kernels((struct kernel_sweep){.visit = kernel_pivots_as_lapack_does, .wanted = is_lu});
}

static bool is_tall_lu(const struct kernel *kernel)
{
    return kernel->operation == OP_GETRF_TALL;
}

/* The last block is full, or has so few rows that it may run out of candidates. */
static bool blocks_agree_on_pivots(struct forced_kernel *forced)
{
    const struct kernel *kernel = forced->kernel;
    const int blocks = device_of(forced->handle)->cooperative_blocks < 5 ? 2 : 5;
    bool passed = true;
    for (int i = 0; passed && i < 4; i++) {
        const struct problem_size size = {blocks * kernel->tile_m - i % 2 * (kernel->tile_m - 2),
                                          kernel->tile_n + 7, 0};
        passed = pivots_as_lapack_does(forced->handle, batch_trial(GETRF, kernel->type, PLAIN, size, 1),
                                       i / 2, &forced->random);
    }
    return passed;
}

TEST(factorizations, the_blocks_of_a_tall_lu_do_so_together)
{
    visit_kernels((struct kernel_sweep){.visit = blocks_agree_on_pivots, .wanted = is_tall_lu});
}

TEST(factorizations, an_lu_made_of_parts_does_so_too)
{
    static const struct problem_size sizes[] = {{300, 290, 0}, {140, 400, 0}, {1100, 150, 0}};
    shoal_handle handle = new_handle();
    struct random random = {0};
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        struct trial trial = batch_trial(GETRF, i % 2 ? TYPE_C : TYPE_D, BATCHED, sizes[i], 2);
        trial.call.is_64 = i % 2;
        assert_true(pivots_as_lapack_does(handle, trial, 1, &random));
    }
}

static bool is_cholesky(const struct kernel *kernel)
{
    return kernel->operation == OP_POTRF;
}

static bool reports_bad_pivots(struct forced_kernel *forced)
{
    static const double pivots[] = {-1, NAN, 0};
    const struct kernel *kernel = forced->kernel;
    const int64_t n = kernel->max_m ? kernel->max_m : kernel->tile_m + 20, places[] = {n - 1, n / 2, 0};
    struct trial trial = batch_trial(POTRF, kernel->type, STRIDED, (struct problem_size){0, n, 0}, 4);
    set_options(&trial.call, random_below(&forced->random, 2));
    struct fixture *fixture = create_fixture(&trial);
    for (int i = 0; i < COUNT_OF(pivots); i++) {
        const struct stored_matrix a = input(fixture, i, A);
        set_value(&a, n - 1, n - 1, -1); /* a later failure must not hide the first */
        set_value(&a, places[i], places[i], pivots[i]);
    }
    bool passed = run_fixture(forced->handle, fixture) == shoal_status_success && info_of(fixture, 3) == 0;
    for (int i = 0; i < COUNT_OF(pivots); i++)
        passed = passed && info_of(fixture, i) == places[i] + 1;
    return finish(fixture, passed);
}

TEST(factorizations, every_cholesky_kernel_reports_the_first_bad_pivot)
{
    visit_kernels((struct kernel_sweep){.visit = reports_bad_pivots, .wanted = is_cholesky});
}

static bool inverts_by_itself(const struct kernel *kernel)
{
    return kernel->operation == OP_GETRS && kernel->max_m;
}

static bool reports_first_zero(struct forced_kernel *forced)
{
    const int64_t n = forced->kernel->max_m, places[] = {n - 1, n / 2, 0};
    const struct trial trial =
        batch_trial(GETRI, forced->kernel->type, STRIDED, (struct problem_size){0, n, 0}, 4);
    struct fixture *fixture = create_fixture(&trial);
    for (int i = 0; i < COUNT_OF(places); i++) {
        const struct stored_matrix a = input(fixture, i, A);
        set_value(&a, n - 1, n - 1, 0);
        set_value(&a, places[i], places[i], 0);
    }
    bool passed = run_fixture(forced->handle, fixture) == shoal_status_success && info_of(fixture, 3) == 0;
    for (int i = 0; i < COUNT_OF(places); i++)
        passed = passed && info_of(fixture, i) == places[i] + 1 && is_unchanged(fixture, i, A);
    return finish(fixture, passed && !is_unchanged(fixture, 3, A));
}

TEST(factorizations, every_inverting_kernel_reports_the_first_zero_and_keeps_the_factors)
{
    visit_kernels((struct kernel_sweep){.visit = reports_first_zero, .wanted = inverts_by_itself});
}

TEST(factorizations, small_failures_give_lapacks_results)
{
    shoal_handle handle = new_handle();
    int *info = INTS(9, 9, 9, 9, 9), *ipiv = INTS(0, 0, 0, 0);
    double *a = DOUBLES(NAN, 0, 0, 1, 4, NAN, 0, 1, 1, 1, 7, 1, 4, 2, 0, -1, 1, 0, 0, 1);
    assert_success(shoal_dpotrf_strided_batched(handle, shoal_fill_lower, 2, a, 2, 4, info, 5));
    assert_holds(info, int, 1, 2, 2, 2, 0);
    assert_holds(a + 10, double, 7);

    a = DOUBLES(1, 1, 1, 1, 1, 1, 1, 1, 1);
    assert_success(shoal_dgetrf(handle, 3, 3, a, 3, ipiv, info));
    assert_holds(a, double, 1, 1, 1, 1, 0, 0, 1, 0, 0);
    assert_holds(ipiv, int, 1, 2, 3);
    assert_holds(info, int, 2);

    a = DOUBLES(1, 0, 0, 0, 1, 0, 0, 1);
    assert_success(shoal_dgetrf_strided_batched(handle, 2, 2, a, 2, 4, ipiv, 2, info, 2));
    assert_holds(info, int, 2, 0);
    assert_success(shoal_dgetri_strided_batched(handle, 2, a, 2, 4, ipiv, 2, info + 2, 2));
    assert_holds(info + 2, int, 2, 0);
    assert_success(shoal_dgetrf(handle, 0, 0, NULL, 0, NULL, info));
    assert_holds(info, int, 0);
}

TEST(factorizations, tiny_and_huge_pivots_divide_correctly)
{
    static const int exponents[] = {-1070, 1018};
    shoal_handle handle = new_handle();
    int *info = INTS(9), *ipiv = INTS(0, 0);
    for (int i = 0; i < COUNT_OF(exponents); i++) {
        const double s = ldexp(1, exponents[i]), root = sqrt(s);
        double *a = DOUBLES(2 * s, 4 * s, 3 * s, 2 * s), *b = DOUBLES(8 * s, 8 * s);
        assert_success(shoal_dgesv(handle, 2, 1, a, 2, ipiv, b, 2, info));
        assert_holds(a, double, 4 * s, 0.5, 2 * s, 2 * s);
        assert_holds(b, double, 1, 2);
        a = DOUBLES(4 * s, 2 * s, 0, 17 * s);
        assert_success(shoal_dpotrf(handle, shoal_fill_lower, 2, a, 2, info));
        assert_holds(a, double, 2 * root, root, 0, 4 * root);
        assert_holds(info, int, 0);
    }
}

TEST(factorizations, a_pivot_outside_the_matrix_is_no_swap)
{
    static const struct problem_size sizes[] = {{0, 7, 3}, {0, 40, 1}, {0, 90, 20}};
    static const int bad_pivots[] = {0, -5, 1000001};
    shoal_handle handle = new_handle();
    for (int i = 0; i < 2 * COUNT_OF(sizes); i++) {
        const struct trial trial = batch_trial(i % 2 ? GETRI : GETRS, TYPE_D, STRIDED, sizes[i / 2], 1);
        struct fixture *sound = new_fixture(&trial), *fixture = new_fixture(&trial);
        const struct stored_matrix own_rows = input(sound, 0, IPIV), bad = input(fixture, 0, IPIV);
        FOR_EACH_ELEMENT (&bad, row, column) {
            set_value(&own_rows, row, column, row + 1);
            set_value(&bad, row, column, bad_pivots[row % COUNT_OF(bad_pivots)]);
        }
        assert_success(run_fixture(handle, sound));
        assert_success(run_fixture(handle, fixture));
        const int result = describe(&trial.call)->output;
        const struct stored_matrix expected = output(sound, 0, result), found = output(fixture, 0, result);
        FOR_EACH_ELEMENT (&expected, row, column)
            assert_true(value_at(&found, row, column) == value_at(&expected, row, column));
    }
}

TEST(factorizations, static_pivoting_replaces_and_counts_small_pivots)
{
    shoal_handle handle = new_handle();
    int *info = INTS(9);
    double *a = DOUBLES(-1e-9, 1, 0, 1, -2, 0, 0, 0, 3);
    assert_success(shoal_dgetrf_static(handle, 3, 3, &(double){0.5}, a, 3, info));
    assert_holds(a, double, -0.5, -2, 0, 1, 0.5, 0, 0, 0, 3);
    assert_holds(info, int, 2);
}

TEST(factorizations, a_failed_problem_keeps_its_output_and_spares_the_others)
{
    static const struct {
        enum routine routine;
        int kept;
    } cases[] = {{POSV, 1}, {GESV, 2}, {POTRI, A}, {GETRI, A}, {TRTRI_INPLACE, A}};
    static const struct problem_size sizes[] = {{0, 7, 1}, {0, 30, 5}, {0, 70, 1}, {0, 90, 6}};
    shoal_handle handle = new_handle();
    for (int i = 0; i < COUNT_OF(cases) * COUNT_OF(sizes) * 2; i++) {
        const int which = i / 2 / COUNT_OF(sizes), kept = cases[which].kept;
        const struct problem_size size = sizes[i / 2 % COUNT_OF(sizes)];
        const struct trial trial = batch_trial(cases[which].routine, i / 3 % STANDARD_TYPE_COUNT,
                                               i % 2 ? VBATCHED : STRIDED, size, 3);
        struct fixture *sound = new_fixture(&trial), *fixture = new_fixture(&trial);
        const struct stored_matrix a = input(fixture, 1, A);
        FOR_EACH_ELEMENT (&a, row, column)
            if (column == size.n - 2) set_value(&a, row, column, 0);
        assert_success(run_fixture(handle, sound));
        assert_success(run_fixture(handle, fixture));
        assert_int_equal(info_of(fixture, 1), size.n - 1);
        assert_true(is_unchanged(fixture, 1, kept));
        for (int problem = 0; problem < 3; problem += 2) {
            const struct stored_matrix expected = output(sound, problem, kept),
                                       found = output(fixture, problem, kept);
            assert_int_equal(info_of(fixture, problem), 0);
            FOR_EACH_ELEMENT (&expected, row, column)
                assert_true(value_at(&found, row, column) == value_at(&expected, row, column));
        }
    }
}

/* A squared-exponential kernel, with a condition number near the reciprocal of the jitter. The fixture's
 * check is LAPACK's bound on the backward error, element by element. */
static void factor_kernel_matrices(shoal_handle handle, struct trial trial)
{
    const double jitter = is_single(trial.call.type) ? 1e-3 : 1e-11;
    struct fixture *fixture = new_fixture(&trial);
    for (int64_t problem = 0; problem < trial.call.batch_count; problem++) {
        const struct stored_matrix a = input(fixture, problem, A);
        FOR_EACH_ELEMENT (&a, i, j)
            set_value(&a, i, j, exp(-pow(2.0 * (double)(i - j) / (double)a.rows, 2)) + (i == j) * jitter);
    }
    assert_success(queue_fixture(handle, fixture));
    assert_true(check_fixture(fixture, stream_of(handle)));
    const struct stored_matrix factors = output(fixture, 0, A);
    FOR_EACH_ELEMENT (&factors, i, j)
        assert_true(i <= j || modulus(value_at(&factors, i, j)) <= 1.001);
}

TEST(factorizations, badly_conditioned_matrices_have_small_backward_errors)
{
    static const enum routine routines[] = {POSV, GESV};
    static const int64_t orders[] = {13, 32, 60, 150};
    shoal_handle handle = new_handle();
    for (int i = 0; i < COUNT_OF(routines) * COUNT_OF(orders) * STANDARD_TYPE_COUNT; i++) {
        const struct problem_size size = {0, orders[i / STANDARD_TYPE_COUNT % COUNT_OF(orders)], 2};
        factor_kernel_matrices(handle,
                               batch_trial(routines[i / STANDARD_TYPE_COUNT / COUNT_OF(orders)],
                                           i % STANDARD_TYPE_COUNT, i % 3 ? BATCHED : VBATCHED, size, 2));
    }
    factor_kernel_matrices(handle, plain_trial(POTRF, TYPE_D, 0, 512, 0));
}
