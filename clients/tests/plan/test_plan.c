/* The launches that calls with fixed sizes become. */
#include <stdlib.h>
#include <string.h>

#include "plan_support.h"

static struct call_summary summary_of(struct device_context *context, const char *flags)
{
    return summarize_call(queue_of(context->handle), &operands_of(context, flags)->call);
}

static void assert_job(struct device_context *context, const char *flags, enum operation operation, int m,
                       int n, int k)
{
    const struct call_summary summary = summary_of(context, flags);
    assert_int_equal(summary.jobs, 1);
    assert_int_equal(summary.operation, operation);
    assert_int_equal(summary.measures[BY_M], m);
    assert_int_equal(summary.measures[BY_N], n);
    assert_int_equal(summary.measures[BY_K], k);
}

TEST(plan, the_tables_see_calls_in_canonical_form)
{
    struct device_context *context = new_device_context();
    assert_job(context, "-f trsm --side R -m 5 -n 7", OP_TRSM, 7, 5, 7);
    assert_job(context, "-f trmv -n 7", OP_TRMM, 7, 1, 7);
    assert_job(context, "-f gemv --transposeA N -m 5 -n 7", OP_GEMV_N, 5, 1, 7);
    assert_job(context, "-f gemv --transposeA T -m 5 -n 7", OP_GEMV_T, 7, 1, 5);
    assert_job(context, "-f ger -m 5 -n 7", OP_GER, 5, 7, 1);
    assert_job(context, "-f gemm -m 5 -n 1 -k 7", OP_GEMV_N, 5, 1, 7);
    assert_job(context, "-f gemm -m 1 -n 5 -k 7", OP_GEMV_T, 5, 1, 7);
    assert_job(context, "-f gemm -m 1 -n 1 -k 7", OP_GEMV_T, 1, 1, 7);
    assert_job(context, "-f gemm -m 5 -n 1 -k 0", OP_GEMM, 5, 1, 0);
}

TEST(plan, a_gemm_with_one_row_or_column_is_right_for_every_transposition)
{
    static const char *const sizes[] = {"-m 9 -n 1", "-m 1 -n 9", "-m 1 -n 1"};
    struct device_context *context = new_device_context();
    for (int i = 0; i < COUNT_OF(sizes) * 9; i++)
        assert_right(
            operands_of(context, text_of("-f gemm -r z %s -k 13 --transposeA %c --transposeB %c --lda 15 "
                                         "--ldb 16 --ldc 17 --alphai 2 --beta 3",
                                         sizes[i / 9], "NTC"[i % 3], "NTC"[i / 3 % 3])),
            LIBRARY_CALL);
}

TEST(plan, the_explanation_names_the_kernel_its_grid_and_its_row)
{
    const struct kernel *kernel = portable_kernel(OP_TRSM, CHAINING_KERNEL);
    const char *row = text_of("trsm d fixed n<=1 %s chained", kernel->variant);
    use_table(text_of("shoal-tuning 1\n%s\n", row));
    const struct operands *operands =
        operands_of(new_device_context(), text_of("-f trsv -r d -n %d", kernel->tile_m + 1));

    const char *explanation = explanation_of(operands);
    assert_contains(explanation, text_of("%s: grid 2 x %d threads", kernel->name, kernel->threads));
    assert_contains(explanation, text_of("tile %d x %d", kernel->tile_m, kernel->tile_n));
    assert_contains(explanation, text_of("table.txt, line 2: %s\n", row));
    assert_int_equal(launch_count(operands->context->handle, kernel), 0);
    assert_right(operands, LIBRARY_CALL);
    assert_int_equal(launch_count(operands->context->handle, kernel), 1);
}

TEST(plan, a_row_forced_within_a_size_class_leaves_the_others)
{
    struct device_context *context = new_device_context();
    struct row row = unlimited_row(portable_kernel(OP_TRSM, CHAINING_KERNEL), NO_OPTION, true);
    row.limits[BY_M].most = 2;
    assert_success(force_row(context->handle, &row));
    const char *explanation = explanation_of(operands_of(context, "-f trsm_vbatched -r d -m 2 -n 2"));
    assert_contains(explanation, text_of("forced: trsm d variable m<=2 %s", row.variant));
    assert_contains(explanation, "table ");
}

