/* A call only queues work, in order, on its handle's stream and device. Its scratch never shows. */
#include <stdlib.h>

#include "backend/backend.h"
#include "harness/harness.h"
#include "harness/streams.h"
#include "trial/each_kernel.h"
#include "trial/reference.h"
#ifdef SHOAL_BACKEND_CPU
#include "backend/cpu/controls.h"
#endif

static const double for_ever = 20, a_moment = 0.005; /* seconds */

/* The operands, scalars, sizes and pointers all reach the device only after the call has been made. Returns
 * whether the call waited. */
static bool call_ahead_of_inputs(shoal_handle handle, const struct call *entry_point, double patience)
{
    const struct trial trial = scratch_trial(entry_point);
    struct fixture *fixture = new_fixture(&trial);
    void *stream = stream_of(handle);
    assert_success(force_kernel(handle, NULL, NO_OPTION));
    if (entry_point->type == TYPE_S) force_scratch_user(handle, entry_point);
    assert_success(backend_fill(fixture->buffers.block.memory, 0xff, fixture->buffers.bytes, stream));
    assert_success(backend_synchronize(stream));
    hold_stream(stream, patience);
    assert_success(queue_fixture(handle, fixture));
    const bool waited = release_stream(stream);
    assert_true(check_fixture(fixture, stream));
    return waited;
}

static shoal_handle handle_with_own_stream(void)
{
    void *stream = new_stream();
    shoal_handle handle = new_handle();
    assert_success(shoal_set_stream(handle, stream));
    return handle;
}

/* This stays first in the file: it must make the process's first launch of each kernel. */
TEST(streams, no_call_waits_or_reads_device_memory_early)
{
    shoal_handle handle = handle_with_own_stream();
    assert_success(shoal_set_size_check(handle, shoal_size_check_deferred));
    int count = 0;
    FOR_EACH_ENTRY_POINT (call) {
        if (call_ahead_of_inputs(handle, &call, for_ever)) fail_msg("%s waited", function_name(&call).text);
        count++;
    }
    assert_true(count >= ROUTINE_COUNT);
    assert_success(shoal_get_size_error(handle));
}

TEST(streams, the_immediate_check_sees_sizes_that_earlier_work_writes)
{
    shoal_handle handle = handle_with_own_stream();
    int count = 0;
    FOR_EACH_ENTRY_POINT (call) {
        if (call.layout != VBATCHED || call.type != TYPE_D) continue;
        assert_int_equal(call_ahead_of_inputs(handle, &call, a_moment), describe(&call)->rules != LEVEL_1);
        count++;
    }
    assert_true(count > 0);
}

static const struct call scratch_users[] = {{.routine = GEMV, .type = TYPE_S, .layout = PLAIN},
                                            {.routine = GEMM, .type = TYPE_D, .layout = STRIDED},
                                            {.routine = TRSV, .type = TYPE_C, .layout = BATCHED},
                                            {.routine = TRSM, .type = TYPE_D, .layout = VBATCHED}};

static struct fixture *scratch_fixture(shoal_handle handle, const struct call *entry_point)
{
    const struct trial trial = scratch_trial(entry_point);
    struct fixture *fixture = new_fixture(&trial);
    force_scratch_user(handle, entry_point);
    assert_success(shoal_start_device_memory_size_query(handle));
    assert_status(call_fixture(handle, fixture), shoal_status_size_increased);
    assert_success(shoal_stop_device_memory_size_query(handle, &(size_t){0}));
    return fixture;
}

static void destroy_event(void *event)
{
    assert_success(backend_destroy_event(event));
}

TEST(streams, a_routine_records_the_start_and_stop_events)
{
    shoal_handle handle = new_handle();
    void *stream = new_stream(), *events[2];
    double two = 2, *x = on_device(&two, sizeof two);
    for (int i = 0; i < 2; i++) {
        assert_success(backend_create_event(&events[i], true));
        defer(destroy_event, events[i]);
    }
    assert_success(shoal_set_stream(handle, stream));
    assert_success(shoal_set_start_stop_events(handle, events[0], events[1]));
    hold_stream(stream, 5);
    assert_success(shoal_dscal(handle, 1, &two, x, 1));
    const bool both_wait = !backend_has_passed(events[0]) && !backend_has_passed(events[1]);
    release_stream(stream);
    assert_true(both_wait);
    assert_success(backend_wait(events[1]));
    assert_true(backend_has_passed(events[0]));
}

static void call_beside_a_held_stream(shoal_handle handle, const struct call *entry_point)
{
    void *held = new_stream(), *idle = new_stream(), *held_call_is_done;
    struct fixture *first = scratch_fixture(handle, entry_point),
                   *second = scratch_fixture(handle, entry_point);
    assert_success(backend_create_event(&held_call_is_done, false));
    defer(destroy_event, held_call_is_done);
    assert_success(upload_fixture(first, NULL));
    assert_success(upload_fixture(second, NULL));
    assert_success(backend_synchronize(NULL));

    hold_stream(held, for_ever);
    assert_success(shoal_set_stream(handle, held));
    assert_success(call_fixture(handle, first));
    assert_success(backend_record(held_call_is_done, held));
    assert_success(shoal_set_stream(handle, idle));
    assert_success(call_fixture(handle, second));
    assert_true(check_fixture(second, idle));
    const bool idle_stream_waited = backend_has_passed(held_call_is_done);
    release_stream(held);
    assert_false(idle_stream_waited);
    assert_true(check_fixture(first, held));
}

