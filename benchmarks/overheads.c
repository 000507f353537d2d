/* Times what surrounds the kernels, on the host's clock: handles, a call beside a busy stream, the numerics
 * check, and queueing small calls. The matrices are zeros with a unit diagonal, since no time depends on
 * them. */
#include <shoal/shoal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define CHECK(call) check(call, #call)

enum { ROUNDS = 21, BURST = 50, LARGE = 8192, PROBLEMS = 100000 };

static const double one = 1;
static double *memory;

static void check(shoal_status status, const char *call)
{
    if (status == shoal_status_success) return;
    fprintf(stderr, "%s: %s\n", call, shoal_last_error());
    exit(EXIT_FAILURE);
}

static double now_us(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return 1e6 * (double)time.tv_sec + 1e-3 * (double)time.tv_nsec;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void report(const char *what, double (*measure)(shoal_handle), shoal_handle handle)
{
    double us[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
        us[i] = measure(handle);
        CHECK(shoal_synchronize_device());
    }
    qsort(us, ROUNDS, sizeof *us, ascending);
    printf("%-62s %10.1f us\n", what, us[ROUNDS / 2]);
}

static double create_handle(shoal_handle handle)
{
    const double start = now_us();
    CHECK(shoal_create_handle(&handle));
    const double us = now_us() - start;
    CHECK(shoal_destroy_handle(handle));
    return us;
}

static void solve(shoal_handle handle, int m, int n, double *a)
{
    CHECK(shoal_dtrsm(handle, shoal_side_left, shoal_fill_lower, shoal_operation_none, shoal_diagonal_unit, m,
                      n, &one, a, m, a + (size_t)m * m, m));
}

static double queue_small_solves(shoal_handle handle)
{
    const double start = now_us();
    for (int i = 0; i < BURST; i++)
        solve(handle, 16, 16, memory);
    return (now_us() - start) / BURST;
}

static double queue_solves_with_scratch(shoal_handle handle)
{
    const double start = now_us();
    for (int i = 0; i < BURST; i++)
        solve(handle, 1024, 64, memory);
    return (now_us() - start) / BURST;
}

static double solve_and_wait(shoal_handle handle)
{
    const double start = now_us();
    solve(handle, 1024, 64, memory);
    CHECK(shoal_synchronize(handle));
    return now_us() - start;
}

/* The busy stream's solves have one column, so that they leave most of the device free. */
static double solve_beside_a_busy_stream(shoal_handle handle)
{
    void *idle, *busy;
    CHECK(shoal_get_stream(handle, &idle));
    CHECK(shoal_create_nonblocking_stream(&busy));
    CHECK(shoal_set_stream(handle, busy));
    for (int i = 0; i < 200; i++)
        solve(handle, 2048, 1, memory + (size_t)LARGE * LARGE);
    CHECK(shoal_set_stream(handle, idle));
    const double us = solve_and_wait(handle);
    CHECK(shoal_destroy_stream(busy));
    return us;
}

/* One matrix of order LARGE among many of order 8. */
static double multiply_mixed_sizes(shoal_handle handle)
{
    static struct batch {
        double *a[PROBLEMS], *x[PROBLEMS], *y[PROBLEMS];
        int32_t order[PROBLEMS], increment[PROBLEMS];
    } host, *device;
    if (!device) {
        double *next = memory;
        for (int i = 0; i < PROBLEMS; i++) {
            const size_t order = host.order[i] = i ? 8 : LARGE;
            host.increment[i] = 1;
            host.a[i] = next;
            host.x[i] = host.a[i] + order * order;
            host.y[i] = host.x[i] + order;
            next = host.y[i] + order;
        }
        CHECK(shoal_malloc((void **)&device, sizeof host));
        CHECK(shoal_set_vector(sizeof host, 1, &host, 1, device, 1));
    }
    const double start = now_us();
    CHECK(shoal_dgemv_vbatched(handle, shoal_operation_none, device->order, device->order, &one,
                               (const double *const *)device->a, device->order,
                               (const double *const *)device->x, device->increment, &one, device->y,
                               device->increment, PROBLEMS));
    CHECK(shoal_synchronize(handle));
    return now_us() - start;
}

int main(void)
{
    const size_t bytes = 2 * sizeof(double) * LARGE * LARGE;
    shoal_handle handle, checking;
    void *stream;
    CHECK(shoal_malloc((void **)&memory, bytes));
    CHECK(shoal_memset_async(memory, 0, bytes, NULL));
    CHECK(shoal_synchronize_device());
    printf("%-62s %10.1f us\n", "creating the first handle", create_handle(NULL));
    report("creating another", create_handle, NULL);

    CHECK(shoal_create_handle(&handle));
    CHECK(shoal_create_nonblocking_stream(&stream));
    CHECK(shoal_set_stream(handle, stream));
    report("queueing dtrsm 16 x 16", queue_small_solves, handle);
    report("queueing dtrsm 1024 x 64, which uses scratch", queue_solves_with_scratch, handle);
    report("dtrsm 1024 x 64", solve_and_wait, handle);
    report("the same while another stream of its handle is busy", solve_beside_a_busy_stream, handle);

    setenv("SHOAL_CHECK_NUMERICS", "4", true);
    CHECK(shoal_create_handle(&checking));
    report("dgemv_vbatched, one of order 8192 and 99,999 of order 8", multiply_mixed_sizes, handle);
    report("the same with the numerics check", multiply_mixed_sizes, checking);
    return 0;
}
