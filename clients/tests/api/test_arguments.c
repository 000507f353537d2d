/* Every rule on a routine's arguments, through every entry point, and the order of the rules. */
#include <stdio.h>
#include <string.h>

#include "harness/harness.h"
#include "harness/sample_calls.h"

/* A refusal must name the function and the culprit. */
static void expect(shoal_handle handle, struct call call, shoal_status expected, const char *culprit)
{
    const shoal_status status = invoke(handle, &call);
    if (status != expected)
        fail_msg("%s (%s) gave %s, not %s: %s", function_name(&call).text, culprit,
                 shoal_status_to_string(status), shoal_status_to_string(expected), shoal_last_error());
    if (expected == shoal_status_success) return;
    char opening[128];
    snprintf(opening, sizeof opening, "%s: %s ", function_name(&call).text, culprit);
    assert_contains(shoal_last_error(), opening);
}

static struct call with(struct call call, const char *name, int64_t value)
{
    set_argument(&call, name, value);
    return call;
}

static struct call with_pointer(struct call call, const struct argument *argument, const void *pointer)
{
    set_pointer(&call, argument, pointer);
    return call;
}

static struct call without_pointers(struct call call)
{
    FOR_EACH_ARGUMENT (argument, &call)
        if (is_pointer(argument) || is_extent(argument)) set_pointer(&call, argument, NULL);
    return call;
}

static struct call without_inputs(struct call call)
{
    for (int operand = 0; operand < operand_count(&call); operand++)
        if (!is_output(&call, operand)) call.operands[operand].data = NULL;
    return call;
}

static struct call without_output(struct call call)
{
    call.operands[describe(&call)->output].data = NULL;
    return call;
}

static const char *output_name(const struct call *call)
{
    return operand_argument(call, describe(call)->output, ARG_DATA)->name;
}

static void assert_nothing_written(const struct sample *sample)
{
    for (int operand = 0; operand < operand_count(&sample->call); operand++)
        assert_true(is_untouched(sample, operand));
}

static void run_valid_call(shoal_handle handle, struct sample sample)
{
    expect(handle, sample.call, shoal_status_success, "valid");
    if (is_untouched(&sample, describe(&sample.call)->output))
        fail_msg("%s wrote nothing", function_name(&sample.call).text);
    for (int operand = 0; operand < operand_count(&sample.call); operand++)
        assert_true(is_output(&sample.call, operand) || is_untouched(&sample, operand));
}

TEST(arguments, the_calls_that_the_other_tests_spoil_are_valid_and_write)
{
    for_each_entry_point(run_valid_call, new_handle());
}

static void pass_bad_handles(shoal_handle foreign, struct sample sample)
{
    const struct call all_wrong = {sample.call.routine, sample.call.type, sample.call.layout,
                                   sample.call.is_64, .batch_count = -1};
    expect(NULL, all_wrong, shoal_status_invalid_handle, "handle");
    expect(foreign, sample.call, shoal_status_invalid_handle, "handle");
}

TEST(arguments, a_bad_handle_comes_first)
{
    static uint64_t foreign = 42;
    for_each_entry_point(pass_bad_handles, (shoal_handle)&foreign);
}

static void pass_bad_options(shoal_handle handle, struct sample sample)
{
    static const int beyond[] = {[ARG_SIDE] = shoal_side_both,
                                 [ARG_FILL] = shoal_fill_full,
                                 [ARG_OPERATION] = 114,
                                 [ARG_DIAGONAL] = 133};
    struct call worse = without_pointers(sample.call);
    worse.n.value = worse.batch_count = -1;
    FOR_EACH_ARGUMENT (argument, &sample.call) {
        if (!is_option(argument)) continue;
        expect(handle, with(sample.call, argument->name, beyond[argument->kind]), shoal_status_invalid_value,
               argument->name);
        expect(handle, with(worse, argument->name, 'N'), shoal_status_invalid_value, argument->name);
    }
    assert_nothing_written(&sample);
}

TEST(arguments, a_bad_option_comes_before_sizes_and_pointers)
{
    for_each_entry_point(pass_bad_options, new_handle());
}

