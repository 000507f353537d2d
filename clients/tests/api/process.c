/* The life of a process that uses libshoal.so. This is a program of its own because each case needs a process
 * that has not touched the GPU: it runs in a child, and answers with its exit code. */
#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>
#include <shoal/shoal.h>

#define REQUIRE(test) require(test, #test)

static void require(bool passed, const char *test)
{
    if (passed) return;
    fprintf(stderr, "failed: %s\nlast error: %s\n", test, shoal_last_error());
    _exit(1);
}

struct problem {
    double a, b, *a_pointer, *b_pointer;
    int32_t one;
};

/* A variable-size call makes the handle acquire all that it can own: scratch, pinned memory and events. */
static void divide_6_by_2(shoal_handle handle)
{
    const double alpha = 1;
    struct problem *device;
    REQUIRE(!shoal_malloc((void **)&device, sizeof *device));
    struct problem host = {2, 6, &device->a, &device->b, 1};
    REQUIRE(!shoal_set_vector(1, sizeof host, &host, 1, device, 1));
    REQUIRE(!shoal_dtrsm_vbatched(handle, shoal_side_left, shoal_fill_lower, shoal_operation_none,
                                  shoal_diagonal_non_unit, &device->one, &device->one, &alpha,
                                  (const double *const *)&device->a_pointer, &device->one, &device->b_pointer,
                                  &device->one, 1));
    REQUIRE(!shoal_get_vector(1, sizeof host, device, 1, &host, 1));
    REQUIRE(host.b == 3);
    REQUIRE(!shoal_free(device));
}

static void *create_call_destroy(void *unused)
{
    shoal_handle handle;
    REQUIRE(!shoal_create_handle(&handle));
    divide_6_by_2(handle);
    REQUIRE(!shoal_destroy_handle(handle));
    return unused;
}

static void works_in_a_child_forked_after_loading(void)
{
    create_call_destroy(NULL);
}

static void names_the_cause_when_there_is_no_device(void)
{
    shoal_handle handle;
    setenv("CUDA_VISIBLE_DEVICES", "-1", true);
    setenv("HIP_VISIBLE_DEVICES", "-1", true);
    setenv("SHOAL_CPU_DEVICE", "sm_13", true);
    REQUIRE(shoal_create_handle(&handle) != shoal_status_success && !handle);
    REQUIRE(strstr(shoal_last_error(), strcmp(shoal_backend_name(), "cpu") == 0 ? "sm_13" : "no usable GPU"));
}

static void works_after_a_runtime_error(void)
{
    void *memory;
    REQUIRE(shoal_malloc(&memory, (size_t)1 << 60) == shoal_status_memory_error);
    REQUIRE(shoal_set_device(1000) == shoal_status_invalid_value);
    create_call_destroy(NULL);
}

static shoal_handle lasting_handle;
static void *lasting_memory;

static void tidy_up(void)
{
    REQUIRE(!shoal_destroy_handle(lasting_handle));
    REQUIRE(!shoal_free(lasting_memory));
}

static void destroys_a_handle_in_an_exit_handler(void)
{
    atexit(tidy_up); /* before the runtime's own, so it runs after that */
    REQUIRE(!shoal_create_handle(&lasting_handle));
    REQUIRE(!shoal_malloc(&lasting_memory, 8));
    divide_6_by_2(lasting_handle);
}

void dtrsv_(const char *uplo, const char *trans, const char *diag, const int *n, const double *a,
            const int *lda, double *x, const int *incx);
extern int calls_to_the_next_blas;

static void solve_in_fortran(void)
{
    const int one = 1;
    const double a = 2;
    double x = 6;
    dtrsv_("L", "N", "N", &one, &a, &one, &x, &one);
    REQUIRE(x == 3);
}

static void hands_fortran_calls_on_with_one_message_when_there_is_no_device(void)
{
    FILE *messages = tmpfile();
    char text[1024] = "";
    names_the_cause_when_there_is_no_device();
    dup2(fileno(messages), STDERR_FILENO);
    solve_in_fortran();
    solve_in_fortran();
    REQUIRE(calls_to_the_next_blas == 2 && pread(STDERR_FILENO, text, sizeof text - 1, 0) > 0);
    REQUIRE(strstr(text, "go to the next BLAS") && strchr(text, '\n') == strrchr(text, '\n'));
}

