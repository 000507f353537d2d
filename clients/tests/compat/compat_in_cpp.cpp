// All the headers in one C++ file, linked as a user links them.
#include <cublas.h>
#include <hip/hip_runtime_api.h>
#include <hipblas.h>
#include <magma_v2.h>
#include <rocblas.h>
#include <rocsolver/rocsolver.h>
#include <shoal/shoal.h>

#include <cmath>
#include <csetjmp>
#include <cstdarg>
#include <cstring>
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

static void bfloat16_rounds_every_float_to_the_nearest_even(void **)
{
    for (uint32_t high = 0; high <= 0xffff; high++)
        for (const uint32_t low : {0U, 1U, 0x7fffU, 0x8000U, 0x8001U, 0xffffU}) {
            const uint32_t bits = high << 16 | low;
            float x;
            memcpy(&x, &bits, sizeof x);
            const rocblas_bfloat16 rounded(x);
            const bool up = low > 0x8000 || (low == 0x8000 && high % 2);
            if (std::isnan(x))
                assert_true(std::isnan(float(rounded)));
            else
                assert_int_equal(rounded.data, high + up);
        }
    rocblas_bfloat16 x(6);
    assert_true((x -= 2) == 4 && (x *= 3) == 12 && (x /= 8) == 1.5F);
}

// No part is 0 or the size of another, so that any wrong sign or part shows.
static const std::complex<double> p(3, -4), q(-7, 2);

template <typename T> static auto value_of(T z) -> decltype(std::complex<double>(z.x, z.y))
{
    return {z.x, z.y};
}

static std::complex<double> value_of(double x)
{
    return x;
}

#define assert_near(found, expected) assert_true(std::abs(value_of(found) - (expected)) < 1e-5)

#define CHECK_FUNCTIONS(make, prefix, f)                                    \
    do {                                                                    \
        const auto a = make(3, -4), b = make(-7, 2);                        \
        assert_true(prefix##Creal##f(a) == 3 && prefix##Cimag##f(a) == -4); \
        assert_near(prefix##Cabs##f(a), 5.0);                               \
        assert_near(prefix##Conj##f(a), std::conj(p));                      \
        assert_near(prefix##Cadd##f(a, b), p + q);                          \
        assert_near(prefix##Csub##f(a, b), p - q);                          \
        assert_near(prefix##Cmul##f(a, b), (p * q));                        \
        assert_near(prefix##Cdiv##f(a, b), p / q);                          \
    } while (0)

static void complex_functions_agree_with_std_complex(void **)
{
    CHECK_FUNCTIONS(make_cuFloatComplex, cu, f);
    CHECK_FUNCTIONS(make_cuDoubleComplex, cu, );
#ifdef SHOAL_COMPAT_HIP_NUMBERS_H
    CHECK_FUNCTIONS(make_hipFloatComplex, hip, f);
    CHECK_FUNCTIONS(make_hipDoubleComplex, hip, );
#endif
}

template <typename T> static void check_sums()
{
    T a(3, -4);
    const T b(-7, 2);
    assert_true(a.real() == 3 && a.imag() == -4 && a == T(3, -4) && a != T(3, 4) && a != T(-3, -4));
    assert_near(-a, -p);
    assert_near(a + b, p + q);
    assert_near(a - b, p - q);
    assert_near(a += b, p + q);
    assert_near(a -= b, p);
}

template <typename T> static void check_rocblas_class()
{
    check_sums<T>();
    const T a(3, -4), b(-7, 2);
    assert_true(+a == a && std::real(a) == 3 && std::imag(a) == -4 && std::norm(a) == 25);
    assert_near(std::conj(a), std::conj(p));
    assert_near((a * b), (p * q));
    assert_near(a / b, p / q);
}

static void complex_classes_agree_with_std_complex(void **)
{
    check_rocblas_class<rocblas_float_complex>();
    check_rocblas_class<rocblas_double_complex>();
#ifdef SHOAL_COMPAT_HIP_NUMBERS_H
    check_sums<hipFloatComplex>();
    check_sums<hipDoubleComplex>();
#endif
}

// x and y are what type T makes of (3, -4) and (-7, 2).
#define CHECK_MAGMA_MACROS(T, x, y)                                                             \
    do {                                                                                        \
        const auto a = MAGMA_##T##_MAKE(3, -4), b = MAGMA_##T##_MAKE(-7, 2);                    \
        assert_true(MAGMA_##T##_REAL(a) == 3 && MAGMA_##T##_IMAG(a) == std::imag(x));           \
        assert_true(MAGMA_##T##_EQUAL(a, a) && !MAGMA_##T##_EQUAL(a, MAGMA_##T##_MAKE(2, -4))); \
        assert_near(MAGMA_##T##_ADD(a, b), (x) + (y));                                          \
        assert_near(MAGMA_##T##_SUB(a, b), (x) - (y));                                          \
        assert_near(MAGMA_##T##_MUL(a, b), (x) * (y));                                          \
        assert_near(MAGMA_##T##_DIV(a, b), (x) / (y));                                          \
        assert_near(MAGMA_##T##_NEGATE(a), -(x));                                               \
        assert_near(MAGMA_##T##_CONJ(a), std::conj(x));                                         \
        assert_near(MAGMA_##T##_ABS(b), std::abs(y));                                           \
        assert_near(MAGMA_##T##_ABS1(b), 7 + std::imag(y));                                     \
        assert_near(MAGMA_##T##_ABS1(a), 3 - std::imag(x));                                     \
        assert_near(MAGMA_##T##_ZERO, 0.0);                                                     \
        assert_near(MAGMA_##T##_ONE, 1.0);                                                      \
        assert_near(MAGMA_##T##_HALF, 0.5);                                                     \
        assert_near(MAGMA_##T##_NEG_ONE, -1.0);                                                 \
        assert_near(MAGMA_##T##_NEG_HALF, -0.5);                                                \
    } while (0)

static void magma_macros_agree_with_std_complex(void **)
{
    CHECK_MAGMA_MACROS(S, 3.0, -7.0);
    CHECK_MAGMA_MACROS(D, 3.0, -7.0);
    CHECK_MAGMA_MACROS(C, p, q);
    CHECK_MAGMA_MACROS(Z, p, q);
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
    const CMUnitTest tests[] = {cmocka_unit_test(complex_numbers_have_arithmetic),
                                cmocka_unit_test(bfloat16_rounds_each_result),
                                cmocka_unit_test(bfloat16_rounds_every_float_to_the_nearest_even),
                                cmocka_unit_test(complex_functions_agree_with_std_complex),
                                cmocka_unit_test(complex_classes_agree_with_std_complex),
                                cmocka_unit_test(magma_macros_agree_with_std_complex),
                                cmocka_unit_test(one_handle_serves_both_names),
                                cmocka_unit_test(the_others_have_c_linkage)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
