/* <cublas_v2.h> */
#include <shoal/compat/cublas/cublas_v2.h>

#include "compat_support.h"

#define assert_cublas(call, status) assert_int_equal(call, CUBLAS_STATUS_##status)
#define assert_refused(call, message) \
    (catch_output(STDOUT_FILENO), check_refusal(call, " ** On entry to " message " had an illegal value\n"))

static void check_refusal(cublasStatus_t status, const char *message)
{
    assert_string_equal(caught_output(), message);
    assert_cublas(status, INVALID_VALUE);
}

static void destroy(void *handle)
{
    cublasDestroy(handle);
}

static cublasHandle_t cublas(void)
{
    cublasHandle_t handle;
    assert_cublas(cublasCreate(&handle), SUCCESS);
    defer(destroy, handle);
    return handle;
}

static const double one = 1, zero = 0;

TEST(cublas_v2, a_handle_keeps_its_settings)
{
    cublasHandle_t handle = cublas();
    cublasPointerMode_t pointers;
    cublasAtomicsMode_t atomics;
    cublasMath_t math;
    cudaStream_t stream;
    int number;
    assert_cublas(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE), SUCCESS);
    assert_cublas(cublasSetPointerMode(handle, 2), INVALID_VALUE);
    assert_cublas(cublasSetAtomicsMode(handle, CUBLAS_ATOMICS_ALLOWED), SUCCESS);
    assert_cublas(cublasSetMathMode(handle, CUBLAS_TF32_TENSOR_OP_MATH), SUCCESS);
    assert_cublas(cublasSetMathMode(handle, 32), INVALID_VALUE);
    assert_cublas(cublasSetSmCountTarget(handle, 8), SUCCESS);
    assert_cublas(cublasSetWorkspace(handle, ON_DEVICE(double, 0), sizeof(double)), SUCCESS);
    assert_cublas(cublasSetStream(handle, NULL), SUCCESS);
    assert_true(!cublasGetPointerMode(handle, &pointers) && pointers == CUBLAS_POINTER_MODE_DEVICE);
    assert_true(!cublasGetAtomicsMode(handle, &atomics) && atomics == CUBLAS_ATOMICS_ALLOWED);
    assert_true(!cublasGetMathMode(handle, &math) && math == CUBLAS_TF32_TENSOR_OP_MATH);
    assert_true(!cublasGetSmCountTarget(handle, &number) && number == 8);
    assert_true(!cublasGetStream(handle, &stream) && !stream);
    assert_true(!cublasGetVersion(NULL, &number) && number == CUBLAS_VERSION);
    assert_true(!cublasGetProperty(MAJOR_VERSION, &number) && number == CUBLAS_VERSION / 10000);
    assert_cublas(cublasGetMathMode(handle, NULL), INVALID_VALUE);
    assert_cublas(cublasSetStream(NULL, NULL), NOT_INITIALIZED);
    assert_string_equal(cublasGetStatusName(CUBLAS_STATUS_NOT_SUPPORTED), "CUBLAS_STATUS_NOT_SUPPORTED");
    assert_string_equal(cublasGetStatusString(2), "unknown status");
}

TEST(cublas_v2, the_settings_of_emulation_are_checked)
{
    cublasHandle_t handle = cublas();
    assert_cublas(cublasSetEmulationStrategy(handle, CUBLAS_EMULATION_STRATEGY_EAGER), SUCCESS);
    assert_cublas(cublasSetEmulationStrategy(handle, 3), INVALID_VALUE);
    assert_cublas(cublasSetFixedPointEmulationMantissaControl(handle, 1), SUCCESS);
    assert_cublas(cublasSetFixedPointEmulationMantissaControl(handle, 2), INVALID_VALUE);
    assert_cublas(cublasSetFixedPointEmulationMaxMantissaBitCount(handle, 0), SUCCESS);
    assert_cublas(cublasSetFixedPointEmulationMaxMantissaBitCount(handle, -1), INVALID_VALUE);
    assert_cublas(cublasSetFixedPointEmulationMantissaBitOffset(handle, -3), SUCCESS);
    assert_cublas(cublasSetFixedPointEmulationMantissaBitOffset(NULL, 0), NOT_INITIALIZED);
}

