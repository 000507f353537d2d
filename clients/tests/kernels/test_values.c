/* Zeros, NaN, infinities and extreme pivots, and the small cases that other libraries have got wrong. */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/harness.h"
#include "harness/streams.h"
#include "trial/each_kernel.h"
#include "trial/reference.h"

static void set_element(struct fixture *fixture, int operand, int64_t row, int64_t column, double value)
{
    const struct stored_matrix stored = stored_operand(fixture, fixture->buffers.before, 0, operand);
    store_number(stored.type, element_at(&stored, row, column), value);
}

/* Of the output's first column. */
static number output_at(const struct fixture *fixture, int64_t problem, int64_t row)
{
    const struct stored_matrix stored =
        stored_operand(fixture, fixture->buffers.after, problem, describe(&fixture->call)->output);
    return load_number(stored.type, element_at(&stored, row, 0));
}

static void run_and_check(shoal_handle handle, struct fixture *fixture)
{
    assert_success(queue_fixture(handle, fixture));
    assert_true(check_fixture(fixture, NULL));
}

static struct fixture *small_fixture(const struct call *call, int64_t m, int64_t n, int64_t count)
{
    const struct trial trial =
        batch_trial(call->routine, call->type, call->layout, (struct problem_size){m, n, 1}, count);
    return new_fixture(&trial);
}

TEST(values, a_beta_of_zero_overwrites_nan)
{
    shoal_handle handle = new_handle();
    FOR_EACH_ENTRY_POINT (call) {
        if (!takes_argument(&call, "beta") || operand_count(&call) != 3 || call.routine == GEAM) continue;
        struct fixture *fixture = small_fixture(&call, 1, 1, 1);
        set_input(fixture, 0, 0, 2, 0);
        set_input(fixture, 0, 1, 3, 0);
        set_input(fixture, 0, 2, NAN, 0);
        run_and_check(handle, fixture);
        assert_true(output_at(fixture, 0, 0) == (strstr(describe(&call)->name, "2k") ? 12 : 6));
    }
}

static struct fixture *run_with_scalars(shoal_handle handle, struct trial trial, enum scalar_source source)
{
    trial.scalars = source;
    struct fixture *fixture = new_fixture(&trial);
    set_input(fixture, 0, describe(&trial.call)->output, INFINITY, -0.0);
    assert_success(run_fixture(handle, fixture));
    return fixture;
}

TEST(values, scalars_on_the_device_give_the_same_bits_as_on_the_host)
{
    static const double scalars[][2] = {{0, 1}, {-0.0, 1}, {0, 0}, {0, -1}, {1, 1}, {1, 0}};
    shoal_handle handle = new_handle();
    int compared = 0;
    FOR_EACH_ENTRY_POINT (call)
        for (int i = 0; takes_argument(&call, "alpha") && i < 2 * COUNT_OF(scalars); i++, compared++) {
            struct trial trial =
                batch_trial(call.routine, call.type, call.layout, (struct problem_size){5, 3, i % 2 * 4}, 1);
            trial.alpha = scalars[i / 2][0];
            trial.beta = scalars[i / 2][1];
            if (!have_same_output(run_with_scalars(handle, trial, HOST_SCALARS), 0,
                                  run_with_scalars(handle, trial, DEVICE_SCALARS), 0))
                fail_msg("%s, with alpha %g and beta %g", function_name(&call).text, scalars[i / 2][0],
                         scalars[i / 2][1]);
        }
    assert_true(compared > 1000);
}

static bool divides_within_rounding(struct forced_kernel *forced)
{
    const double unit = forced->kernel->type == TYPE_S ? FLT_EPSILON / 2 : DBL_EPSILON / 2;
    bool right = true;
    for (int pivot = 41; pivot <= 55 && right; pivot += 2) {
        const struct trial trial = kernel_trial(forced->kernel, 0, PLAIN, (struct problem_size){1, 2, 0}, 1);
        struct fixture *fixture = create_fixture(&trial);
        set_element(fixture, 0, 0, 0, pivot);
        set_element(fixture, 1, 0, 0, pivot == 55 ? INFINITY : pivot);
        right = run_fixture(forced->handle, fixture) == shoal_status_success;
        const double quotient = (double)creall(output_at(fixture, 0, 0));
        right = right && (pivot == 55 ? quotient == INFINITY : fabs(quotient - 1) <= unit);
        destroy_fixture(fixture);
    }
    return right;
}

