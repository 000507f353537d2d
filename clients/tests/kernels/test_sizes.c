/* Counts and lengths beyond what one grid dimension, one pass or one chain holds. */
#include <string.h>

#include "harness/harness.h"
#include "trial/each_kernel.h"
#include "trial/reference.h"

enum { PAST_A_GRID = 65537 };

static bool is_one_or_zero(const struct stored_matrix *stored, int64_t row, int64_t column)
{
    return load_number(stored->type, element_at(stored, row, column)) == (row == 0);
}

TEST(sizes, trsm_solves_half_a_million_columns)
{
    const struct trial trial = batch_trial(TRSM, TYPE_S, BATCHED, (struct problem_size){2, 524281, 0}, 1);
    struct fixture *fixture = new_fixture(&trial);
    set_input(fixture, 0, 0, 1, 1);
    set_input(fixture, 0, 1, 1, 1);
    assert_success(run_fixture(new_handle(), fixture));
    const struct stored_matrix x = stored_operand(fixture, fixture->buffers.after, 0, 1);
    FOR_EACH_ELEMENT (&x, i, j)
        if (!is_one_or_zero(&x, i, j)) fail_msg("column %d is not (1, 0)", (int)j);
}

TEST(sizes, trsm_tells_65537_problems_apart)
{
    const struct trial trial =
        batch_trial(TRSM, TYPE_D, BATCHED, (struct problem_size){4, 1, 0}, PAST_A_GRID);
    struct fixture *fixture = new_fixture(&trial);
    for (int i = 0; i < PAST_A_GRID; i++) {
        set_input(fixture, i, 0, 1 + i % 7, 0);
        set_input(fixture, i, 1, 1, 1);
    }
    assert_success(run_fixture(new_handle(), fixture));
    for (int i = 0; i < PAST_A_GRID; i++) {
        const struct stored_matrix x = stored_operand(fixture, fixture->buffers.after, i, 1);
        for (int row = 0; row < 4; row++)
            if (*(double *)element_at(&x, row, 0) != 1.0 / (1 + i % 7)) fail_msg("problem %d is wrong", i);
    }
}

/* Each routine has one type and one layout here, since the same code numbers the problems of all. */
TEST(sizes, every_routine_takes_65537_problems)
{
    shoal_handle handle = new_handle();
    for (enum routine routine = 0; routine < ROUTINE_COUNT; routine++) {
        struct call call = {
            .routine = routine, .type = routine % TYPE_COUNT, .layout = BATCHED + routine % 3};
        while (!descriptions[routine][PLAIN].typed_names[call.type])
            call.type = (call.type + 1) % TYPE_COUNT;
        if (!call_exists(&call)) call.layout = STRIDED;
        struct trial trial =
            batch_trial(routine, call.type, call.layout, (struct problem_size){2, 1, 2}, PAST_A_GRID);
        trial.scalars = has_scalar_strides(&call) ? SCALARS_PER_PROBLEM : DEVICE_SCALARS;
        /* An inverted block takes 32 x 32 elements, and the model is slow to give each product a thread
         * block. */
        const bool is_slow =
            backend_is_cpu() && takes_argument(&call, "beta") && describe(&call)->rules == LEVEL_3;
        if (!trial.call.block && !is_slow) assert_true(run_trial(handle, &trial));
    }
}

TEST(sizes, level_2_and_gemm_take_one_long_dimension)
{
    enum { LONG = 140001 };
    static const struct problem_size sizes[] = {{LONG, 2, 2}, {2, LONG, 2}, {2, 2, LONG}};
    static const enum routine routines[] = {GEMV, GER, GEMM};
    shoal_handle handle = new_handle();
    for (int i = 0; i < COUNT_OF(routines); i++)
        for (int j = 0; j < (routines[i] == GEMM ? 3 : 2); j++) {
            struct trial trial = batch_trial(routines[i], TYPE_S, j ? PLAIN : VBATCHED, sizes[j], 1);
            assert_true(run_trial(handle, &trial));
            set_options(&trial.call, 1);
            if (routines[i] == GEMV) assert_true(run_trial(handle, &trial));
        }
}

/* Its tiles are numbered in bands of several tile rows. */
TEST(sizes, gemm_covers_many_rows_of_tiles)
{
    shoal_handle handle = new_handle();
    for (enum layout layout = STRIDED; layout <= VBATCHED; layout++) {
        const struct trial trial = batch_trial(GEMM, TYPE_S, layout, (struct problem_size){2400, 260, 2}, 1);
        assert_true(run_trial(handle, &trial));
    }
}

static bool is_smallest_chaining_solver(const struct kernel *kernel)
{
    if (!is_solver(kernel) || !kernel->chains || kernel->type != TYPE_S || kernel->needs) return false;
    for (int i = 0; i < kernel_count; i++) {
        const struct kernel *other = kernels[i];
        if (is_solver(other) && other->chains && other->type == TYPE_S && !other->needs &&
            other->tile_m * other->tile_n < kernel->tile_m * kernel->tile_n)
            return false;
    }
    return true;
}