TEST(plan, a_chain_of_one_tile_needs_no_scratch)
{
    const struct kernel *kernel = portable_kernel(OP_TRSM, CHAINING_KERNEL);
    struct device_context *context = new_device_context();
    assert_success(force_kernel(context->handle, kernel, CHAINED));
    const struct operands *operands = operands_of(context, text_of("-f trsv -r d -n %d", kernel->tile_m));
    assert_int_equal(summarize_call(queue_of(context->handle), &operands->call).scratch_bytes, 0);
}

static int launches_of(struct device_context *context, const char *flags)
{
    const struct operands *operands = operands_of(context, flags);
    assert_right(operands, LIBRARY_CALL);
    return (int)strtol(strstr(explanation_of(operands), "launches ") + strlen("launches "), NULL, 10);
}

TEST(plan, a_few_columns_past_a_tile_get_a_narrower_kernel)
{
    use_table("shoal-tuning 1\n"
              "trsm sdcz fixed n<=16 column_64_by_128\ntrsm sdcz fixed fma_32x32\n"
              "trmm sdcz fixed n<=16 column_64_by_128\ntrmm sdcz fixed fma_32x32\n");
    struct device_context *context = new_device_context();
    const char *many = text_of("--batch_count %d", 16 * context->device.processors);
    static const char *const peeled[] = {
        "-f trsm_batched -r d -m 5 -n 33 --ldb 7",
        "-f trsm_strided_batched -r c --side R -m 34 -n 5 --uplo U",
        "-f trsm_outofplace_batched -r z -m 5 -n 34 --transposeA C --alpha 2",
        "-f trmm_batched -r s --side R -m 66 -n 3 --outofplace --ldc 70", "-f trmm_batched -r d -m 5 -n 33"};
    for (int i = 0; i < COUNT_OF(peeled); i++)
        assert_int_equal(launches_of(context, text_of("%s %s", peeled[i], many)), 2);
    assert_int_equal(launches_of(context, text_of("-f trsm_batched -r d -m 5 -n 35 %s", many)), 1);
    assert_int_equal(launches_of(context, text_of("-f trsm_batched -r d -m 5 -n 48 %s", many)), 1);
    assert_int_equal(launches_of(context, "-f trsm -r d -m 5 -n 33"), 1);
    /* The tuner files its times under these sizes. */
    assert_job(context, text_of("%s %s", peeled[0], many), OP_TRSM, 5, 33, 5);
}

TEST(plan, inverses_need_one_launch_where_the_tables_have_a_kernel_for_their_block)
{
    use_table("shoal-tuning 1\ntrsm_inv d fixed m<=70 mma_32x64\n");
    struct device_context *context = new_device_context();
    if (!(context->device.features & MATRIX_F64)) skip();
    assert_int_equal(launches_of(context, "-f trsm_inv -r d -m 70 -n 3 --block 32"), 1);
    assert_int_equal(launches_of(context, "-f trsm_inv -r d -m 70 -n 3 --block 64"), 3);
    /* Two halves, and the product between them. */
    for (int i = 0; i < 4; i++)
        assert_int_equal(
            launches_of(context, text_of("-f trsm_inv -r d --block 32 --alpha 3 %s --uplo %c",
                                         i / 2 ? "-m 109 -n 3" : "-m 3 -n 109 --side R", "LU"[i % 2])),
            3);
}

static void assert_splits(enum operation operation, const char *flags, bool splits)
{
    struct device_context *context = new_device_context();
    assert_success(force_kernel(context->handle, portable_kernel(operation, UNLIMITED_KERNEL), SPLIT));
    assert_right(operands_of(context, flags), LIBRARY_CALL);
    const struct kernel *sum = kernels[find_kernel(OP_UTILITY, TYPE_D, "split_k_reduce")];
    assert_int_equal(launch_count(context->handle, sum), splits);
}

