/* Batch plans: the same bits with less work, and no crash whatever becomes of a plan. */
#include <string.h>

#include "api/internals.h"
#include "harness/harness.h"
#include "harness/streams.h"
#include "trial/reference.h"
#ifdef SHOAL_BACKEND_CPU
#include "backend/cpu/controls.h"
#endif

static void discard_plan(void *plan)
{
    shoal_destroy_batch_plan(plan); /* the test may have done that */
}

static shoal_batch_plan set_new_plan(shoal_handle handle)
{
    shoal_batch_plan plan = NULL;
    assert_success(shoal_create_batch_plan(handle, &plan));
    defer(discard_plan, plan);
    assert_success(shoal_set_batch_plan(handle, plan));
    return plan;
}

static shoal_handle deferring_handle(void)
{
    void *stream = new_stream();
    shoal_handle handle = new_handle();
    assert_success(shoal_set_stream(handle, stream));
    assert_success(shoal_set_size_check(handle, shoal_size_check_deferred));
    return handle;
}

static uint64_t all_launches(shoal_handle handle)
{
    uint64_t launches = 0;
    for (int i = 0; i < kernel_count; i++)
        launches += launch_count(handle, kernels[i]);
    return launches;
}

static struct fixture *mixed_solves(void)
{
    struct trial trial = batch_trial(TRSM, TYPE_D, VBATCHED, (struct problem_size){0}, 9);
    memcpy(trial.sizes, (struct problem_size[]){{5, 3, 0}, {0, 2, 0}, {70, 9, 0}}, 3 * sizeof *trial.sizes);
    trial.size_count = 3;
    return new_fixture(&trial);
}

static void run_and_check(shoal_handle handle, struct fixture *fixture)
{
    assert_success(queue_fixture(handle, fixture));
    assert_true(check_fixture(fixture, stream_of(handle)));
}

static void assert_same_bits_with_a_plan(shoal_handle handle, const struct trial *trial)
{
    struct fixture *fixture = create_fixture(trial);
    shoal_batch_plan plan = NULL;
    run_and_check(handle, fixture);
    char *without = copy_of(fixture->buffers.after, fixture->buffers.bytes);
    assert_success(shoal_create_batch_plan(handle, &plan));
    assert_success(shoal_set_batch_plan(handle, plan));
    for (int call = 0; call < 2; call++) {
        assert_success(run_fixture(handle, fixture));
        if (memcmp(without, fixture->buffers.after, fixture->buffers.bytes) == 0) continue;
        print_trial(trial, &fixture->call, stderr);
        fail_msg("call %d with a plan gave other bits", call + 1);
    }
    assert_success(shoal_destroy_batch_plan(plan));
    free(without);
    destroy_fixture(fixture);
}

TEST(batch_plans, every_routine_gives_the_same_bits_with_one)
{
    static const int64_t sizes[] = {0, 1, 2, 5, 8, 17, 32, 33, 70, 131};
    shoal_handle handle = new_handle();
    struct random random = {0};
    int seen = 0;
    FOR_EACH_ENTRY_POINT (call)
        for (int distinct = 1; call.layout == VBATCHED && distinct <= 5; distinct += 4, seen++) {
            struct trial trial = batch_trial(call.routine, call.type, VBATCHED, (struct problem_size){0}, 6);
            set_options(&trial.call, random_below(&random, option_count(&call)));
            while (trial.size_count < distinct)
                trial.sizes[trial.size_count++] = (struct problem_size){
                    RANDOM_OF(&random, sizes), RANDOM_OF(&random, sizes), RANDOM_OF(&random, sizes)};
            vary_trial(&trial, &random);
            assert_same_bits_with_a_plan(handle, &trial);
        }
    assert_true(seen >= 80);
}

