/* Size queries, workspaces and the scratch behind them. */
#include "api/internals.h"
#include "backend/backend.h"
#include "backend/cpu/controls.h"
#include "harness/harness.h"
#include "harness/process.h"
#include "harness/sample_calls.h"
#include "harness/streams.h"
#include "trial/each_kernel.h"

static size_t memory_size(shoal_handle handle)
{
    size_t size;
    assert_success(shoal_get_device_memory_size(handle, &size));
    return size;
}

static char *borrow(shoal_handle handle, size_t bytes)
{
    void *memory;
    assert_success(acquire_scratch(&queue_of(handle)->scratch, stream_of(handle), bytes, &memory));
    assert_success(release_scratch(&queue_of(handle)->scratch, stream_of(handle)));
    assert_int_equal((uintptr_t)memory % SCRATCH_ALIGNMENT, 0);
    return memory;
}

TEST(workspace, a_query_opens_and_closes_once)
{
    shoal_handle handle = new_handle();
    size_t size = 1;
    assert_status(shoal_stop_device_memory_size_query(handle, NULL), shoal_status_size_query_mismatch);
    assert_success(shoal_start_device_memory_size_query(handle));
    assert_status(shoal_start_device_memory_size_query(handle), shoal_status_size_query_mismatch);
    assert_status(shoal_stop_device_memory_size_query(handle, NULL), shoal_status_invalid_pointer);
    assert_true(shoal_is_device_memory_size_query(handle));
    assert_success(shoal_stop_device_memory_size_query(handle, &size));
    assert_false(shoal_is_device_memory_size_query(handle));
    assert_int_equal(size, 0);
}

static void run_in_the_queried_size(shoal_handle handle, struct sample sample)
{
    struct call blind = sample.call;
    FOR_EACH_ARGUMENT (argument, &blind)
        if (is_pointer(argument) || is_extent(argument)) set_pointer(&blind, argument, NULL);
    size_t size;
    assert_success(shoal_start_device_memory_size_query(handle));
    const shoal_status first = invoke(handle, &blind);
    assert_status(invoke(handle, &sample.call), shoal_status_size_unchanged);
    assert_success(shoal_stop_device_memory_size_query(handle, &size));
    assert_status(first, size ? shoal_status_size_increased : shoal_status_size_unchanged);
    assert_int_equal(size % 64, 0);
    assert_true(size > 0 || blind.layout != VBATCHED);
    assert_true(is_untouched(&sample, describe(&blind)->output));

    assert_success(shoal_set_device_memory_size(handle, size));
    assert_success(invoke(handle, &sample.call));
    assert_success(shoal_set_device_memory_size(handle, 0));
    assert_int_equal(memory_size(handle), 0);
}

TEST(workspace, a_query_reads_no_pointer_and_reports_enough)
{
    for_each_entry_point(run_in_the_queried_size, new_handle());
}

static size_t queried_size(shoal_handle handle, const float *alpha, const float *b, float *c)
{
    size_t size;
    assert_success(shoal_start_device_memory_size_query(handle));
    shoal_strmm(handle, shoal_side_left, shoal_fill_lower, shoal_operation_none, shoal_diagonal_unit, 2048, 1,
                alpha, NULL, 2048, b, 2048, c, 2048);
    assert_success(shoal_stop_device_memory_size_query(handle, &size));
    return size;
}

TEST(workspace, a_query_does_not_depend_on_its_pointers)
{
    shoal_handle handle = new_handle();
    force_scratch_user(handle, &(struct call){.routine = TRMM, .type = TYPE_S});
    float numbers[] = {1, 0}, *unmapped = (float *)16; /* NOLINT(performance-no-int-to-ptr) */
    const size_t in_place = queried_size(handle, &numbers[0], numbers, numbers);
    assert_true(in_place > 0);
    assert_int_equal(queried_size(handle, NULL, numbers, numbers), in_place);
    assert_int_equal(queried_size(handle, &numbers[1], numbers, numbers), in_place);
    assert_int_equal(queried_size(handle, unmapped, numbers, unmapped), in_place);
}