static void pass_bad_sizes(shoal_handle handle, struct sample sample)
{
    static const int64_t bad[] = {
        [ARG_SIZE] = -1, [ARG_BATCH_COUNT] = -1, [ARG_BLOCK] = 48, [ARG_LEADING] = -1, [ARG_INCREMENT] = 0};
    if (describe(&sample.call)->rules == LEVEL_1) return;
    struct call empty = without_pointers(sample.call);
    empty.n.value = empty.batch_count = 0;
    FOR_EACH_ARGUMENT (argument, &sample.call) {
        if (is_option(argument) || is_pointer(argument) || argument->kind == ARG_STRIDE) continue;
        if (is_extent(argument) && sample.call.layout == VBATCHED) continue;
        if (argument->kind == ARG_INCREMENT && has_quirk(&sample.call, ANY_INCREMENT)) continue;
        expect(handle, with(sample.call, argument->name, bad[argument->kind]), shoal_status_invalid_size,
               argument->name);
        expect(handle, with(empty, argument->name, bad[argument->kind]), shoal_status_invalid_size,
               argument->name);
    }
    assert_nothing_written(&sample);
}

TEST(arguments, a_bad_size_comes_before_emptiness_and_pointers)
{
    for_each_entry_point(pass_bad_sizes, new_handle());
}

TEST(arguments, each_leading_dimension_has_its_own_least_value)
{
    enum { M = SAMPLE_M, N = SAMPLE_N, K = SAMPLE_K, T = shoal_operation_transpose, R = shoal_side_right };
    static const struct {
        enum routine routine;
        char ld[8];
        int least;
        char changed[8];
        int to;
    } rules[] = {
        {GEMV, "lda", M, "", 0},
        {GEMV, "lda", M, "trans", T},
        {GEMV, "lda", 1, "m", 0},
        {GERU, "lda", M, "", 0},
        {GERC, "lda", 1, "m", 0},
        {TRSV, "lda", N, "", 0},
        {TRSV, "lda", 1, "n", 0},
        {TRMV, "lda", N, "", 0},
        {TRMV, "lda", 1, "n", 0},
        {GEMM, "lda", M, "", 0},
        {GEMM, "lda", K, "transA", T},
        {GEMM, "ldb", K, "", 0},
        {GEMM, "ldb", N, "transB", T},
        {GEMM, "ldb", 0, "k", 0},
        {GEMM, "ldc", M, "", 0},
        {GEMM, "ldc", 0, "m", 0},
        {TRSM, "lda", M, "", 0},
        {TRSM, "lda", N, "side", R},
        {TRSM, "ldb", M, "side", R},
        {TRSM, "lda", 0, "m", 0},
        {TRMM, "lda", N, "side", R},
        {TRMM, "ldb", M, "transA", T},
        {TRMM, "ldc", M, "", 0},
        {TRSM_OUTOFPLACE, "ldb", M, "", 0},
        {TRSM_OUTOFPLACE, "ldx", M, "side", R},
        {TRSM_INV, "lda", N, "side", R},
        {TRSM_INV, "ldb", M, "", 0},
        {TRSM_INV, "ldx", M, "", 0},
        {TRTRI, "lda", N, "", 0},
        {TRTRI, "ldinvA", N, "", 0},
        {TRTRI, "lda", 0, "n", 0},
        {TRTRI_DIAG, "lda", N, "", 0},
        {GBMV, "lda", 2 * SAMPLE_DIAGONALS + 1, "", 0},
        {HBMV, "lda", K + 1, "", 0},
        {TBSV, "lda", 1, "k", 0},
        {HEMV, "lda", 1, "n", 0},
        {HER2, "lda", N, "", 0},
        {SYMM, "lda", M, "", 0},
        {HEMM, "lda", N, "side", R},
        {SYRK, "lda", N, "", 0},
        {SYR2K, "ldb", K, "trans", T},
        {HERK, "ldc", 0, "n", 0},
        {GEMMT, "ldb", N, "transB", T},
        {GEAM, "lda", N, "transA", T},
        {DGMM, "ldc", M, "side", R},
    };
    shoal_handle handle = new_handle();
    for (int i = 0; i < COUNT_OF(rules); i++) {
        for (enum layout layout = PLAIN; layout <= STRIDED; layout++) {
            struct call call = sample_of(rules[i].routine, TYPE_C, layout).call;
            if (*rules[i].changed) set_argument(&call, rules[i].changed, rules[i].to);
            expect(handle, with(call, rules[i].ld, rules[i].least), shoal_status_success, rules[i].ld);
            expect(handle, with(call, rules[i].ld, rules[i].least - 1), shoal_status_invalid_size,
                   rules[i].ld);
        }
    }
}

