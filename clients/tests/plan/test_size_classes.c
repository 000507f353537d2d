/* How the device checks a variable-size batch and sorts it by size class. */
#include <stdlib.h>
#include <string.h>

#include "api/internals.h"
#include "base/error.h"
#include "plan_support.h"
#include "routines/routines.h"

/* Changes one entry of the array that the argument of that name points to. */
static void set_entry(const struct operands *operands, const char *name, int problem, int32_t value)
{
    FOR_EACH_ARGUMENT (argument, &operands->call)
        if (strcmp(argument->name, name) == 0) {
            int32_t *entry = (int32_t *)get_pointer(&operands->call, argument) + problem;
            assert_success(backend_copy(entry, 4, &value, 4, 4, 1, operands->context->stream));
            assert_success(backend_synchronize(operands->context->stream));
            return;
        }
    fail_msg("no argument %s", name);
}

static shoal_status call(const struct operands *operands)
{
    return invoke(operands->context->handle, &operands->call);
}

static void assert_unwritten(const struct operands *operands)
{
    const struct placement *output = &operands->placements[operands->count - 1];
    assert_success(fetch_outputs(operands));
    assert_memory_equal(operands->placements[operands->count - 1].result, output->host,
                        (size_t)output->bytes);
}

TEST(size_classes, a_bad_entry_cancels_the_call_and_is_named)
{
    static const struct {
        const char *flags, *argument;
        int value;
        const char *rule;
    } cases[] = {
        {"-f trsm_vbatched --side L", "n", -1, "must not be negative"},
        {"-f trsm_vbatched --side L", "lda", 0, "must be at least m[290]"},
        {"-f trsm_vbatched --side R", "lda", 0, "must be at least n[290]"},
        {"-f gemm_vbatched -k 6", "k", INT32_MIN, "must not be negative"},
        {"-f gemm_vbatched -k 6 --transposeA T", "lda", 0, "must be at least k[290]"},
        {"-f gemm_vbatched -k 6 --transposeB T", "ldb", -4, "must be at least n[290]"},
        {"-f gemv_vbatched", "incy", 0, "must not be zero"},
        {"-f ger_vbatched", "lda", 0, "must be at least m[290]"},
        {"-f trsv_vbatched", "incx", 0, "must not be zero"},
    };
    struct device_context *context = new_device_context();
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const struct operands *operands =
            operands_of(context, text_of("%s -r d -m 6 -n 6 --batch_count 600", cases[i].flags));
        set_entry(operands, "n", 599, -7);
        set_entry(operands, cases[i].argument, 290, cases[i].value);
        assert_status(call(operands), shoal_status_invalid_size);
        assert_contains(shoal_last_error(), function_name(&operands->call).text);
        assert_contains(shoal_last_error(), text_of("%s[290] = %d", cases[i].argument, cases[i].value));
        assert_contains(shoal_last_error(), cases[i].rule);
        assert_unwritten(operands);
        assert_success(shoal_get_size_error(context->handle));
    }
    assert_right(operands_of(context, "-f trsm_vbatched -m 6 -n 6 --batch_count 9"), LIBRARY_CALL);
}

TEST(size_classes, in_place_the_leading_dimensions_must_agree)
{
    const struct operands *operands =
        operands_of(new_device_context(), "-f trmm_vbatched -m 6 -n 6 --batch_count 9");
    set_entry(operands, "ldc", 4, 99);
    assert_status(call(operands), shoal_status_invalid_value);
    assert_contains(shoal_last_error(), "ldc[4] = 99");
    assert_unwritten(operands);
}

TEST(size_classes, only_the_sizes_of_an_empty_problem_are_checked)
{
    const struct operands *operands =
        operands_of(new_device_context(), "-f gemv_vbatched -m 6 -n 6 --beta 2 --batch_count 1");
    set_entry(operands, "n", 0, 0);
    set_entry(operands, "lda", 0, -1);
    set_entry(operands, "incx", 0, 0);
    assert_success(call(operands));
    assert_unwritten(operands);
    set_entry(operands, "m", 0, -1);
    assert_status(call(operands), shoal_status_invalid_size);
}

