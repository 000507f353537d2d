// All the headers in one C++ file, linked as a user links them.
#include <cublas.h>
#include <hip/hip_runtime_api.h>
#include <hipblas.h>
#include <magma_v2.h>
#include <rocblas.h>
#include <rocsolver/rocsolver.h>
#include <shoal/shoal.h>

#include <csetjmp>
#include <cstdarg>
#include <sstream>
#include <type_traits>

extern "C" {
#include <cmocka.h>
}

using number = rocblas_double_complex;
static_assert(std::is_trivial_v<number> && sizeof(number) == sizeof(shoal_double_complex));

static void complex_numbers_have_arithmetic(void **)
{
    const number z(3, -4), i = std::complex<double>(0, 1);
    assert_true(z * i == number(4, 3) && z / i == number(-4, -3) && 1.0 - z + 2.0 * i == number(-2, 6));
    assert_true(number(1e300, 1e300) / number(1e300, 1e300) == 1.0);
    assert_true(std::abs(z) == 5 && std::conj(z).imag() == 4 && -z != z);
    std::ostringstream text;
    text << rocblas_float_complex(z);
    assert_true(text.str() == "(3,-4)");
}

static void bfloat16_rounds_each_result(void **)
{
    static_assert(std::is_trivial_v<rocblas_bfloat16> && sizeof(rocblas_bfloat16) == 2);
    rocblas_bfloat16 x(256), y = x * x;
    x += 3; // a tie, between 258 and 260
    assert_true(x.data == 0x4382 && double(x) == 260 && y == 65536);
}

static void one_handle_serves_both_names(void **)
{
    rocblas_handle handle;
    shoal_pointer_mode mode;
    assert_int_equal(rocblas_create_handle(&handle), rocblas_status_success);
    rocblas_set_pointer_mode(handle, rocblas_pointer_mode_device);
    assert_int_equal(shoal_get_pointer_mode(reinterpret_cast<shoal_handle>(handle), &mode),
                     shoal_status_success);
    assert_int_equal(mode, shoal_pointer_mode_device);

    rocblas_status (*const solve)(rocblas_handle, rocblas_fill, rocblas_operation, rocblas_diagonal, int,
                                  const number *const *, int, number *const *, int, int) =
        rocblas_ztrsv_batched;
    assert_int_equal(solve(handle, rocblas_fill_lower, rocblas_operation_none, rocblas_diagonal_unit, 1,
                           nullptr, 1, nullptr, 0, 1),
                     rocblas_status_invalid_size);
    rocblas_destroy_handle(handle);
}

static void the_others_have_c_linkage(void **)
{
    cublasZtrsv('L', 'N', 'N', 0, nullptr, 1, nullptr, 1);
    assert_int_equal(cublasGetError(), CUBLAS_STATUS_NOT_INITIALIZED);
    assert_int_equal(magma_finalize(), MAGMA_ERR_NOT_INITIALIZED);
}

int main()
{
    const CMUnitTest tests[] = {
        cmocka_unit_test(complex_numbers_have_arithmetic), cmocka_unit_test(bfloat16_rounds_each_result),
        cmocka_unit_test(one_handle_serves_both_names), cmocka_unit_test(the_others_have_c_linkage)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