static bool is_real_solver(const struct kernel *kernel)
{
    return is_solver(kernel) && !is_complex(kernel->type);
}

TEST(values, a_real_number_over_itself_is_one_within_a_rounding_and_inf_stays_inf)
{
    visit_kernels((struct kernel_sweep){.visit = divides_within_rounding, .wanted = is_real_solver});
}

TEST(values, gemv_with_no_columns_leaves_y_alone)
{
    shoal_handle handle = new_handle();
    const double zero = 0, seven = 7;
    double *y = on_device(&seven, sizeof seven), after = 0;
    assert_success(shoal_dgemv(handle, shoal_operation_none, 1, 0, &seven, y, 1, y, 1, &zero, y, 1));
    from_device(&after, y, sizeof after);
    assert_true(after == 7);
}

TEST(values, a_zero_pivot_gives_nan_and_success)
{
    shoal_handle handle = new_handle();
    FOR_EACH_ENTRY_POINT (call) {
        if (call.routine != TRSM && call.routine != TRSV) continue;
        for (int options = 0; options < option_count(&call) / 2;
             options++) { /* the rest have a unit diagonal */
            struct fixture *fixture = small_fixture(&call, 1, 1, 1);
            set_options(&fixture->call, options);
            set_input(fixture, 0, 0, 0, 0);
            set_input(fixture, 0, 1, 0, 0);
            assert_success(run_fixture(handle, fixture));
            assert_true(isnan(creall(output_at(fixture, 0, 0))));
        }
    }
}

TEST(values, the_least_subnormal_and_a_huge_complex_number_divide_to_one)
{
    shoal_handle handle = new_handle();
    const number pivots[STANDARD_TYPE_COUNT] = {FLT_TRUE_MIN, DBL_TRUE_MIN, 1e30 + 1e30 * I,
                                                1e300 + 1e300 * I};
    FOR_EACH_ENTRY_POINT (call) {
        if (call.routine != TRSM && call.routine != TRSV) continue;
        struct fixture *fixture = small_fixture(&call, 1, 1, 1);
        set_input(fixture, 0, 0, pivots[call.type], 0);
        set_input(fixture, 0, 1, pivots[call.type], 0);
        run_and_check(handle, fixture);
        assert_true(modulus(output_at(fixture, 0, 0) - 1) <= is_complex(call.type) * epsilon_of(call.type));
    }
}

TEST(values, a_stride_of_zero_shares_the_triangle)
{
    shoal_handle handle = new_handle();
    for (enum type type = 0; type < STANDARD_TYPE_COUNT; type++) {
        struct trial trial = batch_trial(TRSM, type, STRIDED, (struct problem_size){1, 1, 0}, 2);
        trial.shared_input = true;
        struct fixture *fixture = new_fixture(&trial);
        assert_int_equal(fixture->call.operands[0].stride, 0);
        set_input(fixture, 0, 0, 2, 0);
        set_input(fixture, 0, 1, 2, 0);
        set_input(fixture, 1, 1, 4, 0);
        run_and_check(handle, fixture);
        assert_true(output_at(fixture, 0, 0) == 1);
        assert_true(output_at(fixture, 1, 0) == 2);
    }
}

TEST(values, trmm_is_the_same_in_place_and_apart)
{
    shoal_handle handle = new_handle();
    FOR_EACH_ENTRY_POINT (call)
        for (int in_place = 0; call.routine == TRMM && in_place < 2; in_place++) {
            struct trial trial = batch_trial(TRMM, call.type, call.layout, (struct problem_size){2, 1, 0}, 1);
            trial.in_place = in_place;
            struct fixture *fixture = new_fixture(&trial);
            set_input(fixture, 0, 0, 1, 2);
            set_element(fixture, 0, 1, 1, 3);
            set_input(fixture, 0, 1, 1, 1);
            run_and_check(handle, fixture);
            assert_true(output_at(fixture, 0, 0) == 1 && output_at(fixture, 0, 1) == 5);

            trial.call.m.value = trial.call.n.value = 257;
            if ((int)call.layout == (int)call.type) assert_true(run_trial(handle, &trial));
        }
}

