/* <rocsolver/rocsolver.h> */
#include <shoal/compat/rocblas/rocsolver/rocsolver.h>

#include "compat_support.h"

#define assert_rocsolver(call) assert_success((shoal_status)(call))

TEST(rocsolver, cholesky_under_both_names)
{
    rocblas_handle handle = (rocblas_handle)new_handle();
    double *a = ON_DEVICE(double, 4, 2, 99, 10), *b = ON_DEVICE(double, 8, 22);
    int *info = ON_DEVICE(int, 7);
    assert_rocsolver(rocsolver_dpotf2(handle, rocblas_fill_lower, 2, a, 2, info));
    assert_device_holds(double, a, 2, 1, 99, 3);
    assert_device_holds(int, info, 0);
    assert_rocsolver(rocsolver_dpotrs_batched(handle, rocblas_fill_lower, 2, 1, ON_DEVICE(double *, a), 2,
                                              ON_DEVICE(double *, b), 2, 1));
    assert_device_holds(double, b, 1, 2);
    int64_t *wide = ON_DEVICE(int64_t, -1);
    assert_rocsolver(rocsolver_dpotrf_64(handle, rocblas_fill_upper, 2, a, 2, wide));
    assert_device_holds(int64_t, wide, 2);
}

TEST(rocsolver, the_pivots_of_a_batch_are_strided)
{
    rocblas_handle handle = (rocblas_handle)new_handle();
    float *a = ON_DEVICE(float, 0, 2, 4, 0, 1, 0, 0, 0), **as = ON_DEVICE(float *, a, a + 4);
    int *pivots = ON_DEVICE(int, 7, 7, 7, 7, 7), *info = ON_DEVICE(int, 7, 7);
    assert_rocsolver(rocsolver_sgetrf_batched(handle, 2, 2, as, 2, pivots, 3, info, 2));
    assert_device_holds(int, pivots, 2, 2, 7, 1, 2);
    assert_device_holds(int, info, 0, 2);
    assert_rocsolver(rocsolver_sgetri(handle, 2, a, 2, pivots, info));
    const double complex *inverse = read_batch((struct batch){.type = TYPE_S, .stride = 4, .data = a});
    assert_true(inverse[0] == 0 && inverse[1] == 0.25 && inverse[2] == 0.5 && inverse[3] == 0);
}

TEST(rocsolver, trtri_is_in_place_and_reports_a_zero)
{
    rocblas_handle handle = (rocblas_handle)new_handle();
    double *a = ON_DEVICE(double, 2, 4, 99, 1, 1, 1, 99, 0);
    int *info = ON_DEVICE(int, 7, 7);
    assert_rocsolver(rocsolver_dtrtri_strided_batched(handle, rocblas_fill_lower, rocblas_diagonal_non_unit,
                                                      2, a, 2, 4, info, 2));
    assert_device_holds(double, a, 0.5, -2, 99, 1, 1, 1, 99, 0);
    assert_device_holds(int, info, 0, 2);
    assert_int_equal(rocsolver_dgetri_npvt(handle, 2, a, 1, info), rocblas_status_invalid_size);
}
