/* The cpu back end is the judge of every kernel, so here it is shown faulty ones, and has to notice. */
#include <sys/wait.h>
#include <unistd.h>

#include "backend/backend.h"
#include "backend/cpu/controls.h"
#include "harness/harness.h"
#include "kernels/device/hopper.h"

enum { THREADS = 128, SHARED_BYTES = THREADS * sizeof(double) };

struct results {
    double values[4 * THREADS];
    uint64_t counters[8];
};
typedef void body(struct results *results, double *shared);

struct arguments {
    body *run;
    struct results *results;
};

static void entry(const void *all, char *shared)
{
    const struct arguments *arguments = all;
    arguments->run(arguments->results, (double *)shared);
}

static const struct kernel probe = {.name = "probe",
                                    .threads = THREADS,
                                    .shared_bytes = SHARED_BYTES,
                                    .argument_bytes = sizeof(struct arguments),
                                    .entry = entry};

static shoal_status launch(body *run, int blocks, struct results *results)
{
    int resident;
    assert_success(backend_load(&probe, &resident));
    return backend_launch(&probe, blocks, &(struct arguments){run, results}, AFTER, NULL);
}

static struct results run_on(const char *model, body *run, int blocks)
{
    struct results results = {0};
    cpu_set_model(model);
    const shoal_status status = launch(run, blocks, &results);
    cpu_set_model(NULL);
    assert_success(status);
    return results;
}

static void assert_trap(const char *model, body *run, const char *words)
{
    cpu_set_model(model);
    const shoal_status status = launch(run, 1, &(struct results){0});
    cpu_set_model(NULL);
    assert_status(status, shoal_status_internal_error);
    assert_contains(shoal_last_error(), words);
    assert_contains(shoal_last_error(), "test_cpu_model.c:");
}

static int count_nans(struct results results)
{
    int count = 0;
    for (int i = 0; i < THREADS; i++)
        count += isnan(results.values[i]) != 0;
    return count;
}

static void pass_on(struct results *results, double *shared)
{
    shared[thread_index()] = 1;
    block_sync();
    results->values[thread_index()] = shared[(thread_index() + 1) % THREADS];
}

static void pass_on_across_warps_with_a_warp_barrier(struct results *results, double *shared)
{
    shared[thread_index()] = 1;
    warp_sync();
    results->values[thread_index()] = shared[(thread_index() + WARP) % THREADS];
}

static void pass_on_within_a_warp_without_a_barrier(struct results *results, double *shared)
{
    shared[thread_index()] = 1;
    results->values[thread_index()] = shared[thread_index() ^ 1];
}

TEST(cpu_model, a_missing_barrier_reads_poison)
{
    for (int round = 0; round < 8; round++) {
        assert_int_equal(count_nans(run_on("sm_90", pass_on, 1)), 0);
        assert_true(count_nans(run_on("sm_90", pass_on_across_warps_with_a_warp_barrier, 1)) > 0);
        assert_true(count_nans(run_on("gfx90a", pass_on_within_a_warp_without_a_barrier, 1)) > 0);
    }
}

static void copy_in_two_groups(struct results *results, double *shared)
{
    static const double source = 5;
    if (thread_index() != 0) return;
    shared[0] = shared[1] = 1;
    copy_async(&shared[0], &source, 8, true);
    copy_commit();
    copy_async(&shared[1], NULL, 8, false);
    copy_commit();
    results->values[0] = shared[0];
    copy_wait(1);
    results->values[1] = shared[0];
    results->values[2] = shared[1];
    copy_wait(0);
    results->values[3] = shared[1];
}

TEST(cpu_model, a_copy_lands_only_at_its_wait)
{
    const struct results seen = run_on("sm_90", copy_in_two_groups, 1);
    assert_true(isnan(seen.values[0]) && seen.values[1] == 5 && isnan(seen.values[2]) && seen.values[3] == 0);
}

static void skip_a_barrier(struct results *results, double *shared)
{
    if (thread_index() != 70) pass_on(results, shared);
}

static void shuffle_in_half_a_wave(struct results *results, double *shared)
{
    if (thread_index() < 32) results->values[0] = shuffle_f64(*shared, 0, 32);
}

static void take_different_barriers(struct results *results, double *shared)
{
    if (thread_index() < 64)
        pass_on(results, shared);
    else
        block_sync();
}

static void copy_askew(struct results *results, double *shared)
{
    copy_async(shared + 1, results->values, 16, false);
}

static void multiply_as_amd(struct results *results, double *shared)
{
    mfma_f64(results->values, *shared, *shared);
}

static void expect_bytes_that_never_come(struct results *results, double *shared)
{
    uint64_t *barrier = (uint64_t *)shared;
    (void)results;
    if (thread_index() == 0) mbarrier_init(barrier, THREADS);
    block_sync();
    mbarrier_arrive_and_expect(barrier, thread_index() == 0 ? 16 : 0);
    mbarrier_wait(barrier, 0);
}

