/* SHOAL_CHECK_NUMERICS. */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/harness.h"
#include "harness/process.h"
#include "harness/sample_calls.h"
#include "trial/fixture.h"

static const shoal_status abnormal = shoal_status_check_numerics_fail;

static shoal_handle checking_handle(const char *mode)
{
    set_variable("SHOAL_CHECK_NUMERICS", mode);
    return new_handle();
}

static const char *report_of(shoal_handle handle, const struct sample *sample, shoal_status expected)
{
    catch_stderr();
    const shoal_status status = invoke(handle, &sample->call);
    const char *report = caught_stderr();
    assert_status(status, expected);
    return report;
}

TEST(numerics, info_reports_every_operand_in_rocblass_order)
{
    const struct sample sample = sample_of(GER, TYPE_S, PLAIN);
    set_element(&sample, 1, 2, 0, 0);
    assert_string_equal(
        report_of(checking_handle("1"), &sample, shoal_status_success),
        "Function name:\tshoal_sger :- Input :\t has_NaN 0 has_zero 0 has_Inf 0 has_denorm 0 operand A\n"
        "Function name:\tshoal_sger :- Input :\t has_NaN 0 has_zero 0 has_Inf 0 has_denorm 0 operand x\n"
        "Function name:\tshoal_sger :- Input :\t has_NaN 0 has_zero 1 has_Inf 0 has_denorm 0 operand y\n"
        "Function name:\tshoal_sger :- Output :\t has_NaN 0 has_zero 0 has_Inf 0 has_denorm 0 operand A\n");
}

TEST(numerics, warn_reports_the_first_bad_value_and_goes_on)
{
    const struct sample sample = sample_of(GEMV, TYPE_D, BATCHED);
    set_element(&sample, 0, SAMPLE_STRIDE + 3 + 1 * SAMPLE_LD, INFINITY, 0);
    set_element(&sample, 0, SAMPLE_STRIDE + 0 + 2 * SAMPLE_LD, NAN, 0);
    assert_string_equal(report_of(checking_handle("2"), &sample, shoal_status_success),
                        "Function name:\tshoal_dgemv_batched :- Input :\t has_NaN 1 has_zero 0 has_Inf 1 "
                        "has_denorm 0 operand A problem 1 row 3 column 1\n"
                        "Function name:\tshoal_dgemv_batched :- Output :\t has_NaN 1 has_zero 0 has_Inf 1 "
                        "has_denorm 0 operand y problem 1 element 0\n");
}

TEST(numerics, fail_is_silent_and_excuses_subnormals_on_request)
{
    shoal_handle strict = checking_handle("4"), lenient = checking_handle("12");
    for (enum type type = 0; type < STANDARD_TYPE_COUNT; type++) {
        const double least = type == TYPE_S || type == TYPE_C ? FLT_MIN : DBL_MIN;
        const struct sample sample = sample_of(GEMM, type, PLAIN);
        set_element(&sample, 1, 0, least, 0);
        assert_success(invoke(strict, &sample.call));
        set_element(&sample, 1, 0, type >= TYPE_C ? 1 : -least / 2, -least / 2);
        assert_string_equal(report_of(strict, &sample, abnormal), "");
        assert_success(invoke(lenient, &sample.call));
        set_element(&sample, 1, 0, -INFINITY, 0);
        assert_status(invoke(lenient, &sample.call), abnormal);
    }
}

TEST(numerics, an_overflow_is_found_in_the_output)
{
    const struct sample sample = sample_of(TRMM, TYPE_S, PLAIN);
    set_element(&sample, 1, 4 + 2 * SAMPLE_LD, FLT_MAX, 0);
    assert_status(invoke(checking_handle("4"), &sample.call), abnormal);
    assert_string_equal(shoal_last_error(),
                        "shoal_strmm: the output C has an abnormal value, first at problem 0 row 4 column 2");
}