TEST(arguments, a_complex_rank_k_update_takes_only_its_own_transpose)
{
    shoal_handle handle = new_handle();
    const int t = shoal_operation_transpose, c = shoal_operation_conjugate_transpose;
    expect(handle, with(sample_of(SYRK, TYPE_C, PLAIN).call, "trans", c), shoal_status_invalid_value,
           "trans");
    expect(handle, with(sample_of(HER2K, TYPE_Z, PLAIN).call, "trans", t), shoal_status_invalid_value,
           "trans");
    expect(handle, with(sample_of(SYRK, TYPE_D, PLAIN).call, "trans", c), shoal_status_success, "real");
}

TEST(arguments, geam_overwrites_an_input_only_if_it_lies_as_the_output_does)
{
    shoal_handle handle = new_handle();
    struct call call = sample_of(GEAM, TYPE_D, PLAIN).call;
    call.operands[2].data = call.operands[1].data;
    expect(handle, with(call, "transA", shoal_operation_transpose), shoal_status_success, "the other input");
    expect(handle, with(call, "transB", shoal_operation_transpose), shoal_status_invalid_size, "B");
    expect(handle, with(with(call, "n", 0), "ldb", SAMPLE_LD + 1), shoal_status_invalid_size, "B");
}

TEST(arguments, a_batch_of_modified_rotations_needs_the_device_pointer_mode)
{
    expect(new_handle(), sample_of(ROTM, TYPE_S, BATCHED).call, shoal_status_not_implemented, "a batch");
}

TEST(arguments, a_message_gives_routine_argument_value_and_rule)
{
    const struct call call = with(sample_of(TRSM, TYPE_D, BATCHED).call, "ldb", 4);
    assert_status(invoke(new_handle(), &call), shoal_status_invalid_size);
    assert_string_equal(shoal_last_error(), "shoal_dtrsm_batched: ldb is 4, and must be at least 5");
}

static void pass_negative_sizes(shoal_handle handle, struct sample sample)
{
    const struct call call = sample.call;
    if (describe(&call)->rules != LEVEL_1) return;
    if (call.layout != PLAIN)
        expect(handle, with(call, "batch_count", -1), shoal_status_success, "batch_count");
    assert_nothing_written(&sample);
    if (!argument_named(&call, "n")) return;
    const int result = result_operand(&call);
    const size_t bytes = result < 0 ? 0 : call.batch_count * type_size(operand_shape(&call, result).type);
    if (bytes) memset(sample.memory[result], 1, bytes);
    expect(handle, with(call, "n", -1), shoal_status_success, "n");
    for (int operand = 0; operand < operand_count(&call); operand++)
        assert_true(operand == result || is_untouched(&sample, operand));
    if (bytes) assert_memory_equal(sample.memory[result], new_memory(bytes), bytes);
}

TEST(arguments, in_level_1_a_negative_size_is_an_empty_one)
{
    for_each_entry_point(pass_negative_sizes, new_handle());
}

static void pass_empty_calls(shoal_handle handle, struct sample sample)
{
    struct call call = without_pointers(sample.call);
    const int result = result_operand(&call);
    if (call.layout != PLAIN && has_quirk(&call, RESULT_ALWAYS_NEEDED))
        expect(handle, with(call, "batch_count", 0), shoal_status_invalid_pointer, "result");
    else if (call.layout != PLAIN)
        expect(handle, with(call, "batch_count", 0), shoal_status_success, "batch_count");
    if (call.layout == VBATCHED || !argument_named(&call, "n")) return;
    if (result >= 0) {
        expect(handle, with(call, "n", 0), shoal_status_invalid_pointer,
               describe_operand(&call, result)->name);
        call.operands[result] = sample.call.operands[result];
    }
    expect(handle, with(call, "n", 0), shoal_status_success, "n");
    if (argument_named(&call, "m")) expect(handle, with(call, "m", 0), shoal_status_success, "m");
}

