#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "backend/gpu/runtime.h"
#include "harness/harness.h"
#include "harness/streams.h"

#define assert_gpu(call) assert_success(gpu_check(call, "do as the test asks"))

enum { NAP_US = 200 };
static atomic_long naps_left;
static atomic_bool released;

static void block_stream(GPU(Stream_t) stream, gpu_error error, void *unused)
{
    (void)stream, (void)error, (void)unused;
    while (!released && --naps_left > 0)
        usleep(NAP_US);
}

void hold_stream(void *stream, double patience)
{
    released = false;
    naps_left = (long)(patience * 1e6 / NAP_US);
    assert_gpu(GPU(StreamAddCallback)(stream, block_stream, NULL, 0));
}

bool release_stream(void *stream)
{
    const bool waited = naps_left <= 0;
    released = true;
    assert_success(backend_synchronize(stream));
    return waited;
}

struct graph {
    GPU(Graph_t) nodes;
    GPU(GraphExec_t) instance;
};

static void destroy_nodes(void *nodes)
{
    assert_gpu(GPU(GraphDestroy)(nodes));
}

static void destroy_instance(void *instance)
{
    assert_gpu(GPU(GraphExecDestroy)(instance));
}

static struct graph *instantiate(GPU(Graph_t) nodes)
{
    struct graph *graph = new_memory(sizeof *graph);
    graph->nodes = nodes;
    assert_gpu(GPU(GraphInstantiateWithFlags)(&graph->instance, nodes, 0));
    defer(destroy_instance, graph->instance);
    return graph;
}

void begin_capture(void *stream)
{
    assert_gpu(GPU(StreamBeginCapture)(stream, GPU(StreamCaptureModeGlobal)));
}

struct graph *end_capture(void *stream)
{
    GPU(Graph_t) nodes = NULL;
    assert_gpu(GPU(StreamEndCapture)(stream, &nodes));
    defer(destroy_nodes, nodes);
    return instantiate(nodes);
}

void replay(const struct graph *graph, void *stream)
{
    assert_gpu(GPU(GraphLaunch)(graph->instance, stream));
}

struct graph *instantiate_again(const struct graph *graph)
{
    return instantiate(graph->nodes);
}

struct graph *nest_clone(const struct graph *graph)
{
    GPU(Graph_t) clone = NULL, outer = NULL;
    GPU(GraphNode_t) node = NULL;
    assert_gpu(GPU(GraphClone)(&clone, graph->nodes));
    defer(destroy_nodes, clone);
    assert_gpu(GPU(GraphCreate)(&outer, 0));
    defer(destroy_nodes, outer);
    assert_gpu(GPU(GraphAddChildGraphNode)(&node, outer, NULL, 0, clone));
    return instantiate(outer);
}

void end_capture_and_discard(void *stream)
{
    GPU(Graph_t) nodes = NULL;
    assert_gpu(GPU(StreamEndCapture)(stream, &nodes));
    destroy_nodes(nodes);
}

static void free_memory(void *memory)
{
    assert_success(backend_free(memory));
}

void fill_device_memory(void)
{
    void *memory;
    for (size_t bytes = (size_t)1 << 40; bytes >= 256; bytes /= 2)
        while (backend_malloc(&memory, bytes) == shoal_status_success)
            defer(free_memory, memory);
}

size_t device_bytes_in_use(void)
{
    size_t free_bytes, total_bytes;
    assert_success(backend_memory(&free_bytes, &total_bytes));
    return total_bytes - free_bytes;
}