TEST(size_classes, a_deferred_check_keeps_the_first_error_until_it_is_asked_for)
{
    struct device_context *context = new_device_context();
    const struct operands *operands = operands_of(context, "-f trsm_vbatched -m 6 -n 6 --batch_count 9");
    assert_success(shoal_set_size_check(context->handle, shoal_size_check_deferred));
    set_entry(operands, "m", 5, -5);
    assert_success(call(operands));
    set_entry(operands, "m", 2, -2);
    assert_success(call(operands));
    assert_unwritten(operands);

    assert_success(shoal_set_size_check(context->handle, shoal_size_check_immediate));
    assert_right(operands_of(context, "-f trmm_vbatched -m 6 -n 6 --batch_count 9"), LIBRARY_CALL);
    assert_status(shoal_get_size_error(context->handle), shoal_status_invalid_size);
    assert_contains(shoal_last_error(), "trsm_vbatched: problem 5: m[5] = -5");
    assert_success(shoal_get_size_error(context->handle));
    assert_status(shoal_get_size_error(NULL), shoal_status_invalid_handle);
}

TEST(size_classes, scratch_is_32_bytes_a_problem_and_a_few_megabytes)
{
    shoal_handle handle = new_handle();
    for (int64_t count = 1; count <= INT32_MAX; count *= 1000) {
        const struct call trsm = {.routine = TRSM,
                                  .layout = VBATCHED,
                                  .side = shoal_side_left,
                                  .trans_a = shoal_operation_none,
                                  .batch_count = count};
        assert_in_range(summarize_call(queue_of(handle), &trsm).scratch_bytes, 8 * count,
                        32 * count + (3 << 20));
    }
}

TEST(size_classes, a_large_batch_of_mixed_sizes_is_right)
{
    assert_right(operands_of(new_device_context(),
                             "-f trsm_vbatched -m 80 -n 80 --distribution skewed --batch_count 9000"),
                 LIBRARY_CALL);
}

/* Runs the call with room for little more than an entry for each problem, as a batch of huge ones would
 * find. */
static shoal_status queue_crowded(const struct operands *operands, void *routine)
{
    const struct call *call = &operands->call;
    shoal_handle handle = operands->context->handle;
    const size_t bytes = summarize_call(queue_of(handle), call).scratch_bytes;
    void *scratch = on_device(text_of("%*s", (int)bytes, ""), bytes);
    struct plan plan = {.planner = queue_of(handle)->planner, .call = call, .scratch = (uintptr_t)scratch};
    struct job job = {.count = call->batch_count, .alpha.re = 1, .gate.re = 1, .slices = 1};
    TRY((*(plan_function **)routine)(&plan, call, &job));
    defer(free, plan.launches);

    for (struct launch *launch = plan.launches; launch < plan.launches + plan.count; launch++) {
        if (!launch->row) launch->arguments.sorting.capacity = call->batch_count + 2;
        TRY(backend_launch(launch->kernel->kernel, launch->blocks, &launch->arguments, launch->order,
                           queue_of(handle)->stream));
    }
    struct size_class first;
    from_device(&first, plan.launches[0].arguments.sorting.lists, sizeof first);
    assert_true(first.shift > 0);
    return shoal_status_success;
}

TEST(size_classes, an_entry_stands_for_several_pieces_when_the_lists_would_not_fit)
{
    plan_function *gemm = plans[GEMM], *trsm = plans[TRSM], *trmm = plans[TRMM], *gemv = plans[GEMV];
    struct device_context *context = new_device_context();
    assert_right(operands_of(context, "-f gemm_vbatched -r d -m 400 -n 300 -k 3 --batch_count 7"),
                 (struct work){queue_crowded, &gemm});
    assert_success(force_kernel(context->handle, portable_kernel(OP_TRSM, CHAINING_KERNEL), CHAINED));
    assert_right(operands_of(context, "-f trsm_vbatched -r d -m 300 -n 150 --batch_count 5"),
                 (struct work){queue_crowded, &trsm});
    assert_success(force_kernel(context->handle, portable_kernel(OP_TRMM, CHAINING_KERNEL), CHAINED));
    assert_right(operands_of(context, "-f trmm_vbatched -r d -m 300 -n 150 --batch_count 5"),
                 (struct work){queue_crowded, &trmm});
    assert_success(force_kernel(context->handle, portable_kernel(OP_GEMV_N, CHAINING_KERNEL), SPLIT));
    assert_right(operands_of(context, "-f gemv_vbatched -r d -m 40 -n 50000 --batch_count 5"),
                 (struct work){queue_crowded, &gemv});
}

