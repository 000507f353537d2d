/* shoal-bench's operands, timing and check of results. */
#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "bench_support.h"
#include "run/vendor.h"
#include "run/vendor_steps.h"
#include "run/verify.h"

static int64_t first_wrong(const struct operands *operands, struct work work)
{
    struct verdict verdict;
    assert_success(verify_work(operands, work, &verdict));
    return verdict.first_wrong;
}

/* Runs the call, then changes the first element of its last problem's output. */
static shoal_status spoil_one_element(const struct operands *operands, void *error)
{
    TRY(invoke(operands->context->handle, &operands->call));
    TRY(fetch_outputs(operands));
    const struct placement *output = &operands->placements[describe(&operands->call)->output];
    const struct stored_matrix matrix = problem_matrix(output, output->result, output->count - 1);
    char *spoilt = element_at(&matrix, 0, 0);
    const double complex value = load(matrix.type, spoilt);
    store(matrix.type, spoilt,
          matrix.type >= TYPE_COUNT ? value + 1 : value + (1 + cabs(value)) * *(double *)error);
    const size_t size = type_size(matrix.type);
    return backend_copy(output->device + (spoilt - output->result), size, spoilt, size, size, 1,
                        operands->context->stream);
}

static shoal_status run_other_call(const struct operands *operands, void *call)
{
    return call ? invoke(operands->context->handle, call) : shoal_status_success;
}

/* Options follow from the bits of `variant`, so that a walk over all functions meets each. */
static void write_flags(char flags[512], const struct call *call, unsigned variant)
{
    const unsigned bits = (unsigned)random_bits(variant), first = shoal_operation_none + (bits >> 8) % 3;
    snprintf(flags, 512,
             "%s -m 35 -n 37 -k 9 --kl 3 --ku 11 --batch_count 3 --block 32 --side %c --uplo %c "
             "--transposeA %c "
             "--transposeB %c "
             "--alpha 1.5 --alphai -0.5 --beta %d --incx %d %s %s %s",
             function_flags(call), "LR"[bits & 1], "UL"[bits >> 1 & 1],
             is_valid_option(call, ARG_OPERATION, first) ? option_letter(ARG_OPERATION, first) : 'N',
             "NTC"[(bits >> 16) % 3], (int)(bits >> 2 & 1) * 2,
             bits & 8 ? (has_quirk(call, EMPTY_UNLESS_FORWARD) ? 2 : -2) : 1,
             bits & 16 ? "--inplace" : "--outofplace", bits & 32 ? "--lda 100 --ldb 41 --ldc 41" : "",
             bits & 64 ? "--pointer_mode device" : "");
}

static void for_each_function(void (*test)(const struct operands *, const char *flags, void *),
                              struct device_context *context, void *argument)
{
    int functions = 0;
    for (unsigned i = 0; i < ROUTINE_COUNT * LAYOUT_COUNT * TYPE_COUNT; i++) {
        const struct call call = {.routine = i % ROUTINE_COUNT,
                                  .layout = i / ROUTINE_COUNT % LAYOUT_COUNT,
                                  .type = i / ROUTINE_COUNT / LAYOUT_COUNT};
        if (!call_exists(&call)) continue;
        char flags[512];
        write_flags(flags, &call, i);
        struct workload workload = {0};
        struct operands operands;
        assert_success(add_command(&workload, flags));
        assert_success(set_up_operands(&operands, context, &workload.first->bench_case, HPL));
        test(&operands, flags, argument);
        release_operands(&operands);
        free_workload(&workload);
        functions++;
    }
    assert_in_range(functions, RELEASED_FUNCTIONS, INT_MAX);
}

static void tell_right_from_wrong(const struct operands *operands, const char *flags, void *argument)
{
    (void)argument;
    const enum type type = operand_shape(&operands->call, describe(&operands->call)->output).type;
    /* A 16-bit element hides among the roundings of its whole row. */
    double small = type == TYPE_B                   ? 0.5
                   : type == TYPE_H                 ? 0.06
                   : is_single(operands->call.type) ? 1e-3
                                                    : 1e-11,
           not_a_number = NAN;
    const int64_t last = operands->call.batch_count - 1;
    if (first_wrong(operands, LIBRARY_CALL) != -1) fail_msg("refused: %s", flags);
    if (first_wrong(operands, (struct work){run_other_call, NULL}) != 0)
        fail_msg("passed with no call: %s", flags);
    if (first_wrong(operands, (struct work){spoil_one_element, &small}) != last)
        fail_msg("missed an error: %s", flags);
    if (first_wrong(operands, (struct work){spoil_one_element, &not_a_number}) != last)
        fail_msg("missed a NaN: %s", flags);
}

TEST(verify, tells_right_from_wrong_for_every_function)
{
    for_each_function(tell_right_from_wrong, new_device_context(), NULL);
}