TEST(workspace, a_query_reports_the_largest_need)
{
    shoal_handle handle = new_handle();
    struct call small = sample_of(TRSM, TYPE_D, VBATCHED).call, large = small;
    large.batch_count = 1000000;
    size_t size;
    assert_success(shoal_start_device_memory_size_query(handle));
    assert_status(invoke(handle, &small), shoal_status_size_increased);
    assert_status(invoke(handle, &large), shoal_status_size_increased);
    assert_status(invoke(handle, &small), shoal_status_size_unchanged);
    assert_success(shoal_stop_device_memory_size_query(handle, &size));
    assert_true(size >= (size_t)large.batch_count);
}

TEST(workspace, a_small_variable_batch_needs_little)
{
    shoal_handle handle = new_handle();
    struct call call = sample_of(TRSM, TYPE_D, VBATCHED).call;
    call.batch_count = 100;
    size_t size;
    assert_success(shoal_start_device_memory_size_query(handle));
    assert_status(invoke(handle, &call), shoal_status_size_increased);
    assert_success(shoal_stop_device_memory_size_query(handle, &size));
    assert_in_range(size, 1, 256 << 10);
}

TEST(workspace, only_the_solves_and_trmv_check_arguments_in_a_query)
{
    const enum routine checked[] = {TRSM, TRSV, TRMV, TRSM_OUTOFPLACE, TRSM_INV},
                       unchecked[] = {GEMV, GER, GEMM, TRMM, TRTRI};
    shoal_handle handle = new_handle();
    assert_success(shoal_start_device_memory_size_query(handle));
    for (int i = 0; i < COUNT_OF(checked); i++) {
        struct call strict = sample_of(checked[i], TYPE_S, PLAIN).call,
                    lax = sample_of(unchecked[i], TYPE_S, PLAIN).call;
        strict.n.value = lax.n.value = -1;
        assert_status(invoke(handle, &strict), shoal_status_invalid_size);
        assert_status(invoke(handle, &lax), shoal_status_size_unchanged);
        strict.n.value = 0;
        assert_status(invoke(handle, &strict), shoal_status_size_unchanged);
    }
}

TEST(workspace, is_used_while_it_is_large_enough)
{
    static const char zeros[1024];
    shoal_handle handle = new_handle();
    char *lent = on_device(zeros, sizeof zeros);
    assert_true(shoal_is_managing_device_memory(handle));
    assert_success(shoal_set_workspace(handle, lent, sizeof zeros));
    assert_false(shoal_is_managing_device_memory(handle) || shoal_is_user_managing_device_memory(handle));
    assert_ptr_equal(borrow(handle, sizeof zeros), lent);
    assert_ptr_not_equal(borrow(handle, sizeof zeros + 1), lent);
    assert_int_equal(memory_size(handle), sizeof zeros);

    assert_success(shoal_set_workspace(handle, lent + 1, 127));
    assert_ptr_equal(borrow(handle, 64), lent + 64);
    assert_ptr_not_equal(borrow(handle, 65), lent + 64);

    assert_success(shoal_set_workspace(handle, lent, 0));
    assert_true(shoal_is_managing_device_memory(handle));
    assert_ptr_not_equal(borrow(handle, 1), lent);
}

TEST(workspace, a_loan_grows_and_is_reused)
{
    shoal_handle handle = new_handle();
    assert_int_equal(memory_size(handle), 0);
    assert_null(borrow(handle, 0));
    const char *first = borrow(handle, 100);
    const size_t size = memory_size(handle);
    assert_ptr_equal(borrow(handle, size), first);
    assert_non_null(borrow(handle, size + 1));
    assert_true(memory_size(handle) > size);
}

TEST(workspace, a_fixed_size_comes_from_a_call_or_a_variable)
{
    set_variable("SHOAL_DEVICE_MEMORY_SIZE", "0x1000");
    shoal_handle handle = new_handle();
    assert_int_equal(memory_size(handle), 4096);
    assert_true(shoal_is_user_managing_device_memory(handle));
    assert_success(shoal_set_device_memory_size(handle, 100));
    assert_status(shoal_set_device_memory_size(handle, SIZE_MAX), shoal_status_memory_error);
    assert_int_equal(memory_size(handle), 100);
    assert_success(shoal_set_device_memory_size(handle, 0));
    assert_true(shoal_is_managing_device_memory(handle));
    assert_false(shoal_is_user_managing_device_memory(handle));
}