TEST(plan, a_long_sum_with_few_outputs_is_split)
{
    assert_splits(OP_GEMM, "-f gemm -r d -m 3 -n 5 -k 1500 --alpha 2 --beta 3 --ldc 4", true);
    assert_splits(OP_GEMM, "-f gemm -r d -m 3 -n 5 -k 700 --transposeA T --transposeB T", true);
    assert_splits(OP_GEMV_N, "-f gemv -r d -m 3 -n 5000 --incx -2 --incy -3 --beta 2", true);
    assert_splits(OP_GEMV_T, "-f gemv -r d --transposeA T -m 5000 -n 1 --incx -1", true);
    assert_splits(OP_GEMV_N,
                  "-f gemv_batched -r d -m 2 -n 999 --batch_count 2 --beta 2 --pointer_mode device "
                  "--alpha_stride 1 --beta_stride 2",
                  true);
    assert_splits(OP_GEMM, "-f gemm -r d -m 3 -n 5 -k 500", false);
}

/* shoal-tune does not time an option that makes no more pieces. */
TEST(plan, a_split_job_counts_the_pieces_of_its_first_stage)
{
    static const struct {
        enum operation operation;
        const char *flags;
    } jobs[] = {{OP_REDUCE, "-f dot -r d -n 50000"},
                {OP_REDUCE, "-f iamax -r d -n 50000"},
                {OP_GEMV_N, "-f gemv -r d -m 1 -n 5000"},
                {OP_GEMM, "-f gemm -r d -m 2 -n 2 -k 1500"}};
    for (int i = 0; i < COUNT_OF(jobs); i++) {
        struct device_context *context = new_device_context();
        const struct kernel *kernel = portable_kernel(jobs[i].operation, UNLIMITED_KERNEL);
        assert_success(force_kernel(context->handle, kernel, NO_OPTION));
        assert_int_equal(summary_of(context, jobs[i].flags).pieces, 1);
        assert_success(force_kernel(context->handle, kernel, SPLIT));
        assert_true(summary_of(context, jobs[i].flags).pieces > 1);
    }
}

TEST(plan, a_split_sum_honours_a_device_alpha_of_zero)
{
    struct device_context *context = new_device_context();
    assert_success(force_kernel(context->handle, portable_kernel(OP_GEMM, UNLIMITED_KERNEL), SPLIT));
    struct operands *operands =
        operands_of(context, "-f gemm -r d -m 3 -n 2 -k 999 --alpha 0 --beta 2 --pointer_mode device");
    operands->call.operands[0].data = operands->call.operands[1].data = NULL;
    assert_right(operands, LIBRARY_CALL);
}

TEST(plan, trtri_takes_two_launches_for_each_doubling)
{
    struct device_context *context = new_device_context();
    const int jobs = summary_of(context, "-f trtri -n 512").jobs;
    assert_int_equal(summary_of(context, "-f trtri -n 513").jobs, jobs + 2);
    assert_int_equal(summary_of(context, "-f trtri -n 1024").jobs, jobs + 2);
    assert_int_equal(summary_of(context, "-f trtri_diag -n 1024 --block 128").jobs,
                     summary_of(context, "-f trtri_diag -n 128 --block 128").jobs);
}

TEST(plan, inverses_are_right_on_either_side_of_each_level)
{
    static const int orders[] = {31, 33, 64, 65, 97, 129, 161, 200};
    struct device_context *context = new_device_context();
    for (int i = 0; i < COUNT_OF(orders); i++) {
        const char *options = text_of("-r %c -n %d --uplo %c --diag %c --batch_count 2", "sdcz"[i % 4],
                                      orders[i], "LU"[i % 2], "NNU"[i % 3]);
        assert_right(operands_of(context, text_of("-f trtri_batched %s", options)), LIBRARY_CALL);
        assert_right(operands_of(context, text_of("-f trtri_strided_batched --inplace %s", options)),
                     LIBRARY_CALL);
        for (int block = 32; block <= 128; block *= 2)
            assert_right(operands_of(context, text_of("-f trtri_diag_batched --block %d %s", block, options)),
                         LIBRARY_CALL);
    }
}