TEST(size_classes, the_tables_give_a_long_sum_a_piece_for_each_slice)
{
    struct device_context *context = new_device_context();
    static const char *const calls[][2] = {{"N", "m,n\n3,27649\n"}, {"T", "n,m\n3,27649\n"}};
    assert_success(shoal_set_device_memory_size(context->handle, 1 << 20));
    for (int i = 0; i < COUNT_OF(calls); i++) {
        const struct operands *operands =
            operands_of(context, text_of("-f gemv_vbatched -r d --beta 2 --transposeA %s --sizes %s",
                                         calls[i][0], file_of("sizes.csv", calls[i][1])));
        assert_right(operands, LIBRARY_CALL);
        struct size_class lists[MAX_CLASSES];
        from_device(lists, queue_of(context->handle)->scratch.workspace, sizeof lists);
        int64_t pieces = 0;
        for (int size_class = 0; size_class < MAX_CLASSES; size_class++)
            pieces += lists[size_class].tile_count;
        assert_int_equal(pieces, 4);
    }
}

TEST(size_classes, classes_start_in_the_order_of_their_longest_sums)
{
    use_table("shoal-tuning 1\ntrsm d variable m<=300 n<=1 column_64_by_128\n"
              "trsm d variable m<=8 lanes_8\ntrsm d variable m<=99 fma_32x32\ntrsm d variable fma_64x64\n");
    const char *plan = explanation_of(operands_of(new_device_context(), "-f trsm_vbatched -r d -m 2 -n 2"));
    static const char *const order[] = {"fma_64x64", "column_64_by_128", "fma_32x32", "lanes_8"};
    for (int i = 0; i < COUNT_OF(order); i++) {
        plan = strstr(plan, text_of("dtrsm_%s", order[i]));
        assert_non_null(plan);
    }
}

TEST(size_classes, few_products_with_long_sums_are_split_and_right)
{
    struct device_context *context = new_device_context();
    assert_success(shoal_set_device_memory_size(context->handle, 1 << 20));
    assert_right(operands_of(context, text_of("-f gemm_vbatched -r d --beta 2 --sizes %s",
                                              file_of("sizes.csv", "m,n,k\n20,9,9000\n140,70,2500\n"))),
                 LIBRARY_CALL);
    struct size_class lists[MAX_CLASSES];
    from_device(lists, queue_of(context->handle)->scratch.workspace, sizeof lists);
    int64_t pieces = 0;
    for (int size_class = 0; size_class < MAX_CLASSES; size_class++)
        pieces += lists[size_class].tile_count;
    assert_true(pieces >= 20);
}

TEST(size_classes, a_problem_of_many_pieces_is_listed_whole)
{
    struct device_context *context = new_device_context();
    const struct kernel *kernel = portable_kernel(OP_TRSM, LIMITED_KERNEL);
    assert_success(force_kernel(context->handle, kernel, NO_OPTION));
    assert_right(operands_of(context, text_of("-f trsm_vbatched -r d -m 2 -n %d --batch_count 40",
                                              100 * kernel->tile_n)),
                 LIBRARY_CALL);
}

#ifdef SHOAL_BACKEND_CPU
#include "backend/cpu/controls.h"

TEST(size_classes, a_class_that_is_known_to_be_empty_is_not_launched)
{
    use_table("shoal-tuning 1\ntrsm d variable m<=8 lanes_8\ntrsm d variable fma_64x64\n");
    struct device_context *context = new_device_context();
    assert_right(operands_of(context, "-f trsm_vbatched -r d -m 8 -n 8 --batch_count 5"), LIBRARY_CALL);
    assert_int_equal(launch_count(context->handle, kernels[find_kernel(OP_TRSM, TYPE_D, "lanes_8")]), 1);
    assert_int_equal(launch_count(context->handle, kernels[find_kernel(OP_TRSM, TYPE_D, "fma_64x64")]), 0);
}

static void release_graph(void *graph)
{
    backend_destroy_graph(graph);
}

static shoal_status replay(const struct operands *operands, void *graph)
{
    return backend_launch_graph(graph, operands->context->stream);
}

TEST(size_classes, a_captured_call_reads_its_sizes_at_each_replay)
{
    struct device_context *context = new_device_context();
    const struct operands *operands = operands_of(context, "-f trsm_vbatched -m 70 -n 6 --batch_count 9");
    set_entry(operands, "m", 3, -3);
    void *graph;
    assert_success(backend_begin_capture(context->stream));
    assert_success(call(operands));
    assert_success(backend_end_capture(context->stream, &graph));
    defer(release_graph, graph);

    assert_success(replay(operands, graph));
    assert_status(shoal_get_size_error(context->handle), shoal_status_invalid_size);
    assert_unwritten(operands);
    set_entry(operands, "m", 3, (int32_t)problem_call(&operands->bench_case, 3).m.value);
    assert_right(operands, (struct work){replay, graph});
    assert_success(shoal_get_size_error(context->handle));
}
#endif