TEST(verify, notices_any_option_that_is_ignored)
{
    static const char *const cases[] = {"-f trsm -r c -m 20 -n 20 --transposeA C",
                                        "-f trmm -r z -m 20 -n 20 --transposeA T --diag U",
                                        "-f gemm -r c -m 9 -n 9 -k 9 --transposeA C --transposeB T",
                                        "-f trsv -r z -n 20 --transposeA C",
                                        "-f trtri -n 20",
                                        "-f trtri_diag -n 40 --block 32 --diag U"};
    static const char *const letters[] = {
        [ARG_SIDE] = "LR", [ARG_FILL] = "UL", [ARG_OPERATION] = "NTC", [ARG_DIAGONAL] = "NU"};
    struct device_context *context = new_device_context();
    int changes = 0;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const struct operands *operands = new_operands(context, cases[i], HPL);
        FOR_EACH_ARGUMENT (argument, &operands->call) {
            for (const char *letter = is_option(argument) ? letters[argument->kind] : ""; *letter; letter++) {
                struct call other = operands->call;
                set_integer(&other, argument, option_value(argument->kind, *letter));
                const bool is_same = get_integer(&other, argument) == get_integer(&operands->call, argument);
                assert_int_equal(first_wrong(operands, (struct work){run_other_call, &other}),
                                 is_same ? -1 : 0);
                changes += !is_same;
            }
        }
    }
    assert_int_equal(changes, 22);
}

TEST(verify, notices_a_neighbours_scalar)
{
    const struct operands *operands = new_operands(
        new_device_context(),
        "-f gemv_batched -m 5 -n 4 --batch_count 4 --beta 1 --alpha_stride 3 --beta_stride -2", HPL);
    assert_int_equal(first_wrong(operands, LIBRARY_CALL), -1);
    assert_success(shoal_set_batch_alpha_stride(operands->context->handle, 0));
    assert_int_equal(first_wrong(operands, LIBRARY_CALL), 1);
}

TEST(verify, one_element_shows_in_a_long_sum_and_in_a_wide_matrix)
{
    static const char *const cases[] = {"-f gemv -m 20000 -n 3 --transposeA T", "-f trsm -m 3 -n 20000",
                                        "-f trsv -n 600"};
    struct device_context *context = new_device_context();
    double error = 0.05;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const struct operands *operands = new_operands(context, cases[i], HPL);
        assert_int_equal(first_wrong(operands, LIBRARY_CALL), -1);
        assert_int_equal(first_wrong(operands, (struct work){spoil_one_element, &error}), 0);
    }
}

TEST(verify, passes_right_results_of_odd_calls_and_values)
{
    static const char *const cases[] = {
        "-f gemm -m 5 -n 4 -k 0 --beta 2",
        "-f gemm -r d -m 5 -n 4 -k 300 --alpha 1e200",
        "-f gemv -m 3 -n 0 --beta 2",
        "-f gemv_batched --batch_count 0",
        "-f trsm -m 9 -n 4 --alpha 0",
        "-f trsm -r d -m 70 -n 4 --alpha 1e-200 --diag U",
        "-f trtri -r c -n 70 --diag U --inplace",
        "-f trtri -r z -n 70 --diag U",
        "-f trsm_strided_batched -m 9 -n 4 --stride_a 0 --stride_b -40 --batch_count 3",
        "-f getri_outofplace_strided_batched -n 5 --stride_a 0 --batch_count 33",
        "-f trsm_strided_batched_ex -r c -m 130 -n 2 --batch_count 2",
        "-f gemm_strided_batched -m 3 -n 3 -k 4 --lda 20 --stride_a 4 --stride_b 1 --batch_count 5",
    };
    struct device_context *context = new_device_context();
    for (int i = 0; i < COUNT_OF(cases); i++)
        for (enum initialization initialization = HPL; initialization <= DENORM; initialization++)
            if (first_wrong(new_operands(context, cases[i], initialization), LIBRARY_CALL) != -1)
                fail_msg("refused with initialization %d: %s", initialization, cases[i]);
}

/* Checks that the output has not drifted, then runs the call and counts it. */
static shoal_status watch_magnitudes(const struct operands *operands, void *calls)
{
    TRY(fetch_outputs(operands));
    const struct placement *output = &operands->placements[operands->count - 1];
    double largest = 0;
    for (const float *value = (float *)output->result; (char *)value < output->result + (size_t)output->bytes;
         value++) {
        assert_true(isfinite(*value));
        largest = fmax(largest, fabsf(*value));
    }
    assert_true(largest > 1e-30 && largest < 1e30);
    ++*(int *)calls;
    return invoke(operands->context->handle, &operands->call);
}

