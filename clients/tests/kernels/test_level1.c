/* The inputs on which level 1 has gone wrong elsewhere. */
#include <float.h>
#include <math.h>

#include "harness/harness.h"
#include "harness/streams.h"

#define DOUBLES(...) ON_DEVICE(double, __VA_ARGS__)
#define FLOATS(...) ON_DEVICE(float, __VA_ARGS__)

static void assert_close(double found, double expected, double epsilon)
{
    if (found != expected && !(fabs(found - expected) <= 2 * epsilon * fabs(expected)))
        fail_msg("%.17g is not %.17g", found, expected);
}

static double norm_of(shoal_handle handle, int n, const double *x, int increment)
{
    double norm = -1;
    assert_success(shoal_dnrm2(handle, n, x, increment, &norm));
    return norm;
}

static int largest_of(shoal_handle handle, int n, const double *x)
{
    int place = -1;
    assert_success(shoal_idamax(handle, n, x, 1, &place));
    return place;
}

TEST(level1, a_norm_neither_overflows_nor_underflows)
{
    shoal_handle handle = new_handle();
    for (int exponent = -147; exponent <= 125; exponent++) {
        float norm;
        assert_success(shoal_snrm2(handle, 2, FLOATS(ldexpf(3, exponent), ldexpf(4, exponent)), 1, &norm));
        assert_close(norm, ldexpf(5, exponent), FLT_EPSILON);
    }
    for (int exponent = -1074; exponent <= 1021; exponent += 5)
        assert_close(norm_of(handle, 2, DOUBLES(ldexp(3, exponent), ldexp(-4, exponent)), 1),
                     ldexp(5, exponent), DBL_EPSILON);
    assert_close(norm_of(handle, 1, DOUBLES(1e-310), 1), 1e-310, DBL_EPSILON);
    assert_close(norm_of(handle, 3, DOUBLES(1e-300, 1, 1e300), 1), 1e300, DBL_EPSILON);
    assert_true(norm_of(handle, 2, DOUBLES(INFINITY, -INFINITY), 1) == INFINITY);
    assert_true(isnan(norm_of(handle, 2, DOUBLES(INFINITY, NAN), 1)));
    assert_true(isnan(norm_of(handle, 2, DOUBLES(1e-300, NAN), 1)));
}

TEST(level1, a_vector_that_runs_backwards_measures_zero_and_is_not_scaled)
{
    shoal_handle handle = new_handle();
    double *x = DOUBLES(3, 4), sum = -1, after[2];
    int place = -1;
    assert_true(norm_of(handle, 2, x, -1) == 0);
    assert_success(shoal_dasum(handle, 2, x, -1, &sum));
    assert_success(shoal_idamax(handle, 2, x, 0, &place));
    assert_success(shoal_dscal(handle, 2, &(double){2}, x, -1));
    from_device(after, x, sizeof after);
    assert_true(sum == 0 && place == 0 && after[0] == 3 && after[1] == 4);
}

TEST(level1, a_float_sum_of_many_ones_is_exact)
{
    enum { N = 1 << 25 };
    shoal_handle handle = new_handle();
    float *host = new_memory(N * sizeof *host), sums[3];
    for (int i = 0; i < N; i++)
        host[i] = 1;
    const float *ones = on_device(host, N * sizeof *host);
    assert_success(shoal_sdot(handle, N, ones, 1, ones, 1, &sums[0]));
    assert_success(shoal_sasum(handle, N, ones, 1, &sums[1]));
    assert_success(shoal_sasum_vbatched(handle, on_device(&(int){N}, sizeof(int)),
                                        on_device(&ones, sizeof ones), on_device(&(int){1}, sizeof(int)), 1,
                                        &sums[2]));
    assert_true(sums[0] == N && sums[1] == N && sums[2] == N);
}

TEST(level1, the_place_is_that_of_the_first_nan_or_else_the_first_of_equals)
{
    enum { LONG = 100000 };
    shoal_handle handle = new_handle();
    int place = -1;
    assert_int_equal(largest_of(handle, 4, DOUBLES(2, -5, 5, 1)), 2);
    assert_int_equal(largest_of(handle, 4, DOUBLES(1, NAN, INFINITY, NAN)), 2);
    assert_success(shoal_izamax(handle, 2, (void *)DOUBLES(5, 0, 3, 3), 1, &place));
    assert_int_equal(place, 2);
    assert_success(shoal_idamin(handle, 2, DOUBLES(INFINITY, INFINITY), 1, &place));
    assert_int_equal(place, 1);

    double *host = new_memory(LONG * sizeof *host);
    assert_int_equal(largest_of(handle, LONG, on_device(host, LONG * sizeof *host)), 1);
    host[40001] = host[40257] = host[90000] = -7;
    assert_int_equal(largest_of(handle, LONG, on_device(host, LONG * sizeof *host)), 40002);
    host[70000] = host[99999] = NAN;
    assert_int_equal(largest_of(handle, LONG, on_device(host, LONG * sizeof *host)), 70001);
}

