/* <hipblas/hipblas.h>, with hipBLAS 2's types. */
#include <shoal/compat/hipblas/hipblas.h>

#include "compat_support.h"

#define assert_hipblas(call, status) assert_int_equal(call, HIPBLAS_STATUS_##status)

TEST(hipblas, a_handle_is_ours_and_honours_the_rocblas_variables)
{
    set_variable("ROCBLAS_LAYER", "1");
    set_variable("ROCBLAS_LOG_TRACE_PATH", temporary_path("trace"));
    hipblasHandle_t handle;
    shoal_pointer_mode mode;
    assert_hipblas(hipblasCreate(&handle), SUCCESS);
    assert_hipblas(hipblasSetPointerMode(handle, HIPBLAS_POINTER_MODE_DEVICE), SUCCESS);
    assert_true(!shoal_get_pointer_mode(handle, &mode) && mode == shoal_pointer_mode_device);
    assert_hipblas(hipblasDscalStridedBatched_64(handle, 0, NULL, NULL, 1, 0, 0), SUCCESS);
    assert_hipblas(hipblasDestroy(handle), SUCCESS);
    assert_contains(read_text(temporary_path("trace")), "shoal_dscal_strided_batched_64,");
}

TEST(hipblas, statuses_are_hipblass)
{
    hipblasHandle_t handle = new_handle();
    hipblasMath_t math = HIPBLAS_PEDANTIC_MATH;
    assert_hipblas(hipblasCreate(NULL), HANDLE_IS_NULLPTR);
    assert_hipblas(hipblasDspr(NULL, HIPBLAS_FILL_MODE_LOWER, 1, NULL, NULL, 1, NULL), NOT_INITIALIZED);
    assert_hipblas(hipblasDspr(handle, 0, 1, NULL, NULL, 1, NULL), INVALID_ENUM);
    assert_hipblas(hipblasDspr(handle, HIPBLAS_FILL_MODE_FULL, 1, NULL, NULL, 1, NULL), INVALID_VALUE);
    assert_hipblas(hipblasDspr(handle, HIPBLAS_FILL_MODE_LOWER, -1, NULL, NULL, 1, NULL), INVALID_VALUE);
    assert_hipblas(hipblasDspr(handle, HIPBLAS_FILL_MODE_LOWER, 1, NULL, NULL, 1, NULL), INVALID_VALUE);
    assert_hipblas(hipblasSetAtomicsMode(handle, 2), INVALID_ENUM);
    assert_hipblas(hipblasSetMathMode(handle, HIPBLAS_TENSOR_OP_MATH), NOT_SUPPORTED);
    assert_hipblas(hipblasSetMathMode(handle, HIPBLAS_XF32_XDL_MATH), SUCCESS);
    assert_true(!hipblasGetMathMode(handle, &math) && math == HIPBLAS_DEFAULT_MATH);
    assert_hipblas(hipblasSetVector(1, 0, &math, 1, &math, 1), INVALID_VALUE);
    assert_string_equal(hipblasStatusToString(HIPBLAS_STATUS_INVALID_ENUM), "HIPBLAS_STATUS_INVALID_ENUM");
}

TEST(hipblas, both_sets_of_complex_types_compute)
{
    hipblasHandle_t handle = new_handle();
    void *x = ON_DEVICE(float, 1, 2, 3, 4);
    const hipblasComplex i = {0, 1};
    const hipComplex two = make_hipComplex(2, 0);
    hipComplex sums[2];
    assert_hipblas(hipblasCscal(handle, 2, &i, x, 1), SUCCESS);
    assert_hipblas(hipblasCscal_v2_64(handle, 1, &two, x, 1), SUCCESS);
    assert_device_holds(float, x, -4, 2, -4, 3);
    assert_hipblas(hipblasCdotcStridedBatched_v2(handle, 1, x, 1, 1, x, 1, 1, 2, sums), SUCCESS);
    assert_true(hipCrealf(hipCaddf(sums[0], sums[1])) == 45);
}

#define GEMM_EX(function, type, compute)                                                                  \
    function(handle, HIPBLAS_OP_N, HIPBLAS_OP_T, 1, 1, 1, &one, a, type, 1, a, type, 1, &one, c, type, 1, \
             compute, HIPBLAS_GEMM_DEFAULT)