TEST(batch_plans, chained_and_split_classes_give_the_same_bits_with_one)
{
    static const struct {
        enum routine routine;
        struct problem_size size;
    } cases[] = {{TRSM, {600, 5, 0}},
                 {TRMM, {600, 1, 0}},
                 {GEMM, {20, 9, 3000}},
                 {GEMV, {3, 20000, 0}},
                 {DOT, {0, 20000, 0}}};
    shoal_handle handle = new_handle();
    for (int i = 0; i < 2 * COUNT_OF(cases); i++) {
        struct trial trial = batch_trial(cases[i / 2].routine, TYPE_D, VBATCHED, (struct problem_size){0}, 2);
        trial.sizes[0] = cases[i / 2].size;
        trial.sizes[1] = (struct problem_size){7, 7, 7};
        trial.size_count = 1 + i % 2;
        assert_same_bits_with_a_plan(handle, &trial);
    }
}

TEST(batch_plans, a_later_call_launches_only_the_classes_with_work_and_does_not_wait)
{
    shoal_handle handle = deferring_handle();
    const struct trial equal = batch_trial(TRSM, TYPE_D, VBATCHED, (struct problem_size){20, 9, 0}, 50);
    enum { CALLS = 2 };
    struct fixture *by_classes[CALLS] = {new_fixture(&equal), mixed_solves()};
    set_new_plan(handle);
    for (int i = 0; i < CALLS; i++)
        run_and_check(handle, by_classes[i]);
    for (int i = 0; i < CALLS; i++) {
        const uint64_t before = all_launches(handle);
        hold_stream(stream_of(handle), 20);
        assert_success(queue_fixture(handle, by_classes[i]));
        assert_false(release_stream(stream_of(handle)));
        assert_int_equal(all_launches(handle) - before, i + 1);
        assert_true(check_fixture(by_classes[i], stream_of(handle)));
    }
}

static int32_t *array_of(const struct fixture *fixture, const char *name)
{
    for (const struct buffer_region *region = fixture->buffers.regions;; region++)
        if (strcmp(region->name, name) == 0) return (int32_t *)(fixture->buffers.before + region->offset);
}

TEST(batch_plans, the_immediate_check_reports_a_broken_promise_and_nothing_is_written)
{
    shoal_handle handle = new_handle();
    struct fixture *fixture = mixed_solves();
    set_new_plan(handle);
    run_and_check(handle, fixture);
    array_of(fixture, "n")[5] = 4;
    assert_status(run_fixture(handle, fixture), shoal_status_invalid_value);
    assert_contains(shoal_last_error(), "shoal_dtrsm_vbatched: problem 5: n[5] = 4, but was 9");
    assert_success(download_buffers(&fixture->buffers, NULL));
    assert_memory_equal(fixture->buffers.before, fixture->buffers.after, fixture->buffers.bytes);
    array_of(fixture, "n")[5] = 9;
    run_and_check(handle, fixture);
}

TEST(batch_plans, unchecked_it_computes_with_the_sizes_that_it_remembers)
{
    shoal_handle handle = deferring_handle();
    struct fixture *fixture = mixed_solves();
    set_new_plan(handle);
    run_and_check(handle, fixture);
    array_of(fixture, "m")[0] = 100000;
    run_and_check(handle, fixture);
}

TEST(batch_plans, a_bad_entry_is_reported_as_without_one_and_is_not_remembered)
{
    shoal_handle handle = new_handle();
    struct fixture *fixture = mixed_solves();
    set_new_plan(handle);
    array_of(fixture, "m")[3] = -1;
    assert_status(run_fixture(handle, fixture), shoal_status_invalid_size);
    assert_contains(shoal_last_error(), "m[3] = -1");
    array_of(fixture, "m")[3] = 5;
    run_and_check(handle, fixture);
}