TEST(cublas_v2, each_option_has_cublass_value)
{
    cublasHandle_t handle = cublas();
    const void *a = ON_DEVICE(double, 2, 3, 5, 7), *b = ON_DEVICE(double, 1, 10);
    void *c = ON_DEVICE(double, 0, 0);
    const struct {
        int side, uplo, trans, diag;
        double c[2];
    } cases[] = {
        {0, 0, 0, 0, {2, 73}}, {1, 0, 0, 0, {32, 70}}, {0, 1, 0, 0, {52, 70}}, {0, 1, 1, 1, {1, 15}}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const int m = cases[i].side == CUBLAS_SIDE_LEFT ? 2 : 1;
        assert_cublas(cublasDtrmm(handle, cases[i].side, cases[i].uplo, cases[i].trans, cases[i].diag, m,
                                  3 - m, &one, a, 2, b, m, c, m),
                      SUCCESS);
        assert_device_holds(double, c, cases[i].c[0], cases[i].c[1]);
    }
    const cuDoubleComplex i = make_cuDoubleComplex(0, 1), none = make_cuDoubleComplex(0, 0);
    assert_cublas(cublasZgemm3m(handle, CUBLAS_OP_C, CUBLAS_OP_T, 1, 1, 1, &i, a, 1, b, 1, &none, c, 1),
                  SUCCESS);
    assert_device_holds(double, c, -17, 32);
}

TEST(cublas_v2, a_bad_argument_is_named_without_the_handle)
{
    cublasHandle_t h = cublas();
    assert_refused(cublasDgemm(h, CUBLAS_OP_N, CUBLAS_OP_N, 0, 0, 0, &one, NULL, 0, NULL, 1, &one, NULL, 1),
                   "DGEMM  parameter number 8");
    assert_refused(
        cublasDgemmStridedBatched_64(h, 0, 0, 2, 1, 1, &one, NULL, 2, 0, NULL, 1, 0, &one, NULL, 1, 2, 1),
        "DGEMM  parameter number 13");
    assert_refused(cublasDtrmm(h, 0, 0, 0, 0, 2, 1, &one, NULL, 2, NULL, 2, NULL, 1),
                   "DTRMM  parameter number 13");
    assert_refused(cublasDsyr(h, CUBLAS_FILL_MODE_FULL, 1, &one, NULL, 1, NULL, 1),
                   "DSYR   parameter number 1");
    assert_refused(cublasDgemv(h, 111, 1, 1, &one, NULL, 1, NULL, 1, &one, NULL, 1),
                   "DGEMV  parameter number 1");
    assert_cublas(cublasDscal(h, 1, NULL, NULL, 1), INVALID_VALUE);
    assert_cublas(cublasDscal(NULL, 1, &one, NULL, 1), NOT_INITIALIZED);
    assert_cublas(cublasDdgmm(h, CUBLAS_SIDE_LEFT, 0, 0, NULL, 1, NULL, 0, NULL, 1), SUCCESS);
}

TEST(cublas_v2, the_pointer_mode_places_a_result)
{
    cublasHandle_t handle = cublas();
    double *x = ON_DEVICE(double, 3, -4), norm;
    int64_t *place = ON_DEVICE(int64_t, -1);
    assert_cublas(cublasDnrm2(handle, 2, x, 1, &norm), SUCCESS);
    assert_true(norm == 5);
    cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
    assert_cublas(cublasIdamax_64(handle, 2, x, 1, place), SUCCESS);
    assert_device_holds(int64_t, place, 2);
    assert_cublas(cublasGetVector_64(1, sizeof norm, x, 1, &norm, 1), SUCCESS);
    assert_true(norm == 3);
}

#define GEMM_EX(a_type, c_type, compute)                                                         \
    cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, scalars, a, a_type, 1, a, a_type, 1, \
                 scalars + 2, c, c_type, 1, compute, CUBLAS_GEMM_DEFAULT)

TEST(cublas_v2, gemm_ex_takes_a_real_compute_type_for_complex_matrices)
{
    cublasHandle_t handle = cublas();
    const float scalars[] = {1, 0, 0, 0};
    void *a = ON_DEVICE(float, 3, 1), *c = ON_DEVICE(float, 0, 0);
    assert_cublas(GEMM_EX(CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32), SUCCESS);
    assert_device_holds(float, c, 9, 0);
    assert_cublas(GEMM_EX(CUDA_C_32F, CUDA_C_32F, CUBLAS_COMPUTE_32F), SUCCESS);
    assert_cublas(GEMM_EX(CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_64F), NOT_SUPPORTED);
    assert_cublas(GEMM_EX(CUDA_R_32F, CUDA_R_64F, CUBLAS_COMPUTE_32F), NOT_SUPPORTED);
    assert_cublas(GEMM_EX(CUDA_C_16F, CUDA_C_16F, CUBLAS_COMPUTE_32F), NOT_SUPPORTED);
    assert_device_holds(float, c, 8, 6);
}