TEST(streams, a_call_never_waits_for_another_stream_of_its_handle)
{
    shoal_handle handle = new_handle();
    assert_success(shoal_set_size_check(handle, shoal_size_check_deferred));
    for (size_t workspace = 0; workspace <= 4 << 20; workspace += 4 << 20) {
        assert_success(shoal_set_device_memory_size(handle, workspace));
        for (int i = 0; i < COUNT_OF(scratch_users); i++)
            call_beside_a_held_stream(handle, &scratch_users[i]);
    }
}

TEST(streams, memory_stays_flat_over_thousands_of_streams)
{
    shoal_handle handle = new_handle();
    struct fixture *fixture = scratch_fixture(handle, &scratch_users[0]);
    assert_success(upload_fixture(fixture, NULL));
    assert_success(backend_synchronize(NULL));
    const size_t before = device_bytes_in_use();
    for (int i = 0; i < 3000; i++) {
        void *stream;
        assert_success(backend_create_stream(&stream, false));
        assert_success(shoal_set_stream(handle, stream));
        assert_success(call_fixture(handle, fixture));
        assert_success(backend_synchronize(stream));
        assert_success(backend_destroy_stream(stream));
    }
    assert_true(device_bytes_in_use() <= before + (8 << 20));
}

TEST(streams, fixed_size_calls_need_no_more_memory_once_a_handle_exists)
{
    const int64_t order = backend_is_cpu() ? 256 : 1024;
    const struct trial trials[] = {
        plain_trial(TRSM, TYPE_D, order, 64, 0), plain_trial(GEMM, TYPE_D, 32, 32, 10000),
        plain_trial(GEMM, TYPE_Z, order / 8, order / 8, 2 * order), plain_trial(GEMV, TYPE_S, 8, 100000, 0),
        plain_trial(TRTRI, TYPE_C, 0, 200, 0)};
    struct fixture *fixtures[COUNT_OF(trials)];
    for (int i = 0; i < COUNT_OF(trials); i++)
        fixtures[i] = new_fixture(&trials[i]);
    shoal_handle handle = handle_with_own_stream();
    fill_device_memory();
    for (int i = 0; i < COUNT_OF(trials); i++) {
        assert_success(queue_fixture(handle, fixtures[i]));
        assert_true(check_fixture(fixtures[i], stream_of(handle)));
    }
    size_t scratch;
    assert_success(shoal_get_device_memory_size(handle, &scratch));
    assert_true(scratch > 0);
}

TEST(streams, the_bits_do_not_depend_on_the_workspace)
{
    enum { BYTES = 8 << 20 };
    static const struct {
        size_t offset, bytes;
        int filling;
    } workspaces[] = {{0, BYTES, 0}, {0, BYTES, 0xff}, {1, BYTES - 1, 0x01}, {0, 5, 0xff}};
    shoal_handle handle = new_handle();
    char *memory = on_device(new_memory(BYTES), BYTES);
    for (int i = 0; i < COUNT_OF(scratch_users); i++) {
        assert_success(shoal_set_workspace(handle, NULL, 0));
        struct fixture *without = scratch_fixture(handle, &scratch_users[i]);
        struct fixture *with = scratch_fixture(handle, &scratch_users[i]);
        assert_success(queue_fixture(handle, without));
        assert_true(check_fixture(without, NULL));
        for (int j = 0; j < COUNT_OF(workspaces); j++) {
            assert_success(backend_fill(memory, workspaces[j].filling, BYTES, NULL));
            assert_success(shoal_set_workspace(handle, memory + workspaces[j].offset, workspaces[j].bytes));
            assert_success(run_fixture(handle, with));
            for (int64_t problem = 0; problem < with->call.batch_count; problem++)
                assert_true(have_same_output(with, problem, without, problem));
        }
    }
}

TEST(streams, a_large_solve_needs_no_more_than_a_few_bytes_of_workspace)
{
    shoal_handle handle = new_handle();
    assert_success(shoal_set_workspace(handle, on_device("few", 4), 4));
    const int count = backend_is_cpu() ? 2 : 20;
    const struct trial trial = batch_trial(TRSM, TYPE_D, BATCHED, (struct problem_size){425, 425, 0}, count);
    struct fixture *fixture = new_fixture(&trial);
    assert_success(run_fixture(handle, fixture));
    assert_true(has_right_output(fixture, 0) && has_right_output(fixture, count - 1));
}

static void return_to_one_device(void *unused)
{
    (void)unused;
    assert_success(shoal_set_device(0));
#ifdef SHOAL_BACKEND_CPU
    cpu_set_device_count(1);
#endif
}

TEST(streams, a_call_runs_on_its_handles_device_and_leaves_the_current_one)
{
    defer(return_to_one_device, NULL);
#ifdef SHOAL_BACKEND_CPU
    cpu_set_device_count(2);
#endif
    int devices = 0, current = 0;
    assert_success(shoal_get_device_count(&devices));
    if (devices < 2) skip();
    shoal_handle handle = handle_with_own_stream();
    int count = 0;
    FOR_EACH_ENTRY_POINT (call) {
        if (call.type != TYPE_C) continue;
        const struct trial trial = scratch_trial(&call);
        struct fixture *fixture = new_fixture(&trial);
        assert_success(upload_fixture(fixture, stream_of(handle)));
        assert_success(shoal_set_device(1));
        assert_success(call_fixture(handle, fixture));
        assert_success(shoal_synchronize(handle));
        assert_success(shoal_get_device(&current));
        assert_int_equal(current, 1);
        assert_success(shoal_set_device(0));
        assert_true(check_fixture(fixture, stream_of(handle)));
        count++;
    }
    assert_true(count >= ROUTINE_COUNT);
}