static void spoil_each_input(shoal_handle handle, struct sample sample)
{
    const struct call *call = &sample.call;
    const int64_t problem = call->batch_count - 1;
    for (int operand = 0; operand < operand_count(call) && !call->is_64 && call->type != TYPE_I; operand++) {
        const struct shape shape = operand_shape(call, operand);
        const int row = shape.rows.value == 2 ? 1 : 2;
        const int64_t index = problem * SAMPLE_STRIDE + row +
                              (shape.storage == BAND ? stored_diagonals(call, operand).above : 0);
        const bool only_diagonal_blocks = call->routine == TRSM_INV && operand == 0;
        if (describe_operand(call, operand)->role == RESULT || only_diagonal_blocks ||
            shape.structure == PARAMETERS || describe_operand(call, operand)->element == INDEX_TYPE)
            continue;
        char expected[128];
        snprintf(expected, sizeof expected, "the input %s has an abnormal value, first at problem %d %s",
                 operand_argument(call, operand, ARG_DATA)->name, (int)problem,
                 operand_shape(call, operand).structure == VECTOR ? "element 2"
                 : row == 1                                       ? "row 1 column 0"
                                                                  : "row 2 column 0");
        set_element(&sample, operand, index, NAN, 0);
        assert_status(invoke(handle, call), abnormal);
        assert_contains(shoal_last_error(), expected);
        set_element(&sample, operand, index, sample_value(call, operand), 1);
        assert_true(is_untouched(&sample, describe(call)->output));
    }
}

TEST(numerics, a_bad_input_stops_any_call_before_it_writes)
{
    for_each_entry_point(spoil_each_input, checking_handle("4"));
}

TEST(numerics, what_a_call_leaves_unread_is_not_scanned)
{
    enum { ABOVE = SAMPLE_LD, PADDING = SAMPLE_LD - 1, UNIT = shoal_diagonal_unit, UPPER = shoal_fill_upper };
    static const struct {
        enum routine routine;
        int operand, index;
        char changed[8];
        int to;
    } unread[] = {
        {TRSM, 0, ABOVE, "n", 1},   {TRSM, 0, 1, "uplo", UPPER}, {TRMV, 0, SAMPLE_LD + 1, "diag", UNIT},
        {TRSM, 1, PADDING, "n", 2}, {GEMV, 1, 1, "incx", 2},     {GEMM, 0, 0, "k", 0},
        {TRMM, 2, 0, "n", 2},       {TRTRI, 1, ABOVE, "n", 2},   {TRTRI_DIAG, 1, 32, "n", 2},
        {TRSM_INV, 0, 1, "n", 2},   {TRSM_INV, 1, 32, "n", 2},   {TRSM_INV, 1, SAMPLE_M, "n", 2},
    };
    shoal_handle handle = checking_handle("4");
    for (int i = 0; i < COUNT_OF(unread); i++) {
        struct sample sample = sample_of(unread[i].routine, TYPE_D, STRIDED);
        set_argument(&sample.call, unread[i].changed, unread[i].to);
        set_element(&sample, unread[i].operand, unread[i].index, NAN, 0);
        assert_success(invoke(handle, &sample.call));
    }
}

TEST(numerics, the_inverse_routines_read_different_blocks_of_a)
{
    enum { ORDER = 33, BELOW_THE_BLOCK = 32 };
    shoal_handle handle = checking_handle("4");
    struct sample invert = sample_of(TRTRI_DIAG, TYPE_D, PLAIN), solve = sample_of(TRSM_INV, TYPE_D, PLAIN);
    invert.call.n.value = invert.call.operands[0].ld.value = solve.call.m.value = ORDER;
    solve.call.operands[0] = invert.call.operands[0];
    solve.call.operands[2].ld.value = solve.call.operands[3].ld.value = ORDER;
    set_element(&invert, 0, BELOW_THE_BLOCK, NAN, 0);
    assert_success(invoke(handle, &invert.call));
    assert_status(invoke(handle, &solve.call), abnormal);
    assert_contains(shoal_last_error(), "input A has an abnormal value, first at problem 0 row 32 column 0");
}