TEST(level1, scaling_by_zero_multiplies_and_a_real_factor_keeps_the_parts_apart)
{
    shoal_handle handle = new_handle();
    double *x = DOUBLES(NAN, INFINITY, 2), *z = DOUBLES(INFINITY, 1), after[3];
    assert_success(shoal_dscal(handle, 3, &(double){0}, x, 1));
    from_device(after, x, sizeof after);
    assert_true(isnan(after[0]) && isnan(after[1]) && after[2] == 0);
    assert_success(shoal_zdscal(handle, 1, &(double){2}, (void *)z, 1));
    from_device(after, z, 2 * sizeof *after);
    assert_true(after[0] == INFINITY && after[1] == 2);
}

TEST(level1, an_increment_of_zero_acts_as_in_the_reference)
{
    enum { N = 300 };
    shoal_handle handle = new_handle();
    double host[N], *y = DOUBLES(1), after;
    for (int i = 0; i < N; i++)
        host[i] = i;
    double *x = on_device(host, sizeof host);
    assert_success(shoal_daxpy(handle, N, &(double){2}, x, 1, y, 0));
    assert_success(shoal_ddot(handle, N, y, 0, x, 1, &after));
    assert_true(after == (1 + N * (N - 1.0)) * N * (N - 1.0) / 2);
    assert_success(shoal_dswap(handle, N, y, 0, x, 1));
    from_device(host, x, sizeof host);
    from_device(&after, y, sizeof after);
    assert_true(after == N - 1 && host[0] == 1 + N * (N - 1.0) && host[N - 1] == N - 2);
}

TEST(level1, rotm_with_a_flag_of_minus_two_does_nothing)
{
    shoal_handle handle = new_handle();
    const double param[5] = {-2, NAN, NAN, NAN, NAN};
    double *both = DOUBLES(1, 2), after[2];
    assert_success(shoal_drotm(handle, 1, NULL, 1, NULL, 1, param));
    assert_success(shoal_set_pointer_mode(handle, shoal_pointer_mode_device));
    assert_success(shoal_drotm(handle, 1, both, 1, both + 1, 1, on_device(param, sizeof param)));
    from_device(after, both, sizeof after);
    assert_true(after[0] == 1 && after[1] == 2);
}

/* The same in both pointer modes. */
static void run_rotmg(shoal_handle handle, double values[9])
{
    double *on_device_too = on_device(values, 9 * sizeof *values), after[9];
    for (shoal_pointer_mode mode = shoal_pointer_mode_host; mode <= shoal_pointer_mode_device; mode++) {
        double *all = mode == shoal_pointer_mode_host ? values : on_device_too;
        assert_success(shoal_set_pointer_mode(handle, mode));
        assert_success(shoal_drotmg(handle, all, all + 1, all + 2, all + 3, all + 4));
    }
    from_device(after, on_device_too, sizeof after);
    for (int i = 0; i < 9; i++)
        assert_close(after[i], values[i], DBL_EPSILON);
}

TEST(level1, rotmg_rescales_rightly_and_always_returns)
{
    shoal_handle handle = new_handle();
    double large[9] = {1e9, 1e9, 2, 1}, infinite[9] = {INFINITY, 1, 2, 1}, idle[9] = {1, 1, 2, 0, 9, 9},
           negative[9] = {-1, 1, 2, 1, 9, 9};
    run_rotmg(handle, large);
    assert_memory_equal(large + 4, ((double[]){-1, 4096, -2048, 2048, 4096}), 5 * sizeof(double));
    run_rotmg(handle, infinite);
    run_rotmg(handle, idle);
    assert_true(idle[4] == -2 && idle[5] == 9 && idle[2] == 2);
    run_rotmg(handle, negative);
    assert_true(negative[4] == -1 && negative[5] == 0 && negative[0] == 0);
}

TEST(level1, rotg_takes_huge_tiny_and_zero_inputs)
{
    static const double cases[][6] = {{3e300, 4e300, 5e300, 1 / 0.6, 0.6, 0.8},
                                      {-4e-300, 3e-300, -5e-300, -0.6, 0.8, -0.6},
                                      {0, 0, 0, 0, 1, 0},
                                      {0, -2, -2, 1, 0, 1},
                                      {-2, 0, -2, 0, 1, 0}};
    shoal_handle handle = new_handle();
    for (int i = 0; i < COUNT_OF(cases); i++) {
        double all[4] = {cases[i][0], cases[i][1]};
        assert_success(shoal_drotg(handle, all, all + 1, all + 2, all + 3));
        for (int j = 0; j < 4; j++)
            assert_close(all[j], cases[i][2 + j], DBL_EPSILON);
    }
}

TEST(level1, a_result_for_the_host_cannot_be_captured_and_the_capture_survives)
{
    void *stream = new_stream();
    shoal_handle handle = new_handle();
    const double *x = DOUBLES(1);
    double result = 7;
    assert_success(shoal_set_stream(handle, stream));
    begin_capture(stream);
    assert_status(shoal_dnrm2(handle, 1, x, 1, &result), shoal_status_invalid_value);
    end_capture_and_discard(stream);
    assert_true(result == 7);
}