TEST(hipblas, gemm_ex_takes_either_versions_types)
{
    hipblasHandle_t handle = new_handle();
    const double one = 1, *a = ON_DEVICE(double, 3);
    double *c = ON_DEVICE(double, 1);
    assert_hipblas(GEMM_EX(hipblasGemmEx, HIPBLAS_R_64F, HIPBLAS_R_64F), SUCCESS);
    assert_hipblas(GEMM_EX(hipblasGemmEx_v2, HIP_R_64F, HIPBLAS_COMPUTE_64F), SUCCESS);
    assert_hipblas(GEMM_EX(hipblasGemmEx, HIPBLAS_R_16B, HIPBLAS_R_16B), NOT_SUPPORTED);
    assert_hipblas(GEMM_EX(hipblasGemmEx_v2, HIP_R_64F, HIPBLAS_COMPUTE_32F), NOT_SUPPORTED);
    assert_device_holds(double, c, 19);
}

TEST(hipblas, level_1_in_16_bits)
{
    enum { THREE = 0x4200, FOUR = 0x4400, FIVE = 0x4500, TWENTY_FIVE = 0x4e40 };
    hipblasHandle_t handle = new_handle();
    const hipblasHalf *x = ON_DEVICE(hipblasHalf, THREE, FOUR);
    hipblasHalf results[2];
    assert_hipblas(hipblasHdot(handle, 2, x, 1, x, 1, results), SUCCESS);
    assert_int_equal(results[0], TWENTY_FIVE);
    assert_hipblas(hipblasNrm2Ex(handle, 2, x, HIPBLAS_R_16F, 1, results, HIPBLAS_R_16F, HIPBLAS_R_32F),
                   SUCCESS);
    assert_int_equal(results[0], FIVE);
    assert_hipblas(
        hipblasNrm2StridedBatchedEx_v2(handle, 1, x, HIP_R_16F, 1, 1, 2, results, HIP_R_16F, HIP_R_32F),
        SUCCESS);
    assert_true(results[0] == THREE && results[1] == FOUR);
    assert_hipblas(hipblasNrm2Ex(handle, 2, x, HIPBLAS_R_16F, 1, results, HIPBLAS_R_32F, HIPBLAS_R_32F),
                   NOT_SUPPORTED);
}

TEST(hipblas, lu_in_each_layout)
{
    hipblasHandle_t h = new_handle();
    double *a = ON_DEVICE(double, 1, 2, 3, 2, 1, 2, 3, 2), *b = ON_DEVICE(double, 7, 6, 7, 6);
    int *pivots = ON_DEVICE(int, 7, 7, 7, 7, 7), *infos = ON_DEVICE(int, 7, 7), info = 7;
    assert_hipblas(hipblasDgetrfStridedBatched(h, 2, a, 2, 4, pivots, 3, infos, 2), SUCCESS);
    assert_device_holds(int, pivots, 2, 2, 7, 2, 2);
    assert_hipblas(hipblasDgetrs(h, HIPBLAS_OP_N, 2, 1, a, 2, pivots, b, 2, &info), SUCCESS);
    assert_hipblas(hipblasDgetrsBatched(h, HIPBLAS_OP_N, 2, 1, ON_DEVICE(double *, a + 4), 2, pivots + 3,
                                        ON_DEVICE(double *, b + 2), 2, &info, 1),
                   SUCCESS);
    assert_device_holds(double, b, 1, 2, 1, 2);
    assert_int_equal(info, 0);
    assert_hipblas(hipblasDgetrf(h, 2, b, 2, NULL, infos), SUCCESS);
    assert_device_holds(int, infos, 2);

    assert_hipblas(hipblasDgetrsStridedBatched(h, HIPBLAS_OP_N, 2, 1, a, 2, 4, pivots, 2, b, 1, 2, &info, 1),
                   INVALID_VALUE);
    assert_int_equal(info, -10);
    assert_hipblas(hipblasDgetrsBatched(h, HIPBLAS_OP_N, 2, 1, NULL, 2, pivots, NULL, 2, &info, -1),
                   INVALID_VALUE);
    assert_int_equal(info, -10);
}
