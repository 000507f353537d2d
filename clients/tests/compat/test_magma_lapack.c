/* The factorizations of <magma_v2.h>. Every number here is exact in binary. */
#include "backend/cpu/controls.h"
#include "magma_support.h"

#define assert_returns(parameter, function, ...) \
    (catch_stderr(), check_code(function(__VA_ARGS__), #function, parameter))

static void check_code(int code, const char *function, int parameter)
{
    check_refusal(function, parameter);
    assert_int_equal(code, -(parameter));
}

/* Two systems of order 2, whose solutions are (1, 2) and (3, 1). Only the first needs a swap. The second's
 * pivots lie before the first's. */
struct systems {
    double *a_data, *b_data, **a, **b;
    int *pivot_data, **pivots, *info, *twos;
};

static struct systems new_systems(void)
{
    double *a = ON_DEVICE(double, 1, 2, 3, 2, 4, 2, 2, 5), *b = ON_DEVICE(double, 7, 6, 14, 11);
    int *pivots = ON_DEVICE(int, 7, 7, 7, 7, 7);
    return (struct systems){a,
                            b,
                            ON_DEVICE(double *, a, a + 4),
                            ON_DEVICE(double *, b, b + 2),
                            pivots,
                            ON_DEVICE(int *, pivots + 3, pivots),
                            ON_DEVICE(int, 7, 7),
                            ON_DEVICE(int, 2, 2, 99)};
}

static void assert_factored(struct systems s)
{
    assert_device_holds(double, s.a_data, 2, 0.5, 2, 2, 4, 0.5, 2, 4);
    assert_device_holds(int, s.pivot_data, 1, 2, 7, 2, 2);
    assert_device_holds(int, s.info, 0, 0);
}

TEST(magma_lapack, pivots_are_arrays_of_pointers)
{
    magma_queue_t queue = new_queue();
    struct systems s = new_systems();
    assert_returns(0, magma_dgetrf_batched, 2, 2, s.a, 2, s.pivots, s.info, 2, queue);
    assert_factored(s);
    magma_dlaswp_rowserial_batched(1, s.b, 2, 1, 2, s.pivots, 2, queue);
    assert_device_holds(double, s.b_data, 6, 7, 14, 11);
    magma_dlaswp_rowserial_batched(1, s.b, 2, 1, 1, s.pivots, 2, queue);
    assert_returns(0, magma_dgetrs_batched, MagmaNoTrans, 2, 1, s.a, 2, s.pivots, s.b, 2, 2, queue);
    assert_device_holds(double, s.b_data, 1, 2, 3, 1);

    const struct systems inverses = new_systems();
    assert_returns(0, magma_dgetri_outofplace_batched, 2, s.a, 2, s.pivots, inverses.a, 2, NULL, 2, queue);
    assert_device_holds(double, inverses.a_data, -0.5, 0.5, 0.75, -0.25, 0.3125, -0.125, -0.125, 0.25);

    s = new_systems();
    assert_returns(0, magma_dgesv_batched, 2, 1, s.a, 2, s.pivots, s.b, 2, s.info, 2, queue);
    assert_factored(s);
    assert_device_holds(double, s.b_data, 1, 2, 3, 1);
}

TEST(magma_lapack, the_forms_without_pivots)
{
    magma_queue_t queue = new_queue();
    struct systems s = new_systems();
    assert_returns(0, magma_dgesv_nopiv_batched, 2, 1, s.a, 2, s.b, 2, s.info, 2, queue);
    assert_device_holds(double, s.a_data, 1, 2, 3, -4, 4, 0.5, 2, 4);
    assert_device_holds(double, s.b_data, 1, 2, 3, 1);
    s = new_systems();
    assert_returns(0, magma_dgetrf_nopiv_batched, 2, 2, s.a, 2, s.info, 2, queue);
    assert_returns(0, magma_dgetrs_nopiv_batched, MagmaTrans, 2, 1, s.a, 2, s.b, 2, NULL, 2, queue);
    assert_device_holds(double, s.b_data, -0.5, 3.75, 3, 1);
}

TEST(magma_lapack, cholesky_takes_either_triangle)
{
    magma_queue_t queue = new_queue();
    struct systems s = new_systems();
    assert_returns(0, magma_dposv_batched, MagmaLower, 2, 1, s.a, 2, s.b, 2, s.info, 2, queue);
    assert_device_holds(int, s.info, 2, 0);
    assert_device_holds(double, s.b_data, 7, 6, 3, 1);
    s = new_systems();
    assert_returns(0, magma_dpotrf_batched, MagmaUpper, 2, s.a + 1, 2, s.info, 1, queue);
    assert_returns(0, magma_dpotrs_batched, MagmaUpper, 2, 1, s.a + 1, 2, s.b + 1, 2, 1, queue);
    assert_device_holds(double, s.b_data, 7, 6, 3, 1);
}

TEST(magma_lapack, a_refusal_is_returned_and_an_empty_problem_has_an_info)
{
    magma_queue_t queue = new_queue();
    const struct systems s = new_systems();
    assert_returns(1, magma_cpotrf_batched, MagmaFull, 1, NULL, 1, NULL, 1, queue);
    assert_returns(7, magma_zposv_batched, MagmaLower, 2, 1, NULL, 2, NULL, 1, NULL, 1, queue);
    assert_returns(4, magma_sgetrf_batched, 0, 1, NULL, 0, NULL, NULL, 1, queue);
    assert_returns(8, magma_sgetrs_batched, MagmaNoTrans, 2, 1, NULL, 2, NULL, NULL, 1, 1, queue);
    assert_returns(6, magma_dgesv_batched, 2, 1, NULL, 2, NULL, NULL, 1, NULL, 1, queue);
    assert_returns(6, magma_dgetri_outofplace_batched, 2, NULL, 2, NULL, NULL, 1, NULL, 1, queue);
    assert_returns(4, magma_dgetrf_vbatched, s.twos, s.twos, s.a, ON_DEVICE(int, 2, 1), s.pivots, s.info, 2,
                   queue);
    assert_device_holds(int, s.info, 7, 7);
    assert_returns(0, magma_dgetrf_batched, 0, 1, NULL, 1, NULL, s.info, 2, queue);
    assert_device_holds(int, s.info, 0, 0);
    assert_returns(0, magma_dgetrf_batched, 1, 1, NULL, 1, NULL, NULL, 0, queue);

    catch_stderr();
    assert_int_equal(magma_dgetrf_batched(2, 2, s.a, 2, s.pivots, s.info, 2, NULL), MAGMA_ERR);
    assert_contains(caught_stderr(), "magma_dgetrf_batched failed");
}

TEST(magma_lapack, only_cholesky_has_spare_entries)
{
    magma_queue_t queue = new_queue();
    struct systems s = new_systems();
    assert_returns(0, magma_dgetrf_vbatched, s.twos, s.twos, s.a, s.twos, s.pivots, s.info, 2, queue);
    assert_factored(s);
    assert_returns(0, magma_dgetrf_nopiv_vbatched, s.twos, s.twos, new_systems().a, s.twos, s.info, 2, queue);
    assert_returns(0, magma_dpotrf_vbatched_max_nocheck, MagmaLower, s.twos, new_systems().a, s.twos, s.info,
                   2, 2, queue);
    assert_device_holds(int, s.info, 2, 0);
    assert_device_holds(int, s.twos, 2, 2, 99);
    s = new_systems();
    assert_returns(0, magma_dpotrf_vbatched, MagmaLower, s.twos, s.a, s.twos, s.info, 2, queue);
    assert_device_holds(double, s.a_data + 4, 2, 1, 2, 2);
    assert_device_holds(int, s.twos, 2, 2, 2);
}

#define WITH_WORKSPACE(length)                                                                               \
    magma_dgetrf_vbatched_max_nocheck_work, s.twos, s.twos, 2, 2, 2, 4, s.a, s.twos, s.pivots, s.info, NULL, \
        length, 2, queue
#define assert_expanded_returns(...) assert_returns(__VA_ARGS__)

TEST(magma_lapack, the_workspace_is_asked_for_and_measured)
{
    magma_queue_t queue = new_queue();
    const struct systems s = new_systems();
    int length = -1;
    assert_expanded_returns(0, WITH_WORKSPACE(&length));
    assert_true(length > 0);
    assert_expanded_returns(12, WITH_WORKSPACE(&(int){length - 1}));
    assert_device_holds(int, s.info, 7, 7);
    assert_expanded_returns(0, WITH_WORKSPACE(&length));
    assert_factored(s);
}

TEST(magma_lapack, small_pivots_are_replaced)
{
    magma_queue_t queue = new_queue();
    struct systems s = new_systems();
    assert_returns(0, magma_dgetrf_nopiv_expert_vbatched, s.twos, s.twos, s.a, s.twos,
                   ON_DEVICE(double, 0.5, 8), 99, s.info, 2, queue);
    assert_device_holds(double, s.a_data, 1, 2, 3, -4, 8, 0.25, 2, 8);
    assert_device_holds(int, s.info, 0, 2);

    /* The queue takes host scalars again. */
    float *a = ON_DEVICE(float, 0), **as = ON_DEVICE(float *, a);
    int *one = ON_DEVICE(int, 1);
    assert_returns(0, magma_sgetrf_nopiv_expert_vbatched, one, one, as, one, NULL, 0, s.info, 1, queue);
    assert_device_holds(int, s.info, 1);
    assert_returns(0, magma_sgetrf_nopiv_expert_vbatched, one, one, as, one, NULL, 0.25F, s.info, 1, queue);
    assert_device_holds(float, a, 0.25F);
    assert_device_holds(int, s.info, 0);
}

TEST(magma_lapack, the_unchecked_form_replaces_pivots_too)
{
    const struct systems s = new_systems();
    assert_returns(0, magma_dgetrf_nopiv_vbatched_max_nocheck, s.twos, s.twos, NULL, 2, 2, 2, 4, 32, 8, s.a,
                   s.twos, ON_DEVICE(double, 0.5, 8), 99, s.info, 2, new_queue());
    assert_device_holds(double, s.a_data, 1, 2, 3, -4, 8, 0.25, 2, 8);
    assert_device_holds(int, s.info, 0, 2);
    assert_device_holds(int, s.twos, 2, 2, 99);
}

TEST(magma_lapack, one_matrix_has_its_pivots_and_info_on_the_host)
{
    double *a = ON_DEVICE(double, 1, 2, 3, 2, 5, 4);
    int pivots[] = {7, 7, 7}, info = 7;
    assert_returns(0, magma_dgetrf_gpu, 2, 3, a, 2, pivots, &info);
    assert_device_holds(double, a, 2, 0.5, 2, 2, 4, 3);
    assert_true(pivots[0] == 2 && pivots[1] == 2 && pivots[2] == 7 && info == 0);
    assert_true(magma_sgetrf_gpu(2, 2, ON_DEVICE(float, 1, 2, 2, 4), 2, pivots, &info) == 2 && info == 2);
    assert_returns(4, magma_zgetrf_gpu, 2, 2, NULL, 1, pivots, &info);
    assert_int_equal(info, -4);
    assert_returns(0, magma_cgetrf_gpu, 0, 2, NULL, 1, NULL, &info);
    assert_int_equal(info, 0);

    catch_stderr();
    assert_int_equal(magma_dgetrf_gpu(2, 2, a, 2, pivots, NULL), MAGMA_ERR);
    assert_contains(caught_stderr(), "magma_dgetrf_gpu failed");
}

#ifdef SHOAL_BACKEND_CPU
TEST(magma_lapack, the_fixed_size_and_unchecked_factorizations_never_wait)
{
    magma_queue_t queue = new_queue();
    const struct systems s = new_systems();
    const long waits = cpu_wait_count();
    assert_returns(0, magma_dgesv_batched, 2, 1, s.a, 2, s.pivots, s.b, 2, s.info, 2, queue);
    assert_expanded_returns(0, WITH_WORKSPACE(&(int){1024}));
    assert_int_equal(cpu_wait_count(), waits);
}
#endif
