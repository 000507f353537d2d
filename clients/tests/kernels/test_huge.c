/* What takes a GPU: operands of more than 2^31 elements, and every kernel under full load. */
#include <stdlib.h>

#include "backend/backend.h"
#include "harness/harness.h"
#include "trial/each_kernel.h"
#include "trial/reference.h"

static const int64_t past_31_bits = ((int64_t)1 << 31) + 1027;
static const float one = 1, zero = 0;

static void release(void *memory)
{
    assert_success(shoal_free(memory));
}

static float *filled(int64_t count, float value)
{
    float *memory = NULL;
    if (backend_is_cpu() || shoal_malloc((void **)&memory, count * sizeof value) != shoal_status_success)
        skip();
    defer(release, memory);
    assert_success(shoal_set_vector(1, sizeof value, &value, 1, memory, 1));
    for (int64_t done = 1; done < count; done *= 2) {
        const size_t bytes = (done < count - done ? done : count - done) * sizeof value;
        assert_success(backend_copy(memory + done, bytes, memory, bytes, bytes, 1, NULL));
    }
    return memory;
}

static void set(float *vector, int64_t index, float value)
{
    assert_success(shoal_set_vector(1, sizeof value, &value, 1, vector + index, 1));
}

static void assert_all(const float *vector, int64_t first, int64_t count, float expected)
{
    float *values = new_memory(count * sizeof *values);
    from_device(values, vector + first, count * sizeof *values);
    for (int64_t i = 0; i < count; i++)
        if (values[i] != expected)
            fail_msg("element %lld is %g, not %g", (long long)(first + i), values[i], expected);
}

/* The start, and everything from a little before element 2^31 to the last but one. */
static void assert_ends(const float *vector, float expected, float last)
{
    enum { SAMPLE = 1 << 20 };
    assert_all(vector, 0, SAMPLE, expected);
    assert_all(vector, past_31_bits - 1 - SAMPLE, SAMPLE, expected);
    assert_all(vector, past_31_bits - 1, 1, last);
}

TEST(huge, gemv_sums_65536_by_32769_ones)
{
    enum { M = 65536, N = 32769 };
    shoal_handle handle = new_handle();
    const float *a = filled((int64_t)M * N, 1), *x = filled(M, 1);
    float *y = filled(M, 0);
    assert_success(shoal_sgemv(handle, shoal_operation_none, M, N, &one, a, M, x, 1, &zero, y, 1));
    assert_all(y, 0, M, N);
    assert_success(shoal_sgemv(handle, shoal_operation_transpose, M, N, &one, a, M, x, 1, &zero, y, 1));
    assert_all(y, 0, N, M);
}

TEST(huge, gemv_64_has_more_than_2_to_the_31_outputs)
{
    shoal_handle handle = new_handle();
    const int64_t n = past_31_bits;
    float *a = filled(n, 2), *x = filled(1, 3), *y = filled(n, 1);
    set(a, n - 1, 5);
    assert_success(shoal_sgemv_64(handle, shoal_operation_none, n, 1, &one, a, n, x, 1, &one, y, 1));
    assert_ends(y, 7, 16);
    assert_success(shoal_sgemv_64(handle, shoal_operation_transpose, 1, n, &one, a, 1, x, 1, &one, y, 1));
    assert_ends(y, 13, 31);
}

TEST(huge, gemv_64_has_more_than_2_to_the_31_terms)
{
    shoal_handle handle = new_handle();
    const int64_t n = past_31_bits;
    float *a = filled(n, 0), *x = filled(n, 1), *y = filled(1, 0);
    set(a, 0, 1);
    set(a, n / 2, 2);
    set(a, n - 1, 4);
    set(x, n - 1, 2);
    assert_success(shoal_sgemv_64(handle, shoal_operation_none, 1, n, &one, a, 1, x, 1, &zero, y, 1));
    assert_all(y, 0, 1, 11);
    assert_success(shoal_sgemv_64(handle, shoal_operation_transpose, n, 1, &one, a, n, x, -1, &zero, y, 1));
    assert_all(y, 0, 1, 8);
}

TEST(huge, ger_64_has_more_than_2_to_the_31_rows_or_columns)
{
    shoal_handle handle = new_handle();
    const int64_t n = past_31_bits;
    float *a = filled(n, 1), *x = filled(n, 2), *y = filled(1, 3);
    set(x, n - 1, 5);
    assert_success(shoal_sger_64(handle, n, 1, &one, x, 1, y, 1, a, n));
    assert_ends(a, 7, 16);
    assert_success(shoal_sger_64(handle, 1, n, &one, y, 1, x, 1, a, 1));
    assert_ends(a, 13, 31);
}