TEST(batch_plans, once_destroyed_it_is_refused_and_its_handle_has_none)
{
    shoal_handle handle = new_handle();
    struct fixture *fixture = mixed_solves();
    shoal_batch_plan plan = set_new_plan(handle), seen = NULL;
    assert_success(shoal_get_batch_plan(handle, &seen));
    assert_ptr_equal(seen, plan);
    assert_success(queue_fixture(handle, fixture));
    assert_success(shoal_destroy_batch_plan(plan));
    assert_true(check_fixture(fixture, NULL));

    assert_success(shoal_get_batch_plan(handle, &seen));
    assert_null(seen);
    run_and_check(handle, fixture);
    assert_status(shoal_set_batch_plan(handle, plan), shoal_status_invalid_pointer);
    assert_status(shoal_destroy_batch_plan(plan), shoal_status_invalid_pointer);
    assert_status(shoal_destroy_batch_plan(NULL), shoal_status_invalid_pointer);
    assert_status(shoal_set_batch_plan(handle, (shoal_batch_plan)&seen), shoal_status_invalid_pointer);
}

TEST(batch_plans, queued_work_and_graphs_outlive_it)
{
    shoal_handle handle = deferring_handle();
    void *stream = stream_of(handle);
    struct fixture *seen = mixed_solves(), *unseen = mixed_solves();
    shoal_batch_plan plan = set_new_plan(handle);
    run_and_check(handle, seen);
    begin_capture(stream);
    assert_success(call_fixture(handle, seen));
    assert_success(call_fixture(handle, unseen));
    const struct graph *graph = end_capture(stream);

    assert_success(queue_fixture(handle, seen));
    assert_success(shoal_set_batch_plan(handle, NULL));
    assert_success(shoal_destroy_batch_plan(plan));
    assert_true(check_fixture(seen, stream));
    set_new_plan(handle); /* it would take over any memory that had been freed */
    run_and_check(handle, unseen);
    assert_success(upload_fixture(seen, stream));
    assert_success(upload_fixture(unseen, stream));
    replay(graph, stream);
    assert_true(check_fixture(seen, stream) && check_fixture(unseen, stream));
}

TEST(batch_plans, it_outlives_its_handle_and_serves_another)
{
    shoal_handle first, second = deferring_handle();
    struct fixture *fixture = mixed_solves();
    assert_success(shoal_create_handle(&first));
    shoal_batch_plan plan = set_new_plan(first);
    run_and_check(first, fixture);
    assert_success(shoal_destroy_handle(first));
    assert_success(shoal_set_batch_plan(second, plan));
    run_and_check(second, fixture);
    assert_int_equal(all_launches(second), 2);
}

#ifdef SHOAL_BACKEND_CPU
static void return_to_one_device(void *unused)
{
    (void)unused;
    shoal_set_device(0);
    cpu_set_device_count(1);
}

TEST(batch_plans, a_handle_of_another_device_refuses_it)
{
    defer(return_to_one_device, NULL);
    cpu_set_device_count(2);
    shoal_batch_plan plan = set_new_plan(new_handle());
    assert_success(shoal_set_device(1));
    assert_status(shoal_set_batch_plan(new_handle(), plan), shoal_status_invalid_value);
    assert_contains(shoal_last_error(), "another device");
}

TEST(batch_plans, its_memory_is_freed_once_nothing_holds_it)
{
    shoal_handle handle = deferring_handle();
    struct fixture *fixture = mixed_solves();
    run_and_check(handle, fixture);
    const size_t before = device_bytes_in_use();
    for (int round = 0; round < 3; round++) {
        shoal_batch_plan plan = set_new_plan(handle);
        run_and_check(handle, fixture);
        assert_true(device_bytes_in_use() > before);
        begin_capture(stream_of(handle));
        assert_success(call_fixture(handle, fixture));
        end_capture_and_discard(stream_of(handle));
        assert_success(shoal_set_batch_plan(handle, NULL));
        assert_success(shoal_destroy_batch_plan(plan));
        assert_int_equal(device_bytes_in_use(), before);
    }
}
#endif