TEST(numerics, each_problems_own_scalars_decide_what_is_read)
{
    shoal_handle handle = checking_handle("4");
    struct sample sample = sample_of(GEMM, TYPE_D, BATCHED);
    const double *zero_then_one = on_device((double[]){0, 1}, 2 * sizeof(double));
    sample.call.alpha = sample.call.beta = zero_then_one;
    assert_success(shoal_set_pointer_mode(handle, shoal_pointer_mode_device));
    assert_success(shoal_set_batch_alpha_stride(handle, 1));
    assert_success(shoal_set_batch_beta_stride(handle, 1));
    for (int operand = 0; operand < 3; operand++)
        set_element(&sample, operand, 0, NAN, 0);
    assert_success(invoke(handle, &sample.call));
    set_element(&sample, 2, SAMPLE_STRIDE, NAN, 0);
    assert_status(invoke(handle, &sample.call), abnormal);
    assert_contains(shoal_last_error(), "input C has an abnormal value, first at problem 1");
}

TEST(numerics, a_position_counts_as_the_caller_does)
{
    shoal_handle handle = checking_handle("4");
    struct sample backwards = sample_of(TRSV, TYPE_D, PLAIN), ragged = sample_of(TRSM, TYPE_D, VBATCHED);
    set_argument(&backwards.call, "incx", -2);
    set_element(&backwards, 1, 0, NAN, 0);
    assert_status(invoke(handle, &backwards.call), abnormal);
    assert_contains(shoal_last_error(), "problem 0 element 2");

    ragged.call.m.each = on_device((int32_t[]){7, 2}, 8);
    set_element(&ragged, 1, SAMPLE_STRIDE + 2, NAN, 0);
    set_element(&ragged, 1, SAMPLE_STRIDE + 1 + 2 * SAMPLE_LD, NAN, 0);
    assert_status(invoke(handle, &ragged.call), abnormal);
    assert_contains(shoal_last_error(), "problem 1 row 1 column 2");
}

TEST(numerics, a_large_operand_is_scanned_to_its_end)
{
    enum { M = 300, N = 200 };
    static float a[M * N];
    a[M * N - 1] = NAN;
    const float one = 1;
    float *device = on_device(a, sizeof a);
    assert_status(shoal_sger(checking_handle("4"), M, N, &one, device, 1, device, 1, device, M), abnormal);
    assert_contains(shoal_last_error(), "row 299 column 199");
}

TEST(numerics, each_element_of_a_batch_of_very_different_sizes_is_found)
{
    static const struct problem_size sizes[] = {{3, 2, 0}, {0, 5, 0},  {150, 70, 0},
                                                {1, 1, 0}, {33, 9, 0}, {31, 40, 0}};
    shoal_handle handle = checking_handle("4");
    struct trial trial = batch_trial(GER, TYPE_S, VBATCHED, sizes[0], 20);
    memcpy(trial.sizes, sizes, sizeof sizes);
    trial.size_count = COUNT_OF(sizes);
    trial.padding = 1;
    struct fixture *fixture = new_fixture(&trial);
    assert_success(run_fixture(handle, fixture));
    struct random random = {0};
    for (int round = 0; round < 60; round++) {
        const int problem = round % 20 % COUNT_OF(sizes) == 1 ? 0 : round % 20;
        const struct stored_matrix a = stored_operand(fixture, fixture->buffers.before, problem, 2);
        const int row = round < 20 ? (int)a.rows - 1 : random_below(&random, a.rows);
        const int column = round < 20 ? (int)a.columns - 1 : random_below(&random, a.columns);
        store_number(a.type, element_at(&a, row, column), NAN);
        assert_status(queue_fixture(handle, fixture), abnormal);
        assert_contains(shoal_last_error(), text_of("problem %d row %d column %d", problem, row, column));
        store_number(a.type, element_at(&a, row, column), 1);
    }
}

TEST(numerics, a_bad_entry_is_reported_in_place_of_a_scan)
{
    struct sample sample = sample_of(GEMM, TYPE_D, VBATCHED);
    set_argument(&sample.call, "m", 1 << 30);
    assert_string_equal(report_of(checking_handle("7"), &sample, shoal_status_invalid_size), "");
}
