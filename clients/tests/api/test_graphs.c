/* Any call can be captured, and reads its scalars, sizes and operands anew at each replay. */
#include <pthread.h>

#include "backend/backend.h"
#include "harness/harness.h"
#include "harness/streams.h"
#include "trial/each_kernel.h"
#include "trial/reference.h"
#ifdef SHOAL_BACKEND_CUDA
#include <cuda_runtime_api.h>
#include <unistd.h>

#include "api/handle.h"
#endif

static struct graph *capture(shoal_handle handle, const struct fixture *fixture, void *stream)
{
    begin_capture(stream);
    assert_success(shoal_set_stream(handle, stream));
    assert_success(call_fixture(handle, fixture));
    return end_capture(stream);
}

static void replay_and_check(const struct graph *graph, struct fixture *fixture, void *stream)
{
    assert_success(upload_fixture(fixture, stream));
    replay(graph, stream);
    assert_true(check_fixture(fixture, stream));
}

static void change_inputs(struct fixture *fixture)
{
    fixture->trial.seed++;
    fixture->trial.alpha = 2;
    fixture->trial.beta = -1;
    for (int64_t i = 0; fixture->call.layout == VBATCHED && i < fixture->call.batch_count; i++) {
        struct problem_size *size = &fixture->problems[i].size;
        *size = (struct problem_size){size->m / (2 + 3 * i), size->n / (3 + i), size->k / 5};
    }
    fill_fixture(fixture);
}

/* Floats are sure to use scratch, and the other types run what the tables choose. */
static struct fixture *scratch_fixture(shoal_handle handle, const struct call *entry_point)
{
    assert_success(force_kernel(handle, NULL, NO_OPTION));
    if (entry_point->type == TYPE_S) force_scratch_user(handle, entry_point);
    const struct trial trial = scratch_trial(entry_point);
    return new_fixture(&trial);
}

TEST(graphs, every_entry_point_replays_with_new_scalars_and_sizes)
{
    void *stream = new_stream();
    shoal_handle handle = new_handle();
    int count = 0;
    FOR_EACH_ENTRY_POINT (call) {
        struct fixture *fixture = scratch_fixture(handle, &call);
        const struct graph *graph = capture(handle, fixture, stream);
        replay_and_check(graph, fixture, stream);
        change_inputs(fixture);
        replay_and_check(graph, fixture, stream);
        count++;
    }
    assert_true(count >= ROUTINE_COUNT);
    assert_success(shoal_get_size_error(handle));
}

static const struct call filed_solve = {.routine = TRSM, .type = TYPE_D, .layout = VBATCHED};
static const struct call split_sum = {.routine = GEMV, .type = TYPE_S, .layout = PLAIN};

static struct trial scratch_grower(void)
{
    return batch_trial(GER, TYPE_S, VBATCHED, (struct problem_size){1, 1, 0}, 3000);
}

TEST(graphs, a_graph_outlives_the_growth_of_its_handles_scratch)
{
    void *stream = new_stream(), *other_stream = new_stream();
    shoal_handle handle = new_handle();
    struct fixture *fixture = scratch_fixture(handle, &split_sum);
    assert_success(run_fixture(handle, fixture));
    const struct graph *graph = capture(handle, fixture, stream);
    const struct trial larger = scratch_grower();
    assert_true(run_trial(handle, &larger));
    replay_and_check(graph, fixture, other_stream);
}

TEST(graphs, a_graph_leaves_the_callers_workspace_alone)
{
    static const char blank[64 << 10];
    static char after[sizeof blank];
    void *stream = new_stream(), *workspace = on_device(blank, sizeof blank);
    shoal_handle handle = new_handle();
    struct fixture *fixture = scratch_fixture(handle, &split_sum);
    begin_capture(stream);
    assert_success(shoal_set_stream(handle, stream));
    assert_success(shoal_set_workspace(handle, workspace, sizeof blank));
    assert_success(call_fixture(handle, fixture));
    replay_and_check(end_capture(stream), fixture, stream);
    from_device(after, workspace, sizeof after);
    assert_memory_equal(after, blank, sizeof blank);
}