TEST(cublas_v2, the_narrow_types_have_scalars_of_the_compute_type)
{
    enum { ONE = 0x3c00, THREE = 0x4200, NINE = 0x4880, FIFTEEN = 0x4b80 };
    cublasHandle_t handle = cublas();
    const shoal_half one = {ONE}, zero = {0};
    void *a = ON_DEVICE(uint16_t, THREE), *c = ON_DEVICE(float, 0);
    const int32_t *scalars = (const int32_t[]){0x40000000, 0, 0}; /* alpha is 2 as a float */
    assert_cublas(GEMM_EX(CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F), SUCCESS);
    assert_device_holds(float, c, 18);
    assert_cublas(cublasHgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, &one, a, 1, a, 1, &zero, c, 1),
                  SUCCESS);
    assert_device_holds(uint16_t, c, NINE);
    assert_cublas(
        cublasAxpyEx(handle, 1, scalars, CUDA_R_32F, a, CUDA_R_16F, 1, c, CUDA_R_16F, 1, CUDA_R_32F),
        SUCCESS);
    assert_device_holds(uint16_t, c, FIFTEEN);

    a = ON_DEVICE(int8_t, -100);
    scalars = (const int32_t[]){3, 0, 0};
    assert_cublas(GEMM_EX(CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I), SUCCESS);
    assert_device_holds(int32_t, c, 30000);
}

/* Two products of 1 x 1, none, and one of a transposed column with itself. */
#define LIST(type, ...) ((__typeof__(type)[]){__VA_ARGS__})
#define GROUPS(integer, last_ldc)                                                                \
    handle, LIST(cublasOperation_t, CUBLAS_OP_N, CUBLAS_OP_N, CUBLAS_OP_T),                      \
        LIST(cublasOperation_t, CUBLAS_OP_N, CUBLAS_OP_N, CUBLAS_OP_N), LIST(integer, 1, 1, 1),  \
        LIST(integer, 1, 1, 1), LIST(integer, 1, 1, 2), LIST(double, 1, 9, 2), factors,          \
        LIST(integer, 1, 1, 2), factors, LIST(integer, 1, 1, 2), LIST(double, 0, 9, 1), outputs, \
        LIST(integer, 1, 1, last_ldc), 3, LIST(integer, 2, 0, 1)

TEST(cublas_v2, each_group_has_its_own_arguments)
{
    cublasHandle_t handle = cublas();
    double *a = ON_DEVICE(double, 1, 2, 3, 4), *c = ON_DEVICE(double, 7, 7, 7);
    const double *const *factors = ON_DEVICE(const double *, a, a + 1, a + 2);
    double **outputs = ON_DEVICE(double *, c, c + 1, c + 2);
    assert_refused(cublasDgemmGroupedBatched(GROUPS(int, 0)), "DGEMM  parameter number 13");
    assert_device_holds(double, c, 7, 7, 7);
    assert_cublas(cublasDgemmGroupedBatched(GROUPS(int, 1)), SUCCESS);
    assert_cublas(cublasDgemmGroupedBatched_64(GROUPS(int64_t, 1)), SUCCESS);
    assert_device_holds(double, c, 1, 4, 107);
    cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
    assert_cublas(cublasDgemmGroupedBatched(GROUPS(int, 1)), NOT_SUPPORTED);
}