TEST(verify, timing_keeps_an_output_from_drifting)
{
    static const char *const cases[] = {"-f trsm -m 8 -n 2 --alpha 1000",
                                        "-f trmm -m 8 -n 2 --alpha 0.001",
                                        "-f trmv -n 30",
                                        "-f trsv -n 30",
                                        "-f gemv -m 4 -n 4 --beta 7",
                                        "-f gemm -m 4 -n 4 -k 4 --alpha 0 --beta 0.5"};
    struct device_context *context = new_device_context();
    for (int i = 0; i < COUNT_OF(cases); i++) {
        int calls = 0;
        double us;
        const struct timing timing = {.warm_ups = 2, .iterations = 700};
        assert_success(time_work(new_operands(context, cases[i], RAND_INT),
                                 (struct work){watch_magnitudes, &calls}, &timing, &us));
        assert_int_equal(calls, 702);
        assert_true(us > 0);
    }
}

TEST(verify, refuses_sizes_beyond_memory)
{
    static const char *const cases[] = {
        "-f gemv -r z -m 50000000 -n 50000000",
        "-f gemm -m 2000000 -n 2000000 -k 1",
        "-f trsm_batched -m 2000000 -n 1 --batch_count 2000000000",
        "-f gemv_vbatched -r z -m 200000000 -n 200000000 --batch_count 9",
        "-f gemv_batched -m 1 -n 1 --batch_count 9 --alpha_stride 4000000000000000000",
    };
    struct device_context *context = new_device_context();
    for (int i = 0; i < COUNT_OF(cases); i++) {
        struct operands operands;
        assert_status(set_up_operands(&operands, context, case_of(cases[i]), HPL), shoal_status_memory_error);
        assert_contains(shoal_last_error(), "too large");
    }
}

static void check_vendor(const struct operands *operands, const char *flags, void *vendor)
{
    const enum routine routine = operands->call.routine;
    /* The vendor lacks these forms with a separate output, and is timed on the nearest call in place. */
    const bool lacks_separate_output = routine == TRSM_OUTOFPLACE || routine == TRSM_INV ||
                                       (has_quirk(&operands->call, ENDS_WITH_HINTS) && !backend_is_cpu());
    const bool is_same_call = !lacks_separate_output || operands->bench_case.in_place;
    struct vendor_calls calls;
    shoal_status status = prepare_vendor_calls(&calls, vendor, operands);
    /* cuBLAS has fewer combinations of types than rocBLAS, and says so only when it is called. */
    const bool is_ex = has_quirk(&operands->call, TYPES_ARE_ARGUMENTS);
    if (is_ex && status == shoal_status_success) status = queue_steps(&calls);
    const bool has_mixed_types = is_ex || is_narrow(operands->call.type);
    const bool may_lack = (has_mixed_types && status == shoal_status_not_implemented) || routine == TRTRI ||
                          routine == TRTRI_DIAG || routine == GEMMT || routine == GETRS_NPVT ||
                          (routine == LASWP && operands->call.operands[1].ld.value < 0) ||
                          (routine == SPR && is_complex(operands->call.type));
    if (status != shoal_status_success && (backend_is_cpu() || !may_lack))
        fail_msg("%s: %s", flags, shoal_last_error());
    if (status == shoal_status_success && is_same_call && first_wrong(operands, vendor_work(&calls)) != -1)
        fail_msg("the vendor was asked something else: %s", flags);
    if (status == shoal_status_success) assert_true(calls.count > 0);
    release_vendor_calls(&calls);
}

/* On the cpu back end, our own shared library plays rocBLAS, whose conventions it has. */
TEST(verify, the_vendor_computes_what_we_do)
{
    static const struct vendor_kind stand_in = {
        "libshoal", {LIBSHOAL}, "shoal_", false, {"libshoal", {LIBSHOAL}, "shoal_"}};
    struct device_context *context = new_device_context();
    struct vendor vendor;
    if (backend_is_cpu())
        assert_success(open_vendor(&vendor, &stand_in, NULL));
    else if (open_vendor(&vendor, backend_vendor(), context->stream) != shoal_status_success)
        skip();
    for_each_function(check_vendor, context, &vendor);
    check_vendor(new_operands(context, "-f gemv_batched -m 5 -n 4 --batch_count 4 --alpha_stride 2", HPL),
                 "strides", &vendor);
    check_vendor(new_operands(context,
                              "-f gemm_vbatched -r d -m 9 -n 7 -k 5 --batch_count 4 --transposeB T --beta 2",
                              HPL),
                 "groups", &vendor);
    close_vendor(&vendor);

    assert_status(
        open_vendor(&vendor, &(struct vendor_kind){.name = "absent", .files = {"/absent.so"}}, NULL),
        shoal_status_not_implemented);
    assert_contains(shoal_last_error(), "cannot load absent");
}