TEST(arguments, an_empty_call_looks_at_no_pointer)
{
    for_each_entry_point(pass_empty_calls, new_handle());
}

static void pass_bad_pointers(shoal_handle handle, struct sample sample)
{
    FOR_EACH_ARGUMENT (argument, &sample.call) {
        if (is_pointer(argument) || (is_extent(argument) && sample.call.layout == VBATCHED))
            expect(handle, with_pointer(sample.call, argument, NULL), shoal_status_invalid_pointer,
                   argument->name);
        if (argument->kind != ARG_DATA) continue;
        const size_t bytes = is_indirect(&sample.call, argument->operand)
                                 ? sizeof(void *)
                                 : type_size(operand_shape(&sample.call, argument->operand).type);
        if (bytes == 1) continue;
        const char *misaligned = (const char *)get_pointer(&sample.call, argument) + (bytes > 2 ? 2 : 1);
        expect(handle, with_pointer(sample.call, argument, misaligned), shoal_status_invalid_pointer,
               argument->name);
    }
    assert_nothing_written(&sample);
}

TEST(arguments, a_null_or_misaligned_pointer_is_refused)
{
    for_each_entry_point(pass_bad_pointers, new_handle());
}

static void pass_zero_alpha(shoal_handle handle, struct sample sample)
{
    struct call call = without_inputs(sample.call);
    if (!call.alpha || describe_operand(&call, describe(&call)->output)->role == TRANSFORMED) return;
    const bool has_addend = call.routine == GEAM || has_quirk(&call, ENDS_WITH_HINTS); /* gemm_ex's C */
    if (has_addend) call.beta = scalar_of(beta_type(&call), 0, 0);
    call.alpha = scalar_of(alpha_type(&call), 0, 0);
    const bool is_update = describe_operand(&call, describe(&call)->output)->role == UPDATED;
    if (!is_update) {
        expect(handle, without_output(call), shoal_status_invalid_pointer, output_name(&call));
        expect(handle, call, shoal_status_success, "alpha = 0");
        assert_false(is_untouched(&sample, describe(&call)->output));
    }
    if (has_addend) return;
    if (call.beta) call.beta = scalar_of(beta_type(&call), 1, 0);
    if (call.beta || is_update) expect(handle, without_output(call), shoal_status_success, "no change");
}

TEST(arguments, what_a_zero_alpha_leaves_unused_may_be_null)
{
    for_each_entry_point(pass_zero_alpha, new_handle());
}

TEST(arguments, an_imaginary_alpha_is_not_zero)
{
    struct call call = without_inputs(sample_of(TRSM, TYPE_Z, PLAIN).call);
    call.alpha = scalar_of(TYPE_Z, 0, 1);
    expect(new_handle(), call, shoal_status_invalid_pointer, "A");
}

TEST(arguments, gemm_with_no_terms_needs_only_beta_and_c)
{
    shoal_handle handle = new_handle();
    const float beta = 3, one = 1, before = 2;
    float *c = on_device(&before, sizeof before), after;
    const shoal_operation none = shoal_operation_none;
    assert_success(shoal_sgemm(handle, none, none, 1, 1, 0, NULL, NULL, 1, NULL, 0, &beta, c, 1));
    from_device(&after, c, sizeof after);
    assert_true(after == 6);
    assert_success(shoal_sgemm(handle, none, none, 1, 1, 0, NULL, NULL, 1, NULL, 0, &one, NULL, 1));
    assert_status(shoal_sgemm(handle, none, none, 1, 1, 0, NULL, NULL, 1, NULL, 0, &beta, NULL, 1),
                  shoal_status_invalid_pointer);
    assert_status(shoal_sgemm(handle, none, none, 1, 1, 0, &one, NULL, 1, NULL, 0, NULL, c, 1),
                  shoal_status_invalid_pointer);
}

TEST(arguments, a_variable_size_call_that_changes_nothing_is_still_checked)
{
    struct call call = with(sample_of(GER, TYPE_D, VBATCHED).call, "m", -1);
    call.alpha = scalar_of(TYPE_D, 0, 0);
    assert_status(invoke(new_handle(), &call), shoal_status_invalid_size);
}

