/* Our launches start early, and so may those around them. Random chains of our calls, cuBLAS's, plain kernels
 * and copies must give the same bits on a stream and in a graph as with a wait after every step. */
#include <cublas_v2.h>
#include <setjmp.h>
#include <shoal/shoal.h>
#include <stdarg.h>

#include <vector>

extern "C" {
#include <cmocka.h>
}

enum { N = 96, ELEMENTS = N * N, STEPS = 200, KINDS = 12 };

/* Every step reads what the one before it wrote. */
struct state {
    double a[ELEMENTS], b[ELEMENTS], c[ELEMENTS], alpha;
    double *pointers[2];
    int sizes[2];
};

/* It lets its successor start long before it has written the operands, the scalar and the pointers. */
__global__ void write_late(state *s, int step)
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
    for (const long long start = clock64(); clock64() - start < 30000;)
        ;
    for (int i = threadIdx.x; i < ELEMENTS; i += blockDim.x) {
        s->b[i] = sin(s->b[i] + s->c[i] + step);
        s->c[i] = cos(s->c[i]);
    }
    s->alpha = 0.01 + 0.001 * (step % 7);
    s->pointers[0] = step % 2 ? s->b : s->c;
    s->pointers[1] = step % 2 ? s->c : s->b;
}

/* It starts early, and reads before its wait what the launch before its predecessor wrote. */
__global__ void read_early(state *s)
{
    const double alpha = *(volatile double *)&s->alpha;
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
    s->c[threadIdx.x] = sin(s->c[threadIdx.x] + alpha);
}

static shoal_handle ours;
static cublasHandle_t theirs;
static cudaStream_t stream;

static void launch_early(state *s)
{
    cudaLaunchAttribute early = {cudaLaunchAttributeProgrammaticStreamSerialization};
    early.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t launch = {1, N, 0, stream, &early, 1};
    assert_int_equal(cudaLaunchKernelEx(&launch, read_early, s), cudaSuccess);
}

static int queue_step(state *s, int kind, int step)
{
    const shoal_operation none = shoal_operation_none;
    const double small = 0.01, half = 0.5;
    switch (kind) {
    case 0: return shoal_dger(ours, N, N, &s->alpha, s->b, 1, s->b + N, 1, s->c, N);
    case 1: return shoal_dgemm(ours, none, none, N, N, N, &s->alpha, s->a, N, s->c, N, &s->alpha, s->b, N);
    case 2: return shoal_daxpy_batched(ours, ELEMENTS, &s->alpha, s->pointers, 1, s->pointers + 1, 1, 1);
    case 3:
        return shoal_dgemv(ours, shoal_operation_transpose, ELEMENTS, 1, &s->alpha, s->a, ELEMENTS, s->b, 1,
                           &s->alpha, s->c, 1);
    case 4:
        return shoal_dgemm_vbatched(ours, none, none, s->sizes, s->sizes, s->sizes, &s->alpha, s->pointers,
                                    s->sizes, s->pointers, s->sizes, &s->alpha, s->pointers + 1, s->sizes, 1);
    case 5:
        return cublasDgemm(theirs, CUBLAS_OP_N, CUBLAS_OP_T, N, N, N, &small, s->a, N, s->b, N, &half, s->c,
                           N);
    case 6: return cublasDaxpy(theirs, ELEMENTS, &half, s->c, 1, s->b, 1);
    case 7: return cudaMemcpyAsync(s->b + step, s->c, N * sizeof(double), cudaMemcpyDeviceToDevice, stream);
    case 8: return cudaMemsetAsync(s->c + step, 0, N * sizeof(double), stream);
    case 9:
        write_late<<<1, 256, 0, stream>>>(s, step);
        assert_int_equal(shoal_daxpy(ours, N, &s->alpha, s->b, 1, s->c, 1), 0);
        launch_early(s);
        return 0;
    default: write_late<<<1, 256, 0, stream>>>(s, step); return cudaGetLastError();
    }
}

enum way { STEP_BY_STEP, ON_A_STREAM, IN_A_GRAPH };

static std::vector<state> run_chain(state *s, unsigned seed, enum way way)
{
    std::vector<state> host(1);
    for (int i = 0; i < ELEMENTS; i++)
        host[0].a[i] = host[0].b[i] = host[0].c[i] = sin(i);
    host[0].sizes[0] = N - 5;
    assert_int_equal(cudaMemcpyAsync(s, host.data(), sizeof *s, cudaMemcpyHostToDevice, stream), 0);
    if (way == IN_A_GRAPH) assert_int_equal(shoal_begin_capture(stream), 0);
    for (int step = 0; step < STEPS; step++) {
        seed = seed * 1664525 + 1013904223;
        assert_int_equal(queue_step(s, step ? (int)(seed >> 16) % KINDS : KINDS - 1, step), 0);
        if (way == STEP_BY_STEP) assert_int_equal(cudaStreamSynchronize(stream), 0);
    }
    void *graph = NULL;
    if (way == IN_A_GRAPH)
        assert_int_equal(shoal_end_capture(stream, &graph) || shoal_launch_graph(graph, stream), 0);
    assert_int_equal(
        cudaStreamSynchronize(stream) || cudaMemcpy(host.data(), s, sizeof *s, cudaMemcpyDeviceToHost), 0);
    shoal_destroy_graph(graph);
    return host;
}

static void mixed_chains_keep_their_order(void **)
{
    state *s;
    assert_int_equal(cudaMalloc(&s, sizeof *s) || cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking),
                     0);
    assert_int_equal(cublasCreate(&theirs) || cublasSetStream(theirs, stream), 0);
    assert_int_equal(shoal_create_handle(&ours) || shoal_set_stream(ours, stream), 0);
    assert_int_equal(shoal_set_pointer_mode(ours, shoal_pointer_mode_device), 0);
    assert_int_equal(shoal_set_size_check(ours, shoal_size_check_deferred), 0);
    for (unsigned seed = 0; seed < 20; seed++) {
        const std::vector<state> expected = run_chain(s, seed, STEP_BY_STEP);
        assert_true(std::isfinite(expected[0].b[0] + expected[0].c[0]));
        assert_memory_equal(run_chain(s, seed, ON_A_STREAM).data(), expected.data(), sizeof *s);
        assert_memory_equal(run_chain(s, seed, IN_A_GRAPH).data(), expected.data(), sizeof *s);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(mixed_chains_keep_their_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
