/* <cublas.h> */
#include <shoal/compat/cublas/cublas.h>

#include <stdio.h>

#include "compat_support.h"

static void shut_down(void *unused)
{
    (void)unused;
    cublasShutdown();
    cublasGetError();
}

static void start(void)
{
    assert_int_equal(cublasInit(), CUBLAS_STATUS_SUCCESS);
    defer(shut_down, NULL);
}

static void check_refusal(const char *routine, int parameter)
{
    char expected[80];
    snprintf(expected, sizeof expected, " ** On entry to %s parameter number %d had an illegal value\n",
             routine, parameter);
    assert_string_equal(caught_output(), expected);
    assert_int_equal(cublasGetError(), CUBLAS_STATUS_INVALID_VALUE);
}

#define assert_refused(call, routine, parameter) \
    (catch_output(STDOUT_FILENO), call, check_refusal(routine, parameter))

TEST(cublas, nothing_runs_without_a_context)
{
    cublasStrsv('?', 'N', 'N', 1, NULL, 1, NULL, 1);
    assert_int_equal(cublasGetError(), CUBLAS_STATUS_NOT_INITIALIZED);
    assert_int_equal(cublasSetKernelStream(NULL), CUBLAS_STATUS_NOT_INITIALIZED);
    assert_int_equal(cublasShutdown(), CUBLAS_STATUS_NOT_INITIALIZED);
}

TEST(cublas, the_first_bad_parameter_is_named)
{
    start();
    const cuDoubleComplex z = make_cuDoubleComplex(1, 0);
    assert_refused(cublasStrmm('B', 'F', 'N', 'N', 1, 1, 1, NULL, 1, NULL, 1), "STRMM ", 1);
    assert_refused(cublasStrmm('L', 'F', 'N', 'N', 1, 1, 1, NULL, 1, NULL, 1), "STRMM ", 2);
    assert_refused(cublasStrmm('L', 'U', 'N', 'X', 1, 1, 1, NULL, 1, NULL, 1), "STRMM ", 4);
    assert_refused(cublasStrmm('L', 'U', 'N', 'N', -1, -1, 1, NULL, 0, NULL, 0), "STRMM ", 5);
    assert_refused(cublasDtrmm('R', 'U', 'N', 'N', 1, 2, 1, NULL, 1, NULL, 1), "DTRMM ", 9);
    assert_refused(cublasDtrsm('R', 'U', 'N', 'N', 0, 1, 1, NULL, 1, NULL, 0), "DTRSM ", 11);
    assert_refused(cublasDgemv('T', 1, 1, 1, NULL, 1, NULL, 1, 0, NULL, 0), "DGEMV ", 11);
    assert_refused(cublasSger(2, 1, 1, NULL, 1, NULL, 1, NULL, 1), "SGER  ", 9);
    assert_refused(cublasZgerc(1, 1, z, NULL, 0, NULL, 1, NULL, 1), "ZGERC ", 5);
    assert_refused(cublasZgemm('N', 'C', 1, 2, 1, z, NULL, 1, NULL, 1, z, NULL, 1), "ZGEMM ", 10);
    assert_refused(cublasCtrmv('L', 'N', 'N', 1, NULL, 1, NULL, 0), "CTRMV ", 8);
    assert_refused(cublasDgbmv('N', 1, 1, 1, 1, 1, NULL, 2, NULL, 1, 0, NULL, 1), "DGBMV ", 8);
    assert_refused(cublasZhpr2('L', 1, z, NULL, 1, NULL, 0, NULL), "ZHPR2 ", 7);
    assert_refused(cublasZher2k('L', 'T', 1, 1, z, NULL, 1, NULL, 1, 1, NULL, 1), "ZHER2K", 2);
}

TEST(cublas, a_good_call_leaves_the_latch_and_reading_clears_it)
{
    start();
    cublasDtrsv('L', 'N', 'N', 1, NULL, 1, NULL, 1);
    cublasDtrsv('L', 'N', 'N', 0, NULL, 1, NULL, 1);
    assert_int_equal(cublasGetError(), CUBLAS_STATUS_INVALID_VALUE);
    assert_int_equal(cublasGetError(), CUBLAS_STATUS_SUCCESS);
}

TEST(cublas, options_take_either_case_and_trmm_works_in_place)
{
    start();
    const double *a = ON_DEVICE(double, 1, 2, 9, 4);
    double *b = ON_DEVICE(double, 1, 1);
    cublasDtrmm('l', 'L', 'n', 'N', 2, 1, 2, a, 2, b, 2);
    assert_device_holds(double, b, 2, 12);
    cublasDtrsm('L', 'l', 'c', 'u', 2, 1, 1, a, 2, b, 2);
    assert_device_holds(double, b, -22, 12);
    cublasDtrmm('L', 'L', 'N', 'N', 2, 1, 0, NULL, 2, b, 2);
    assert_device_holds(double, b, 0, 0);
    assert_int_equal(cublasGetError(), CUBLAS_STATUS_SUCCESS);
}