TEST(values, each_problem_of_ger_has_its_own_alpha)
{
    shoal_handle handle = new_handle();
    const double alphas[] = {2, 0, 3}, one = 1;
    double sums[3] = {0}, *a = on_device(sums, sizeof sums);
    const double *x = on_device(&one, sizeof one);
    const double *const *inputs = on_device((const double *[]){x, x, x}, 3 * sizeof x);
    double *const *outputs = on_device((double *[]){a, a + 1, a + 2}, 3 * sizeof a);
    assert_success(shoal_set_pointer_mode(handle, shoal_pointer_mode_device));
    assert_success(shoal_set_batch_alpha_stride(handle, 1));
    assert_success(shoal_dger_batched(handle, 1, 1, on_device(alphas, sizeof alphas), inputs, 1, inputs, 1,
                                      outputs, 1, 3));
    from_device(sums, a, sizeof sums);
    assert_memory_equal(sums, alphas, sizeof alphas);
}

TEST(values, an_empty_problem_is_skipped_and_arrays_need_no_spare_entry)
{
    shoal_handle handle = new_handle();
    FOR_EACH_ENTRY_POINT (call) {
        if (call.layout != VBATCHED) continue;
        struct trial trial =
            batch_trial(call.routine, call.type, VBATCHED, (struct problem_size){3, 2, 2}, 3);
        memcpy(trial.sizes, (struct problem_size[]){{1, 1, 2}, {0, 2, 2}, {3, 1, 2}},
               3 * sizeof *trial.sizes);
        if (!takes_argument(&call, "m")) trial.sizes[1].n = 0;
        trial.size_count = 3;
        trial.isolation = GUARD_AFTER;
        assert_true(run_trial(handle, &trial));
    }
}

TEST(values, each_problem_has_its_own_alignment)
{
    shoal_handle handle = new_handle();
    FOR_EACH_ENTRY_POINT (call) {
        if (call.layout == PLAIN) continue;
        struct trial trial =
            batch_trial(call.routine, call.type, call.layout, (struct problem_size){4, 4, 4}, 8);
        struct fixture *aligned = new_fixture(&trial);
        trial.misalignment = 1;
        struct fixture *shifted = new_fixture(&trial);
        run_and_check(handle, aligned);
        run_and_check(handle, shifted);
        for (int problem = 0; problem < 8; problem++)
            assert_true(have_same_output(aligned, problem, shifted, problem));
    }
}

TEST(values, every_routine_honours_an_alpha_of_zero)
{
    shoal_handle handle = new_handle();
    FOR_EACH_ENTRY_POINT (call) {
        if (!takes_argument(&call, "alpha")) continue;
        struct trial trial = scratch_trial(&call);
        trial.alpha = 0;
        assert_success(force_kernel(handle, NULL, NO_OPTION));
        if (call.type == TYPE_S) force_scratch_user(handle, &call);
        for (trial.scalars = HOST_SCALARS; trial.scalars <= DEVICE_SCALARS; trial.scalars++)
            assert_true(run_trial(handle, &trial));
    }
}

/* The rest hold for each kernel. */

static struct problem_size two_tile_size(const struct forced_kernel *forced)
{
    const struct kernel *kernel = forced->kernel;
    const struct problem_size size = {kernel->max_m ? kernel->max_m : kernel->tile_m + 3,
                                      kernel->tile_n < 16 ? kernel->tile_n + 2 : 11,
                                      forced->option == SPLIT ? 520 : 19};
    return with_sums_to_split(forced, size);
}

static struct trial two_tile_trial(struct forced_kernel *forced, int64_t count)
{
    const int number = random_below(&forced->random, kernel_option_count(forced->kernel));
    struct trial trial = kernel_trial(forced->kernel, number, BATCHED, two_tile_size(forced), count);
    trial.seed = random_bits(&forced->random);
    return trial;
}