static void answers_fortran_calls_in_a_child_and_in_an_exit_handler(void)
{
    atexit(solve_in_fortran);
    solve_in_fortran();
    REQUIRE(calls_to_the_next_blas == 0);
    const pid_t child = fork();
    int status = 0;
    if (child == 0) solve_in_fortran();
    if (child == 0) _exit(0);
    REQUIRE(waitpid(child, &status, 0) == child && status == 0);
}

/* The driver's functions are looked up, so that this builds without CUDA. */
static void *from_driver(const char *name)
{
    return dlsym(dlopen("libcuda.so.1", RTLD_LAZY), name);
}
#define DRIVER(name, ...) REQUIRE(((int (*)())from_driver(#name))(__VA_ARGS__) == 0)

static void keeps_and_uses_a_context_from_the_driver(void)
{
    void *own, *current, *memory;
    unsigned flags;
    int primary_is_active;
    shoal_handle handle;
    DRIVER(cuInit, 0);
    DRIVER(cuCtxCreate_v2, &own, 0, 0);
    REQUIRE(!shoal_create_handle(&handle) && !shoal_get_device_info(0, &(shoal_device_info){0}));
    divide_6_by_2(handle);
    REQUIRE(!shoal_malloc(&memory, sizeof memory));
    DRIVER(cuCtxPopCurrent_v2, &current);
    REQUIRE(current == own);
    REQUIRE(!shoal_fill_pointer_array(handle, memory, memory, 1, 0, 1) && !shoal_synchronize(handle));
    DRIVER(cuCtxGetCurrent, &current);
    DRIVER(cuDevicePrimaryCtxGetState, 0, &flags, &primary_is_active);
    REQUIRE(!current && !primary_is_active);
}

static void works_after_a_reset_of_the_device(void)
{
    create_call_destroy(NULL);
    DRIVER(cuDevicePrimaryCtxReset_v2, 0);
    create_call_destroy(NULL);
}

static void answers_fortran_calls_on_a_full_card(void)
{
    void *memory;
    shoal_initialize();
    for (size_t bytes = (size_t)1 << 40; bytes > 0; bytes /= 2)
        while (!shoal_malloc(&memory, bytes))
            continue;
    solve_in_fortran();
    REQUIRE(calls_to_the_next_blas == 1);
}

static int thread_rounds = 10000;

static void run_in_new_threads(int rounds)
{
    for (pthread_t thread; rounds > 0; rounds--)
        REQUIRE(!pthread_create(&thread, NULL, create_call_destroy, NULL) && !pthread_join(thread, NULL));
}

static size_t allocated_bytes(void)
{
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

/* A GPU's runtime keeps a record on the host of all that is alive on the device, so this sees its leaks too.
 */
static void keeps_memory_flat_over_many_threads(void)
{
    enum { SMALLEST_ALLOCATION = 32 };
    run_in_new_threads(100);
    const size_t before = allocated_bytes();
    run_in_new_threads(thread_rounds);
    REQUIRE(allocated_bytes() < before + (size_t)thread_rounds * SMALLEST_ALLOCATION);
}

static void run_in_child(void **state)
{
    void (*const scenario)(void) = *state;
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        signal(SIGSEGV, SIG_DFL); /* cmocka's handler would carry on with the next case */
        scenario();
        exit(0);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

#define IN_CHILD(scenario) ((struct CMUnitTest){#scenario, run_in_child, NULL, NULL, scenario})

/* shoal-process-tests [ROUNDS] */
int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {
        IN_CHILD(works_in_a_child_forked_after_loading),
        IN_CHILD(names_the_cause_when_there_is_no_device),
        IN_CHILD(works_after_a_runtime_error),
        IN_CHILD(destroys_a_handle_in_an_exit_handler),
        IN_CHILD(keeps_memory_flat_over_many_threads),
        IN_CHILD(hands_fortran_calls_on_with_one_message_when_there_is_no_device),
        IN_CHILD(answers_fortran_calls_in_a_child_and_in_an_exit_handler),
    };
    const struct CMUnitTest cuda_tests[] = {IN_CHILD(keeps_and_uses_a_context_from_the_driver),
                                            IN_CHILD(works_after_a_reset_of_the_device),
                                            IN_CHILD(answers_fortran_calls_on_a_full_card)};
    setenv("SHOAL_BLAS_THRESHOLD", "0", true); /* or a GPU would leave every small call to the next BLAS */
    if (count > 1) thread_rounds = atoi(words[1]);
    const bool on_cuda = strcmp(shoal_backend_name(), "cuda") == 0;
    return cmocka_run_group_tests(tests, NULL, NULL) ||
           (on_cuda && cmocka_run_group_tests(cuda_tests, NULL, NULL));
}
