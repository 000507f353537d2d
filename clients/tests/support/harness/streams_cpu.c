#include "backend/cpu/controls.h"
#include "harness/harness.h"
#include "harness/streams.h"

static long waits_before;

static void let_go(void *unused)
{
    (void)unused;
    cpu_hold(false);
}

void hold_stream(void *stream, double patience)
{
    (void)stream, (void)patience;
    defer(let_go, NULL);
    cpu_hold(true);
    waits_before = cpu_wait_count();
}

bool release_stream(void *stream)
{
    (void)stream;
    const bool waited = cpu_wait_count() != waits_before;
    cpu_hold(false);
    return waited;
}

void begin_capture(void *stream)
{
    assert_success(shoal_begin_capture(stream));
}

static void destroy_graph(void *graph)
{
    shoal_destroy_graph(graph);
}

struct graph *end_capture(void *stream)
{
    void *graph = NULL;
    assert_success(shoal_end_capture(stream, &graph));
    defer(destroy_graph, graph);
    return (struct graph *)graph;
}

void replay(const struct graph *graph, void *stream)
{
    assert_success(shoal_launch_graph((void *)graph, stream));
}

void end_capture_and_discard(void *stream)
{
    void *graph = NULL;
    assert_success(shoal_end_capture(stream, &graph));
    shoal_destroy_graph(graph);
}

static void empty_memory(void *unused)
{
    (void)unused;
    cpu_set_memory_full(false);
}

void fill_device_memory(void)
{
    defer(empty_memory, NULL);
    cpu_set_memory_full(true);
}

size_t device_bytes_in_use(void)
{
    return cpu_allocated_bytes();
}