static void pass_nulls_in_device_mode(shoal_handle handle, struct sample sample)
{
    struct call call = sample.call;
    if (call.alpha) call.alpha = on_device(call.alpha, type_size(alpha_type(&call)));
    if (call.beta) call.beta = on_device(call.beta, type_size(beta_type(&call)));
    expect(handle, without_output(call), shoal_status_invalid_pointer, output_name(&call));
    int input = 0;
    while (input < operand_count(&call) && is_output(&call, input))
        input++;
    if (input < operand_count(&call))
        expect(handle, without_inputs(call), call.alpha ? shoal_status_success : shoal_status_invalid_pointer,
               describe_operand(&call, input)->name);
    assert_nothing_written(&sample);
}

TEST(arguments, with_a_device_alpha_a_null_input_skips_the_problem)
{
    shoal_handle handle = new_handle();
    assert_success(shoal_set_pointer_mode(handle, shoal_pointer_mode_device));
    for_each_entry_point(pass_nulls_in_device_mode, handle);
}

static void pass_unequal_leading_dimensions(shoal_handle handle, struct sample sample)
{
    struct call call = sample.call;
    const int input = describe(&call)->reused, output = describe(&call)->output;
    if (input < 0 || call.layout == VBATCHED) return;
    const char *ld = operand_argument(&call, output, ARG_LEADING)->name;
    call.operands[output].data = call.operands[input].data;
    expect(handle, with(call, ld, SAMPLE_LD + 1),
           has_quirk(&call, TYPES_ARE_ARGUMENTS) ? shoal_status_invalid_size : shoal_status_invalid_value,
           ld);
    assert_nothing_written(&sample);
    expect(handle, call, shoal_status_success, "in place");
}

TEST(arguments, work_in_place_needs_equal_leading_dimensions)
{
    for_each_entry_point(pass_unequal_leading_dimensions, new_handle());
}

static void pass_zero_strides(shoal_handle handle, struct sample sample)
{
    if (sample.call.layout != STRIDED || describe(&sample.call)->output == result_operand(&sample.call))
        return;
    const char *stride = operand_argument(&sample.call, describe(&sample.call)->output, ARG_STRIDE)->name;
    const struct call call = with(sample.call, stride, 0);
    expect(handle, call, shoal_status_invalid_size, stride);
    assert_nothing_written(&sample);
    if (argument_named(&call, "n")) expect(handle, with(call, "n", 0), shoal_status_success, "empty");
    for (int operand = 0; operand < operand_count(&call); operand++)
        assert_true(operand == result_operand(&call) || is_untouched(&sample, operand));
    expect(handle, with(call, "batch_count", 1), shoal_status_success, "one problem");
}

TEST(arguments, problems_may_not_share_an_output)
{
    for_each_entry_point(pass_zero_strides, new_handle());
}

static void pass_overflowing_sizes(shoal_handle handle, struct sample sample)
{
    const struct call call = sample.call;
    FOR_EACH_ARGUMENT (argument, &call) {
        if (argument->kind != ARG_STRIDE && !(call.is_64 && is_extent(argument) && argument->operand >= 0))
            continue;
        const char *operand = operand_argument(&call, argument->operand, ARG_DATA)->name;
        const int64_t bytes = (int64_t)type_size(operand_shape(&call, argument->operand).type);
        expect(handle,
               with(call, argument->name, bytes == 1 ? INT64_MAX : INT64_MAX / (bytes == 2 ? 2 : 4) + 1),
               shoal_status_invalid_size, operand);
        if (argument->kind == ARG_STRIDE ||
            (argument->kind == ARG_INCREMENT && !has_quirk(&call, EMPTY_UNLESS_FORWARD)))
            expect(handle, with(call, argument->name, INT64_MIN), shoal_status_invalid_size, operand);
    }
    if (call.is_64 && call.layout == BATCHED) /* pivots are strided in that layout too */
        expect(handle, with(call, "batch_count", INT64_MAX), shoal_status_invalid_size,
               argument_named(&call, "ipiv") && describe(&call)->output > 0 ? "ipiv" : output_name(&call));
    assert_nothing_written(&sample);
}

TEST(arguments, an_operand_too_large_to_address_is_refused)
{
    for_each_entry_point(pass_overflowing_sizes, new_handle());
}