static bool honours_zero_alpha(struct forced_kernel *forced)
{
    struct trial trial = two_tile_trial(forced, 1);
    trial.alpha = 0;
    trial.scalars = DEVICE_SCALARS;
    if (!run_trial(forced->handle, &trial)) return false;
    trial.beta = -0.5;
    return !takes_argument(&trial.call, "beta") || run_trial(forced->handle, &trial);
}

TEST(values, no_kernel_reads_its_inputs_when_alpha_is_zero)
{
    visit_kernels((struct kernel_sweep){.visit = honours_zero_alpha});
}

static bool divides_by_extremes(struct forced_kernel *forced)
{
    const enum type type = forced->kernel->type;
    const bool single = epsilon_of(type) == FLT_EPSILON;
    const long double least = single ? FLT_TRUE_MIN : DBL_TRUE_MIN, most = single ? FLT_MAX : DBL_MAX;
    const number pivots[] = {
        least,        most, -3 * least + 5 * least * I, most / 2 - most / 2 * I, least + most * I,
        least * 1001, 1,    sqrtl(most) * (2 + 3 * I),  sqrtl(least) * (3 + I)};
    struct trial trial = two_tile_trial(forced, 1);
    trial.call.diag = shoal_diagonal_non_unit;
    struct fixture *fixture = create_fixture(&trial);
    const struct stored_matrix a = stored_operand(fixture, fixture->buffers.before, 0, 0);
    const struct stored_matrix b = stored_operand(fixture, fixture->buffers.before, 0, 1);
    FOR_EACH_ELEMENT (&a, i, j)
        store_number(type, element_at(&a, i, j), i == j ? pivots[i % COUNT_OF(pivots)] : 0);
    FOR_EACH_ELEMENT (&b, i, j)
        store_number(type, element_at(&b, i, j),
                     pivots[(trial.call.side == shoal_side_left ? i : j) % COUNT_OF(pivots)]);
    const bool right = queue_fixture(forced->handle, fixture) == shoal_status_success &&
                       check_fixture(fixture, stream_of(forced->handle));
    destroy_fixture(fixture);
    return right;
}

TEST(values, every_solver_divides_by_subnormal_and_huge_pivots)
{
    visit_kernels((struct kernel_sweep){.visit = divides_by_extremes, .wanted = is_solver});
}

/* Which right-hand side an element of B, or of the output, belongs to. */
static int64_t side_of(const struct call *call, bool is_output, int64_t row, int64_t column)
{
    const bool transposed = call->routine == GEMM && !is_output && call->trans_b != shoal_operation_none;
    return call->side == shoal_side_right || transposed ? row : column;
}

static bool has_right_hand_sides(const struct call *call)
{
    return call->side ? call->routine != DGMM
                      : call->routine == GEMM || call->routine == GER || call->routine == GERU ||
                            call->routine == GERC;
}

enum { SPOILED_PROBLEM = 1, NAN_SIDE = 0, INFINITE_SIDE = 2 };

static void spoil(struct fixture *fixture)
{
    set_input(fixture, SPOILED_PROBLEM, 0, NAN, INFINITY);
    if (!has_right_hand_sides(&fixture->call)) return;
    const int operand = fixture->call.routine == TRSM_INV ? 2 : 1;
    const struct stored_matrix b = stored_operand(fixture, fixture->buffers.before, 0, operand);
    FOR_EACH_ELEMENT (&b, i, j) {
        const int64_t side = side_of(&fixture->call, false, i, j);
        if (side == NAN_SIDE || side == INFINITE_SIDE)
            store_number(b.type, element_at(&b, i, j), side == NAN_SIDE ? NAN : INFINITY);
    }
}

static bool is_spoiled_only_where_it_must_be(const struct fixture *fixture, char *clean, int64_t problem)
{
    const struct call *call = &fixture->call;
    const struct stored_matrix now =
        stored_operand(fixture, fixture->buffers.after, problem, describe(call)->output);
    const struct stored_matrix before = stored_operand(fixture, clean, problem, describe(call)->output);
    FOR_EACH_ELEMENT (&now, i, j) {
        const int64_t side = side_of(call, true, i, j);
        const bool spoiled =
            problem == 0 && has_right_hand_sides(call) && (side == NAN_SIDE || side == INFINITE_SIDE);
        const number value = load_number(now.type, element_at(&now, i, j));
        if (spoiled ? isfinite(modulus(value)) : value != load_number(now.type, element_at(&before, i, j))) {
            fprintf(stderr, "problem %d has %Lg at (%d, %d)\n", (int)problem, creall(value), (int)i, (int)j);
            print_trial(&fixture->trial, call, stderr);
            return false;
        }
    }
    return true;
}