TEST(plan, trsm_inv_is_right_for_every_option)
{
    struct device_context *context = new_device_context();
    for (int i = 0; i < 24; i++) {
        const bool left = i % 2;
        const int order = 65 + 2 * i, columns = i < 12 ? 1 : 5;
        assert_right(
            operands_of(context,
                        text_of("-f trsm_inv -r c --block 32 --side %c --uplo %c --transposeA %c "
                                "-m %d -n %d --alpha 2 --alphai 1 %s",
                                left ? 'L' : 'R', "LU"[i / 2 % 2], "NTC"[i / 4 % 3], left ? order : columns,
                                left ? columns : order, i % 5 ? "" : "--inplace")),
            LIBRARY_CALL);
    }
}

TEST(plan, every_launch_of_trsm_inv_honours_a_device_alpha_of_zero)
{
    struct operands *operands = operands_of(
        new_device_context(), "-f trsm_inv -r d --block 32 -m 100 -n 3 --alpha 0 --pointer_mode device");
    for (int input = 0; input < 3; input++)
        operands->call.operands[input].data = NULL;
    assert_right(operands, LIBRARY_CALL);
}

#ifdef SHOAL_BACKEND_CPU
#include <pthread.h>
#include <unistd.h>

#include "api/internals.h"
#include "routines/routines.h"

static void *run_launch(void *argument)
{
    const struct launch *launch = argument;
    const shoal_status status =
        backend_launch(launch->kernel->kernel, 1, &launch->arguments, launch->order, NULL);
    return status || backend_synchronize(NULL) ? argument : NULL;
}

/* The launch has one item left, and the test plays the slow block that still holds its slot. */
TEST(plan, a_chained_item_waits_for_the_last_user_of_its_slot)
{
    const struct kernel *kernel = portable_kernel(OP_TRSM, CHAINING_KERNEL);
    struct device_context *context = new_device_context();
    assert_success(force_kernel(context->handle, kernel, CHAINED));
    struct plan plan = {.planner = queue_of(context->handle)->planner,
                        .call = &operands_of(context, "-f trsv -r d -n 1")->call};
    assert_success(
        plans[TRSV](&plan, plan.call, &(struct job){.count = 1, .alpha.re = 1, .gate.re = 1, .slices = 1}));
    defer(free, plan.launches);

    static struct tile_flags chain;
    uint64_t work_counter = FLAG_SLOTS;
    struct job *job = &plan.launches->arguments.job;
    job->count = job->schedule.tile_count = FLAG_SLOTS + 1;
    job->schedule.chain = &chain;
    job->schedule.work_counter = &work_counter;

    pthread_t launcher;
    assert_int_equal(pthread_create(&launcher, NULL, run_launch, plan.launches), 0);
    usleep(200000);
    const uint64_t announced_early = __atomic_exchange_n(&chain.done[0], 1, __ATOMIC_ACQ_REL);
    void *failure;
    assert_int_equal(pthread_join(launcher, &failure), 0);
    assert_null(failure);
    assert_int_equal(announced_early, 0);
    assert_int_equal(chain.done[0], FLAG_SLOTS + 1);
}
#endif

TEST(plan, a_tensor_map_of_one_matrix_serves_a_whole_batch)
{
    use_table("shoal-tuning 1\ngemm d fixed ring_32x32\n");
    struct device_context *context = new_device_context();
    const char *batch = "-f gemm_strided_batched -r d -m 6 -n 4 -k 20 --batch_count 3";
    assert_right(operands_of(context, text_of("%s --stride_a 0", batch)), LIBRARY_CALL);
    assert_right(operands_of(context, text_of("%s --stride_b 0", batch)), LIBRARY_CALL);
}

TEST(plan, a_split_symm_fills_its_whole_output)
{
    use_table("shoal-tuning 1\nsymm z fixed ring_64x32 split\n");
    struct device_context *context = new_device_context();
    if (!(context->device.features & SM_90A)) skip();
    queue_of(context->handle)->planner->device.processors = 32; /* the model has too few to split it */
    assert_int_equal(launches_of(context, "-f hemm -r z --side L --uplo U -m 520 -n 3 --beta 2"), 2);
    assert_int_equal(launches_of(context, "-f symm -r z --side R --uplo L -m 3 -n 520"), 2);
}
