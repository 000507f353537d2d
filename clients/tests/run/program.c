/* A program written for NVIDIA's libraries. Each argument is a step, which prints its status and its results.
 * It gets device memory and streams from libshoal, as the cpu back end has no other runtime. */
#include <dlfcn.h>
#include <pthread.h>
#include <shoal/shoal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "vendor.h"

enum { LEFT = 0, LOWER = 0, AS_IS = 0, TRANSPOSED = 1, NON_UNIT = 0, DOUBLE = 1 };

static struct vendor_handle handle;
static __typeof__(&cublasDtrsm_v2) trsm = cublasDtrsm_v2;
static int order = 2, lda = 2;

static void *upload(const void *host, size_t bytes)
{
    void *device;
    if (shoal_malloc(&device, bytes) || shoal_set_vector((int)bytes, 1, host, 1, device, 1)) abort();
    return device;
}
#define UPLOAD(type, ...) upload((type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))

static void show(int status, const double *device)
{
    double x[2];
    if (shoal_synchronize_device() || shoal_get_vector(2, sizeof *x, device, 1, x, 1)) abort();
    printf("%d: %g %g\n", status, x[0], x[1]);
    fflush(stdout);
}

static int queue_solve(const double *alpha, const double *a, double *b)
{
    return trsm(&handle, LEFT, LOWER, AS_IS, NON_UNIT, order, 1, alpha, a, lda, b, 2);
}

static void *solve(void *unused)
{
    double *b = UPLOAD(double, 2, 9);
    show(queue_solve(&(double){1}, UPLOAD(double, 2, 1, 0, 4), b), b);
    return unused;
}

/* The work shows only once the graph runs, and with the alpha that the device has by then. */
static void solve_in_a_graph(void)
{
    double *alpha = UPLOAD(double, 1), *a = UPLOAD(double, 2, 1, 0, 4), *b = UPLOAD(double, 2, 9);
    void *graph;
    handle.pointer_mode = 1;
    if (shoal_create_stream(&handle.stream) || shoal_begin_capture(handle.stream)) abort();
    const int status = queue_solve(alpha, a, b);
    if (shoal_end_capture(handle.stream, &graph)) abort();
    show(status, b);
    if (shoal_set_vector(1, sizeof *alpha, &(double){3}, 1, alpha, 1) ||
        shoal_launch_graph(graph, handle.stream))
        abort();
    show(status, b);
}

static void solve_by_lu(int *ipiv)
{
    double *b = UPLOAD(double, 9, 10), **as = UPLOAD(double *, UPLOAD(double, 1, 4, 2, 4));
    int host_info = 5;
    const int factored = cublasDgetrfBatched(&handle, 2, as, 2, ipiv, UPLOAD(int, 5), 1);
    const int solved =
        cublasDgetrsBatched(&handle, TRANSPOSED, 2, 1, as, 2, ipiv, UPLOAD(double *, b), 2, &host_info, 1);
    show(factored + solved + host_info, b);
}

static void solve_by_cholesky(int type)
{
    double *b = UPLOAD(double, 8, 36);
    int *info = UPLOAD(int, 5), found;
    const int status =
        cusolverDnXpotrs(&handle, NULL, LOWER, 2, 1, type, UPLOAD(double, 2, 1, 0, 4), 2, type, b, 2, info);
    if (shoal_get_vector(1, sizeof found, info, 1, &found, 1)) abort();
    show(status + found, b);
}

static void solve_in_threads(void)
{
    pthread_t threads[3];
    for (int i = 0; i < 3; i++)
        pthread_create(&threads[i], NULL, solve, NULL);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
}

int main(int argc, char **argv)
{
    for (char **step = argv + 1; step < argv + argc; step++) {
        if (!strcmp(*step, "solve")) solve(NULL);
        if (!strcmp(*step, "graph")) solve_in_a_graph();
        if (!strcmp(*step, "lu")) solve_by_lu(UPLOAD(int, 0, 0));
        if (!strcmp(*step, "lu_without_pivots")) solve_by_lu(NULL);
        if (!strcmp(*step, "cholesky")) solve_by_cholesky(DOUBLE);
        if (!strcmp(*step, "cholesky_in_half")) solve_by_cholesky(2);
        if (!strcmp(*step, "threads")) solve_in_threads();
        if (!strcmp(*step, "empty")) order = 0;
        if (!strcmp(*step, "bad_lda")) lda = 1;
        if (!strncmp(*step, "math=", 5)) handle.math_mode = (*step)[5] - '0';
        if (!strcmp(*step, "destroy")) printf("%d\n", cublasDestroy_v2(&handle));
        if (!strcmp(*step, "fork") && (fork() == 0 || wait(NULL) < 0)) return 0;
        if (!strcmp(*step, "next"))
            printf("%d\n", dlsym(RTLD_NEXT, "cublasDtrsm_v2") == (void *)cublasDtrsm_v2);
        if (!strncmp(*step, "open=", 5))
            *(void **)&trsm = dlsym(dlopen(*step + 5, RTLD_LAZY | RTLD_LOCAL), "cublasDtrsm_v2");
    }
    return 0;
}