TEST(huge, trsm_64_has_more_than_2_to_the_31_right_hand_sides_or_problems)
{
    shoal_handle handle = new_handle();
    const int64_t n = past_31_bits;
    const shoal_side left = shoal_side_left;
    const shoal_fill lower = shoal_fill_lower;
    float *a = filled(1, 2), *b = filled(n, 8);
    set(b, n - 1, 20);
    assert_success(shoal_strsm_64(handle, left, lower, shoal_operation_none, shoal_diagonal_non_unit, 1, n,
                                  &one, a, 1, b, 1));
    assert_ends(b, 4, 10);
    assert_success(shoal_strsm_strided_batched_64(handle, left, lower, shoal_operation_none,
                                                  shoal_diagonal_non_unit, 1, 1, &one, a, 1, 0, b, 1, 1, n));
    assert_ends(b, 2, 5);
}

/* A race may show only when blocks compete. The problems are equal, so one reference serves them all. */
static bool is_right_under_load(struct forced_kernel *forced)
{
    enum { OUTPUTS = 2 << 20, MOST_PROBLEMS = 30000 };
    const struct kernel *kernel = forced->kernel;
    const struct problem_size size = {kernel->max_m ? kernel->max_m : 2 * kernel->tile_m + 5,
                                      kernel->tile_n + (kernel->tile_n > 1),
                                      forced->option == SPLIT ? 1100 : 70};
    const int64_t fitting =
        OUTPUTS / (size.m * size.n + (kernel->operation == OP_GEMM ? size.k * size.n : size.k));
    const enum layout layout =
        takes_variable_sizes(forced) && one_in(&forced->random, 2) ? VBATCHED : STRIDED;
    const int number = random_below(&forced->random, kernel_option_count(kernel));
    const int64_t count = forced->option == SPLIT              ? 1
                          : kernel->needs & COOPERATIVE_LAUNCH ? MOST_TALL_TILES / 3
                          : fitting < MOST_PROBLEMS            ? fitting + 1
                                                               : MOST_PROBLEMS;
    struct trial trial = kernel_trial(kernel, number, layout, with_sums_to_split(forced, size), count);
    trial.shared_input = !is_output(&trial.call, 0);
    trial.in_place = kernel->operation != OP_TRTRI;
    struct fixture *fixture = create_fixture(&trial);
    if (!fixture) return false;
    repeat_problems(fixture, 1);
    bool right = run_fixture(forced->handle, fixture) == shoal_status_success && has_right_output(fixture, 0);
    for (int64_t i = 1; right && i < count; i++)
        right = have_same_output(fixture, 0, fixture, i);
    if (!right) print_trial(&trial, &fixture->call, stderr);
    destroy_fixture(fixture);
    return right;
}

/* A chain's flags are a ring, which these go round several times. */
TEST(huge, a_factorization_has_more_tiles_than_flags)
{
    static const enum routine routines[] = {POTRF, POTRI, GETRI};
    if (backend_is_cpu()) skip();
    for (int i = 0; i < COUNT_OF(routines); i++) {
        const struct trial trial =
            batch_trial(routines[i], TYPE_S, VBATCHED, (struct problem_size){0, 520, 0}, 200);
        shoal_handle handle = new_handle();
        struct fixture *fixture = new_fixture(&trial);
        repeat_problems(fixture, 1);
        assert_success(run_fixture(handle, fixture));
        assert_true(have_same_output(fixture, 0, fixture, 199));
    }
}

/* Its updates keep the queues of shared memory so full that the copy engine overtakes any unfenced load. */
TEST(huge, a_large_lu_gives_the_same_bits_twice)
{
    if (backend_is_cpu()) skip();
    const struct trial trial = plain_trial(GETRF, TYPE_D, 8192, 8192, 0);
    shoal_handle handle = new_handle();
    struct fixture *first = new_fixture(&trial), *second = new_fixture(&trial);
    assert_success(run_fixture(handle, first));
    assert_success(run_fixture(handle, second));
    assert_true(have_same_output(first, 0, second, 0));
}

TEST(huge, every_kernel_is_right_on_a_busy_device)
{
    if (backend_is_cpu()) skip();
    visit_kernels((struct kernel_sweep){.visit = is_right_under_load});
}