#ifdef SHOAL_BACKEND_CPU
TEST(workspace, growth_never_waits_and_the_last_handle_frees_it)
{
    shoal_initialize();
    const size_t before = cpu_allocated_bytes();
    shoal_handle handle;
    assert_success(shoal_create_handle(&handle));
    assert_success(shoal_set_device_memory_size(handle, 64));
    const long waits = cpu_wait_count();
    assert_success(shoal_set_workspace(handle, NULL, 0));
    for (size_t bytes = 1; bytes < 1 << 24; bytes *= 8)
        borrow(handle, bytes);
    assert_int_equal(cpu_wait_count(), waits);
    assert_success(shoal_destroy_handle(handle));
    assert_int_equal(cpu_allocated_bytes(), before);
}

static void destroy_stream(void *stream)
{
    cpu_hold(false);
    assert_success(shoal_destroy_stream(stream));
}

static void *switch_to_new_stream(shoal_handle handle)
{
    void *stream;
    assert_success(backend_create_stream(&stream, false));
    defer(destroy_stream, stream);
    assert_success(shoal_set_stream(handle, stream));
    return stream;
}

TEST(workspace, memory_goes_to_another_stream_only_when_its_work_is_done)
{
    shoal_handle handle = new_handle();
    void *first = switch_to_new_stream(handle);
    cpu_hold(true);
    const char *memory = borrow(handle, 1);
    assert_ptr_equal(borrow(handle, 1), memory);
    switch_to_new_stream(handle);
    assert_ptr_not_equal(borrow(handle, 1), memory);
    assert_success(backend_synchronize(first));
    switch_to_new_stream(handle);
    assert_ptr_equal(borrow(handle, 1), memory);
}

TEST(workspace, a_stream_queues_behind_another_only_if_no_memory_is_left)
{
    shoal_handle handle = new_handle();
    const size_t most = queue_of(handle)->scratch.pool->reserve.bytes * 3 / 4;
    void *first = switch_to_new_stream(handle), *memory;
    fill_device_memory();
    cpu_hold(true);
    assert_success(acquire_scratch(&queue_of(handle)->scratch, stream_of(handle), most, &memory));
    *(char *)memory = 0;
    assert_success(backend_fill(memory, 7, 1, first));
    assert_success(release_scratch(&queue_of(handle)->scratch, stream_of(handle)));

    switch_to_new_stream(handle);
    assert_ptr_equal(borrow(handle, most), memory);
    assert_int_equal(*(char *)memory, 0);
    assert_success(shoal_synchronize(handle));
    assert_int_equal(*(char *)memory, 7);
    assert_status(acquire_scratch(&queue_of(handle)->scratch, stream_of(handle), 2 * most, &memory),
                  shoal_status_memory_error);
}

static void restore_model(void *unused)
{
    (void)unused;
    cpu_set_model(NULL);
}

TEST(workspace, with_hip_a_graphs_memory_lasts_until_its_handle_is_destroyed)
{
    defer(restore_model, NULL);
    cpu_set_model("gfx90a");
    const long before = cpu_live_allocations();
    shoal_handle handle;
    void *stream;
    assert_success(shoal_create_handle(&handle));
    assert_success(backend_create_stream(&stream, false));
    assert_success(shoal_set_stream(handle, stream));
    const char *memory[2];
    for (int i = 0; i < 2; i++) {
        begin_capture(stream);
        memory[i] = borrow(handle, 64);
        end_capture_and_discard(stream);
    }
    assert_ptr_not_equal(memory[0], memory[1]);
    assert_success(shoal_destroy_handle(handle));
    assert_success(backend_destroy_stream(stream));
    assert_int_equal(cpu_live_allocations(), before);
}

TEST(workspace, each_captured_call_has_memory_of_its_own)
{
    shoal_handle handle = new_handle();
    void *stream = switch_to_new_stream(handle);
    assert_success(shoal_set_device_memory_size(handle, 64));
    const char *usual = borrow(handle, 64);
    void *graph;
    assert_success(backend_begin_capture(stream));
    const char *first = borrow(handle, 64), *second = borrow(handle, 64);
    assert_success(backend_end_capture(stream, &graph));
    backend_destroy_graph(graph);
    assert_true(first != second && first != usual && second != usual);
}
#endif