TEST(cublas, complex_scalars_go_by_value)
{
    start();
    const void *x = ON_DEVICE(float, 1, 2), *y = ON_DEVICE(float, 0, 1);
    void *a = ON_DEVICE(float, 10, 10);
    cublasCgerc(1, 1, make_cuComplex(0, 3), x, 1, y, 1, a, 1);
    assert_device_holds(float, a, 13, 16);
    cublasCgemv('C', 1, 1, make_cuComplex(1, 1), x, 1, y, 1, make_cuComplex(0, 1), a, 1);
    assert_device_holds(float, a, -15, 16);
}

TEST(cublas, reductions_are_returned)
{
    const void *x = ON_DEVICE(double, 3, -4, 0, 12);
    assert_true(cublasDasum(4, x, 1) == 0);
    assert_int_equal(cublasGetError(), CUBLAS_STATUS_NOT_INITIALIZED);
    start();
    assert_true(cublasDasum(4, x, 1) == 19 && cublasDznrm2(2, x, 1) == 13 &&
                cublasDdot(2, x, 1, x, -1) == -24);
    assert_true(cublasIdamax(4, x, 1) == 4 && cublasIdamin(4, x, 1) == 3 && cublasIzamin(2, x, 1) == 1);
    const cuDoubleComplex square = cublasZdotu(1, x, 1, x, 1);
    assert_true(square.x == -7 && square.y == -24 && cublasZdotc(1, x, 1, x, 1).x == 25);
    assert_true(cublasDdot(-1, NULL, 0, NULL, 0) == 0 && cublasIdamax(4, x, 0) == 0);
    assert_int_equal(cublasGetError(), CUBLAS_STATUS_SUCCESS);
}

TEST(cublas, a_rotations_parameters_are_on_the_host)
{
    start();
    cuDoubleComplex a = make_cuDoubleComplex(3, 0), s;
    double c;
    cublasZrotg(&a, make_cuDoubleComplex(0, 4), &c, &s);
    assert_true(a.x == 5 && c == 0.6 && s.x == 0 && s.y == -0.8);

    void *x = ON_DEVICE(float, 1, 2), *y = ON_DEVICE(float, 3, 4);
    cublasSrotm(2, x, 1, y, 1, (float[]){-1, 1, 2, 3, 4});
    assert_device_holds(float, x, 10, 14);
    cublasCrot(1, x, 1, y, 1, 1, make_cuComplex(0, 1));
    assert_device_holds(float, x, -10, 28);
    cublasCsscal(1, 0.5F, x, 1);
    assert_device_holds(float, x, -5, 14);
}

TEST(cublas, a_hermitian_update_has_real_scalars)
{
    start();
    const void *a = ON_DEVICE(double, 1, 2);
    void *c = ON_DEVICE(double, 1, 0);
    cublasZherk('U', 'C', 1, 1, 2, a, 1, 3, c, 1);
    cublasZhpr('L', 1, -1, a, 1, c);
    assert_device_holds(double, c, 8, 0);
}

TEST(cublas, memory_and_copies)
{
    void *device;
    int host[] = {1, 2, 3, 4}, version = 0;
    assert_int_equal(cublasAlloc(0, 4, &device), CUBLAS_STATUS_INVALID_VALUE);
    assert_int_equal(cublasAlloc(INT32_MAX, INT32_MAX, &device), CUBLAS_STATUS_ALLOC_FAILED);
    assert_int_equal(cublasAlloc(2, sizeof *host, &device), CUBLAS_STATUS_SUCCESS);
    assert_int_equal(cublasSetVector(2, sizeof *host, host, 0, device, 1), CUBLAS_STATUS_INVALID_VALUE);
    assert_int_equal(cublasSetVectorAsync(2, sizeof *host, host, 3, device, 1, NULL), CUBLAS_STATUS_SUCCESS);
    assert_int_equal(cublasGetVector(2, sizeof *host, device, 1, host + 1, 1), CUBLAS_STATUS_SUCCESS);
    assert_memory_equal(host, ((int[]){1, 1, 4, 4}), sizeof host);
    assert_int_equal(cublasFree(device), CUBLAS_STATUS_SUCCESS);
    assert_int_equal(cublasGetVersion(&version), CUBLAS_STATUS_SUCCESS);
    assert_int_equal(version, CUBLAS_VERSION);
}