static bool reuses_its_slots(struct forced_kernel *forced)
{
    const struct kernel *kernel = forced->kernel;
    const int64_t columns = forced->option == CHAINED ? (FLAG_SLOTS / 3 + 50) * kernel->tile_n : 1;
    const struct trial trial =
        kernel_trial(kernel, 0, PLAIN, (struct problem_size){2 * kernel->tile_m + 1, columns, 0}, 1);
    return run_trial(forced->handle, &trial);
}

TEST(sizes, a_chain_may_have_more_pieces_than_slots)
{
    visit_kernels((struct kernel_sweep){.visit = reuses_its_slots, .wanted = is_smallest_chaining_solver});
}

static bool chains(const struct kernel *kernel)
{
    const bool triangular = kernel->operation == OP_TRSM || kernel->operation == OP_TRMM;
    return triangular && kernel->chains && (kernel->type == TYPE_D || !backend_is_cpu());
}

/* The blocks of a long chain look at the flags while they change. Threads that disagreed about one would
 * hang. */
static bool finishes_long_chains(struct forced_kernel *forced)
{
    const struct kernel *kernel = forced->kernel;
    const bool cpu = backend_is_cpu(), chained = forced->option == CHAINED;
    const struct problem_size size = {(chained ? 5 : 1) * kernel->tile_m, kernel->tile_n, 0};
    const int count = cpu || !chained ? 1 : 42;
    struct trial trial = kernel_trial(kernel, 0, STRIDED, size, count);
    trial.shared_input = trial.in_place = true;
    struct fixture *fixture = create_fixture(&trial);
    repeat_problems(fixture, 1);
    bool right = true;
    for (int round = 0; right && round < (chained ? 4 : 1); round++) {
        right = run_fixture(forced->handle, fixture) == shoal_status_success &&
                (round > 0 || has_right_output(fixture, 0));
        for (int i = 1; right && i < count; i++)
            right = have_same_output(fixture, 0, fixture, i);
    }
    destroy_fixture(fixture);
    return right;
}

TEST(sizes, long_chains_finish_with_the_same_bits)
{
    visit_kernels((struct kernel_sweep){.visit = finishes_long_chains, .wanted = chains});
}

static bool splits_serially(const struct kernel *kernel)
{
    return kernel->chains && (kernel->operation == OP_GEMV_N || kernel->operation == OP_GEMV_T);
}

/* The first slices end after 8192, 17408 and 27648 terms. */
static bool adds_slices_in_turn(struct forced_kernel *forced)
{
    const struct kernel *kernel = forced->kernel;
    const struct problem_size sizes[] = {
        {3, 1, 27649}, {1, 1, 8192},  {2, 1, 0}, {kernel->tile_m + 1, 1, 8193},
        {2, 1, 17408}, {0, 1, 30000}, {5, 1, 7}};
    for (int number = 0; number < (forced->option == SPLIT ? 4 : 1); number++) {
        struct trial trial = kernel_trial(kernel, number, VBATCHED, sizes[0], COUNT_OF(sizes) + 1);
        for (trial.size_count = 0; trial.size_count < COUNT_OF(sizes); trial.size_count++)
            trial.sizes[trial.size_count] = stored_size(kernel, trial.call, sizes[trial.size_count]);
        vary_trial(&trial, &forced->random);
        trial.repeated = true;
        if (!run_trial(forced->handle, &trial)) return false;
    }
    return true;
}

TEST(sizes, long_sums_of_variable_size_are_right_around_their_slices)
{
    visit_kernels((struct kernel_sweep){.visit = adds_slices_in_turn, .wanted = splits_serially});
}

TEST(sizes, a_long_sum_has_the_same_bits_every_time)
{
    const struct trial trial = plain_trial(GEMV, TYPE_S, 8, 1 << 20, 0);
    shoal_handle handle = new_handle();
    struct fixture *fixture = new_fixture(&trial);
    assert_success(queue_fixture(handle, fixture));
    assert_true(check_fixture(fixture, NULL));
    const struct stored_matrix first = stored_operand(fixture, fixture->buffers.after, 0, 2);
    for (int i = 1; i < (backend_is_cpu() ? 4 : 100); i++) {
        float y[8];
        assert_success(call_fixture(handle, fixture));
        from_device(y, fixture->call.operands[2].data, sizeof y);
        assert_memory_equal(y, first.origin, sizeof y);
    }
}

TEST(sizes, a_problems_bits_do_not_depend_on_its_place_in_a_variable_batch)
{
    static const struct problem_size sizes[] = {{3, 2, 5},  {30, 9, 1}, {7, 7, 7},  {70, 1, 40},
                                                {1, 18, 3}, {16, 4, 9}, {66, 5, 20}};
    enum { KINDS = COUNT_OF(sizes), COUNT = 300 };
    shoal_handle handle = new_handle();
    FOR_EACH_ENTRY_POINT (call) {
        if (call.layout != VBATCHED || call.type != TYPE_S) continue;
        struct trial trial = batch_trial(call.routine, call.type, VBATCHED, sizes[0], COUNT);
        memcpy(trial.sizes, sizes, sizeof sizes);
        trial.size_count = KINDS;
        struct fixture *fixture = new_fixture(&trial);
        repeat_problems(fixture, KINDS);
        assert_success(queue_fixture(handle, fixture));
        assert_true(check_fixture(fixture, NULL));
        for (int i = KINDS; i < COUNT; i++)
            assert_true(have_same_output(fixture, i, fixture, i % KINDS));
    }
}