/* HIP does not say when a graph is gone. */
#ifndef SHOAL_BACKEND_HIP
TEST(graphs, the_scratch_of_a_destroyed_graph_is_used_again)
{
    void *stream = new_stream();
    shoal_handle handle = new_handle();
    struct fixture *kept = scratch_fixture(handle, &filed_solve),
                   *large = scratch_fixture(handle, &filed_solve);
    const struct graph *graph = capture(handle, kept, stream);
    large->call.batch_count = 100000; /* it is never launched */
    const size_t before = device_bytes_in_use();
    for (int i = 0; i < 20000; i++) {
        begin_capture(stream);
        assert_success(call_fixture(handle, large));
        end_capture_and_discard(stream);
    }
    assert_true(device_bytes_in_use() <= before + (128 << 20));
    replay_and_check(graph, kept, stream);
}

TEST(graphs, a_graph_outlives_its_handle_and_reports_to_no_other)
{
    void *stream = new_stream();
    shoal_handle handle;
    assert_success(shoal_create_handle(&handle));
    struct fixture *fixture = scratch_fixture(handle, &filed_solve);
    const struct graph *graph = capture(handle, fixture, stream);
    assert_success(shoal_destroy_handle(handle));

    shoal_handle next = new_handle();
    replay_and_check(graph, fixture, stream);
    assert_success(backend_fill((void *)fixture->call.m.each, 0xff, sizeof(int32_t), stream));
    replay(graph, stream);
    assert_success(backend_synchronize(stream));
    assert_success(shoal_get_size_error(next));
}
#endif

struct other_thread {
    shoal_handle handle;
    const struct fixture *fixture;
    shoal_status status;
};

static void *make_call(void *argument)
{
    struct other_thread *other = argument;
    other->status = call_fixture(other->handle, other->fixture);
    return NULL;
}

TEST(graphs, another_thread_may_grow_its_scratch_during_a_capture)
{
    void *stream = new_stream(), *other_stream = new_stream();
    const struct trial larger = scratch_grower();
    shoal_handle handle = new_handle();
    struct fixture *captured = scratch_fixture(handle, &filed_solve), *called = new_fixture(&larger);
    struct other_thread other = {new_handle(), called, shoal_status_continue};
    assert_success(shoal_set_stream(handle, stream));
    assert_success(shoal_set_stream(other.handle, other_stream));
    assert_success(upload_fixture(called, other_stream));

    pthread_t thread;
    begin_capture(stream);
    assert_success(call_fixture(handle, captured));
    assert_int_equal(pthread_create(&thread, NULL, make_call, &other), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    replay_and_check(end_capture(stream), captured, stream);
    assert_success(other.status);
    assert_true(check_fixture(called, other_stream));
}

#ifndef SHOAL_BACKEND_CPU
TEST(graphs, a_graph_can_be_cloned_nested_and_instantiated_twice)
{
    void *stream = new_stream();
    shoal_handle handle = new_handle();
    int count = 0;
    FOR_EACH_ENTRY_POINT (call) {
        if (call.type != TYPE_S) continue;
        struct fixture *fixture = scratch_fixture(handle, &call);
        const struct graph *graph = capture(handle, fixture, stream);
        replay_and_check(instantiate_again(graph), fixture, stream);
        replay_and_check(nest_clone(graph), fixture, stream);
        replay_and_check(graph, fixture, stream);
        count++;
    }
    assert_true(count >= ROUTINE_COUNT);
}
#endif

#ifdef SHOAL_BACKEND_CUDA
TEST(graphs, scratch_lasts_as_long_as_an_instance_of_a_clone)
{
    void *stream = new_stream(), *memory[2];
    shoal_handle handle = new_handle();
    cudaGraph_t graph, clone;
    cudaGraphExec_t instance;
    assert_success(shoal_set_stream(handle, stream));
    begin_capture(stream);
    assert_success(acquire_scratch(&queue_of(handle)->scratch, stream, 64, &memory[0]));
    assert_success(backend_fill(memory[0], 0, 64, stream));
    assert_false(cudaStreamEndCapture(stream, &graph) || cudaGraphClone(&clone, graph) ||
                 cudaGraphInstantiate(&instance, clone, 0) || cudaGraphDestroy(graph) ||
                 cudaGraphDestroy(clone));
    usleep(100000); /* the runtime reports a graph's end from a thread of its own */
    begin_capture(stream);
    assert_success(acquire_scratch(&queue_of(handle)->scratch, stream, 64, &memory[1]));
    end_capture_and_discard(stream);
    assert_ptr_not_equal(memory[0], memory[1]);
    assert_false(cudaGraphExecDestroy(instance));
}
#endif