static bool confines_nan(struct forced_kernel *forced)
{
    const struct trial trial = two_tile_trial(forced, 3);
    struct fixture *fixture = create_fixture(&trial);
    bool right = run_fixture(forced->handle, fixture) == shoal_status_success;
    char *clean = copy_of(fixture->buffers.after, fixture->buffers.bytes);
    spoil(fixture);
    right = right && run_fixture(forced->handle, fixture) == shoal_status_success &&
            is_spoiled_only_where_it_must_be(fixture, clean, 0) &&
            is_spoiled_only_where_it_must_be(fixture, clean, 2);
    free(clean);
    destroy_fixture(fixture);
    return right;
}

/* The cpu back end's cooperative launches are too small for three problems. */
static bool takes_a_batch(const struct kernel *kernel)
{
    return !(backend_is_cpu() && kernel->needs & COOPERATIVE_LAUNCH);
}

TEST(values, no_kernel_lets_nan_into_another_right_hand_side_or_problem)
{
    visit_kernels((struct kernel_sweep){.visit = confines_nan, .wanted = takes_a_batch});
}

static bool is_trmm(const struct kernel *kernel)
{
    return kernel->operation == OP_TRMM;
}

/* The last row of a tile lies under the most zeros of a lower triangle. */
static bool confines_infinity(struct forced_kernel *forced)
{
    enum { DIAGONAL_BLOCK = 16 };
    const int64_t order = two_tile_size(forced).m, row = order - 1 - order % forced->kernel->tile_m;
    struct trial trial =
        batch_trial(TRMM, forced->kernel->type, BATCHED, (struct problem_size){order, 3, 0}, 1);
    trial.call.side = shoal_side_left;
    trial.call.uplo = shoal_fill_lower;
    trial.call.trans_a = shoal_operation_none;
    struct fixture *fixture = create_fixture(&trial);
    const struct stored_matrix b = stored_operand(fixture, fixture->buffers.before, 0, 1);
    store_number(b.type, element_at(&b, row, 0), INFINITY);
    bool right = run_fixture(forced->handle, fixture) == shoal_status_success;
    const struct stored_matrix out =
        stored_operand(fixture, fixture->buffers.after, 0, describe(&fixture->call)->output);
    for (int64_t i = 0; right && i <= row; i++) {
        const bool is_finite = isfinite(modulus(load_number(out.type, element_at(&out, i, 0))));
        right = i == row ? !is_finite : is_finite || row - i < DIAGONAL_BLOCK;
    }
    destroy_fixture(fixture);
    return right;
}

TEST(values, an_infinity_in_trmm_spoils_at_most_15_rows_above_it)
{
    visit_kernels((struct kernel_sweep){.visit = confines_infinity, .wanted = is_trmm});
}

TEST(values, a_hermitian_diagonal_is_read_and_written_as_real)
{
    shoal_handle handle = new_handle();
    const double one = 1;
    const shoal_double_complex unit = {1, 0}, zero = {0, 0};
    double complex c, y;
    void *a = on_device(&(double complex){0.1 + 0.3 * I}, sizeof c),
         *on_c = on_device(&(double complex){1 + 5 * I}, sizeof c);
    assert_success(
        shoal_zherk(handle, shoal_fill_lower, shoal_operation_none, 1, 1, &one, a, 1, &one, on_c, 1));
    from_device(&c, on_c, sizeof c);
    assert_true(fabs(creal(c) - 1.1) < 1e-15 && cimag(c) == 0);

    a = on_device((double[]){2, NAN}, sizeof y);
    assert_success(shoal_zhemv(handle, shoal_fill_upper, 1, &unit, a, 1,
                               on_device((double[]){1, 1}, sizeof y), 1, &zero, on_c, 1));
    from_device(&y, on_c, sizeof y);
    assert_true(y == 2 + 2 * I);
}