TEST(cpu_model, a_misused_operation_stops_the_launch_and_names_its_line)
{
    assert_trap("sm_90", skip_a_barrier, "only some threads");
    assert_trap("sm_90", take_different_barriers, "different places");
    assert_trap("gfx908", shuffle_in_half_a_wave, "only some lanes");
    assert_trap("sm_90", copy_askew, "misaligned asynchronous copy");
    assert_trap("sm_90", expect_bytes_that_never_come, "a phase that never ends");
    assert_trap("sm_90", multiply_as_amd, "this device lacks");
    assert_trap("gfx908", multiply_as_amd, "this device lacks");
    assert_int_equal(count_nans(run_on("sm_90", pass_on, 1)), 0);
}

TEST(cpu_model, a_launch_beyond_the_limits_is_refused)
{
    int resident;
    struct kernel greedy = probe;
    greedy.shared_bytes = 228 * 1024;
    assert_status(backend_load(&greedy, &resident), shoal_status_internal_error);
    assert_contains(shoal_last_error(), "shared memory");
    assert_status(launch(pass_on, 0, NULL), shoal_status_internal_error);
    assert_status(launch(pass_on, MAX_BLOCKS + 1, NULL), shoal_status_internal_error);
}

static void shuffle_indices(struct results *results, double *shared)
{
    (void)shared;
    double *own = &results->values[4 * thread_index()];
    own[0] = shuffle_i32(thread_index(), 3, 8);
    own[1] = shuffle_xor_f32(thread_index(), 17);
    own[2] = warp_any(thread_index() == 40);
}

TEST(cpu_model, warps_have_the_width_of_the_model)
{
    for (int width = 32; width <= 64; width += 32) {
        const struct results seen = run_on(width == 32 ? "gfx1030" : "gfx908", shuffle_indices, 1);
        for (int i = 0; i < THREADS; i++) {
            assert_int_equal(seen.values[4 * i], i / 8 * 8 + 3);
            assert_int_equal(seen.values[4 * i + 1], i ^ 17);
            assert_int_equal(seen.values[4 * i + 2], i / width == 40 / width);
        }
    }
}

/* Each block takes a ticket, waits for the one before, and appends its digit. */
static void append_in_turn(struct results *results, double *shared)
{
    if (thread_index() == 0) *shared = (double)atomic_add(&results->counters[0], 1);
    block_sync();
    const uint64_t ticket = (uint64_t)*shared;
    while (load_acquire(&results->counters[1]) != ticket)
        spin_pause();
    block_sync();
    if (thread_index() != 0) return;
    results->values[0] = 10 * results->values[0] + (double)ticket + 1;
    store_release(&results->counters[1], ticket + 1);
}

TEST(cpu_model, blocks_can_wait_for_lower_tickets)
{
    assert_true(run_on("sm_90", append_in_turn, 9).values[0] == 123456789);
}

TEST(cpu_model, a_forked_child_can_launch)
{
    run_on("sm_90", append_in_turn, 9);
    const pid_t child = fork();
    if (child == 0) {
        struct results results = {0};
        alarm(60);
        _exit(launch(append_in_turn, 9, &results) != shoal_status_success || results.values[0] != 123456789);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void let_go(void *stream)
{
    cpu_hold(false);
    backend_destroy_stream(stream);
}

static void *held_stream(bool blocking)
{
    void *stream;
    assert_success(backend_create_stream(&stream, blocking));
    defer(let_go, stream);
    cpu_hold(true);
    return stream;
}

TEST(cpu_model, a_wait_runs_only_the_held_work_that_it_depends_on)
{
    static char done[4];
    void *first = held_stream(false), *second = held_stream(false), *blocking = held_stream(true), *event;
    assert_success(backend_create_event(&event, false));
    assert_success(backend_fill(&done[0], 1, 1, first));
    assert_success(backend_record(event, first));
    assert_success(backend_fill(&done[1], 1, 1, first));
    assert_success(backend_fill(&done[2], 1, 1, blocking));
    assert_success(backend_stream_wait(second, event));
    assert_success(backend_fill(&done[3], 1, 1, second));
    assert_memory_equal(done, "\0\0\0\0", 4);
    assert_success(backend_synchronize(second));
    assert_memory_equal(done, "\1\0\0\1", 4);
    assert_success(backend_synchronize(NULL));
    assert_memory_equal(done, "\1\0\1\1", 4);
    assert_success(backend_destroy_event(event));
}

TEST(cpu_model, a_wait_spoils_a_capture)
{
    void *stream = held_stream(false);
    void *graph;
    assert_success(backend_begin_capture(stream));
    assert_status(backend_synchronize(stream), shoal_status_internal_error);
    assert_status(backend_end_capture(stream, &graph), shoal_status_internal_error);
}