TEST(cublas_v2, grouped_gemm_and_herk_take_their_types_as_arguments)
{
    cublasHandle_t handle = cublas();
    const cublasOperation_t none[] = {CUBLAS_OP_N, CUBLAS_OP_N};
    const int ones[] = {1, 1}, alphas[] = {2, -1}, betas[] = {0, 1};
    const int8_t *a = ON_DEVICE(int8_t, 3, 5);
    int32_t *c = ON_DEVICE(int32_t, 7, 7);
    const void *const *factors = ON_DEVICE(const void *, a, a + 1);
    assert_cublas(cublasGemmGroupedBatchedEx(handle, none, none, ones, ones, ones, alphas, factors, CUDA_R_8I,
                                             ones, factors, CUDA_R_8I, ones, betas,
                                             ON_DEVICE(void *, c, c + 1), CUDA_R_32I, ones, 2, ones,
                                             CUBLAS_COMPUTE_32I),
                  SUCCESS);
    assert_device_holds(int32_t, c, 18, -18);

    const float one = 1, *z = ON_DEVICE(float, 3, 4);
    float *square = ON_DEVICE(float, 1, 0);
    assert_cublas(cublasCherkEx(handle, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, 1, 1, &one, z, CUDA_C_32F, 1,
                                &one, square, CUDA_C_32F, 1),
                  SUCCESS);
    assert_cublas(cublasCherk3mEx(handle, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, 1, 1, &one, z, CUDA_C_16F, 1,
                                  &one, square, CUDA_C_32F, 1),
                  NOT_SUPPORTED);
    assert_device_holds(float, square, 26, 0);
}

/* The first of the two needs a swap, and the second is singular. */
static double **new_matrices(double **data)
{
    *data = ON_DEVICE(double, 1, 2, 3, 2, 4, 2, 2, 1);
    return ON_DEVICE(double *, *data, *data + 4);
}

TEST(cublas_v2, lu_has_dense_pivots_or_none)
{
    cublasHandle_t handle = cublas();
    double *a, *c, **as = new_matrices(&a), **cs = new_matrices(&c), *b = ON_DEVICE(double, 7, 6);
    int *pivots = ON_DEVICE(int, 7, 7, 7, 7), *infos = ON_DEVICE(int, 7, 7), info = 7;
    assert_cublas(cublasDgetrfBatched(handle, 2, as, 2, pivots, infos, 2), SUCCESS);
    assert_device_holds(int, pivots, 2, 2, 1, 2);
    assert_device_holds(int, infos, 0, 2);
    assert_cublas(cublasDgetrsBatched(handle, CUBLAS_OP_N, 2, 1, (void *)as, 2, pivots,
                                      ON_DEVICE(double *, b), 2, &info, 1),
                  SUCCESS);
    assert_device_holds(double, b, 1, 2);
    assert_int_equal(info, 0);
    assert_cublas(cublasDgetrsBatched(handle, CUBLAS_OP_N, 2, 1, NULL, 1, pivots, NULL, 2, &info, 1),
                  INVALID_VALUE);
    assert_int_equal(info, -5);
    assert_cublas(cublasDgetriBatched(handle, 2, (void *)as, 2, pivots, cs, 2, infos, 2), SUCCESS);
    assert_device_holds(double, c, -0.5, 0.5, 0.75, -0.25);

    as = new_matrices(&a), cs = new_matrices(&c);
    assert_cublas(cublasDgetrfBatched(handle, 2, as, 2, NULL, infos, 1), SUCCESS);
    assert_device_holds(double, a, 1, 2, 3, -4);
    assert_cublas(cublasDgetriBatched(handle, 2, (void *)as, 2, NULL, cs, 2, infos, 1), SUCCESS);
    assert_device_holds(double, c, -0.5, 0.5, 0.75, -0.25);
}

TEST(cublas_v2, matinv_leaves_its_input)
{
    cublasHandle_t handle = cublas();
    double *a, *c, **as = new_matrices(&a), **cs = new_matrices(&c);
    int *infos = ON_DEVICE(int, 7, 7);
    assert_cublas(cublasDscal(handle, 8, &zero, c, 1), SUCCESS);
    assert_cublas(cublasDmatinvBatched(handle, 2, (void *)as, 2, cs, 2, infos, 2), SUCCESS);
    assert_device_holds(double, a, 1, 2, 3, 2, 4, 2, 2, 1);
    assert_device_holds(double, c, -0.5, 0.5, 0.75, -0.25);
    assert_device_holds(int, infos, 0, 2);
    assert_cublas(cublasDmatinvBatched(handle, 33, (void *)as, 33, cs, 33, infos, 2), INVALID_VALUE);
    assert_cublas(cublasDmatinvBatched(handle, 0, NULL, 1, NULL, 1, infos, 2), SUCCESS);
    assert_device_holds(int, infos, 0, 0);
}
