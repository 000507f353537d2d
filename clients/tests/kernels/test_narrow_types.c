/* Half, bfloat16 and int8: their roundings, and the inputs on which they have gone wrong elsewhere. */
#include <math.h>

#include "harness/harness.h"
#include "kernels/abi/half.h"

#define N shoal_operation_none
#define F16 shoal_datatype_f16_r
#define F32 shoal_datatype_f32_r

static shoal_half half(float x)
{
    return (shoal_half){half_of_float(x)};
}

static float half_at(const void *device)
{
    uint16_t bits;
    from_device(&bits, device, sizeof bits);
    return float_of_half(bits);
}

static shoal_half *halves(int count, float value)
{
    shoal_half *host = new_memory(count * sizeof *host);
    for (int i = 0; i < count; i++)
        host[i] = half(value);
    return on_device(host, count * sizeof *host);
}

/* By the definition. The first pattern past the finite ones gives the power of two that would follow them. */
static double value_of(int bits, int fraction_bits)
{
    const int unit = 1 << fraction_bits, exponent = bits / unit, bias = (1 << (14 - fraction_bits)) - 1;
    return ldexp(exponent ? unit + bits % unit : 2 * bits, exponent - bias - fraction_bits);
}

static void check_format(int fraction_bits, float (*widen)(uint32_t), uint16_t (*narrow)(float))
{
    const int infinity = 0x7fff >> fraction_bits << fraction_bits;
    for (int bits = 0; bits < infinity; bits++) {
        const float value = (float)value_of(bits, fraction_bits);
        const float tie = (float)((value + value_of(bits + 1, fraction_bits)) / 2);
        assert_true(widen(bits) == value && widen(bits | 0x8000) == -value);
        assert_int_equal(narrow(-value), bits | 0x8000);
        assert_int_equal(narrow(nextafterf(tie, 0)), bits);
        assert_int_equal(narrow(tie), bits + bits % 2);
        assert_int_equal(narrow(nextafterf(tie, INFINITY)), bits + 1);
    }
    assert_true(widen(narrow(-INFINITY)) == -INFINITY);
    assert_true(isnan(widen(narrow(float_with_bits(0x7f800001)))) &&
                isnan(widen(narrow(float_with_bits(~0U)))));
}

TEST(narrow_types, conversions_round_to_nearest_and_ties_to_even)
{
    check_format(10, float_of_half, half_of_float);
    check_format(7, float_of_bfloat16, bfloat16_of_float);
}

TEST(narrow_types, sums_and_their_parts_are_floats)
{
    enum { LONG = 1 << 16 };
    shoal_handle handle = new_handle();
    const shoal_half one = half(1), zero = half(0), *ones = halves(LONG, 1);
    shoal_half *c = halves(1, NAN), dot, *host = new_memory(LONG * sizeof *host);
    assert_success(shoal_hgemm(handle, N, N, 1, 1, 4096, &one, ones, 1, ones, 4096, &zero, c, 1));
    assert_success(shoal_hdot(handle, 4096, ones, 1, ones, 1, &dot));
    assert_true(half_at(c) == 4096 && float_of_half(dot.data) == 4096);

    /* The first two terms overflow a half together. A is a row, for gemv's kernels, and then two rows. */
    host[0] = host[2] = half(40000);
    host[LONG - 4] = host[LONG - 2] = half(-40000);
    const shoal_half *a = on_device(host, LONG * sizeof *host);
    for (int order = 1; order <= 2; order++) {
        const int k = LONG / order;
        c = halves(4, NAN);
        assert_success(shoal_hgemm(handle, N, N, order, order, k, &one, a, order, ones, k, &zero, c, order));
        assert_true(half_at(c) == 0);
    }
}

/* D = alpha A A + beta C, of order 1. */
static shoal_status square(const void *alpha, const void *a, shoal_datatype a_type, const void *beta,
                           const void *c, int ldc, void *d, shoal_datatype d_type,
                           shoal_datatype compute_type)
{
    return shoal_gemm_ex(new_handle(), N, N, 1, 1, 1, alpha, a, a_type, 1, a, a_type, 1, beta, c, d_type, ldc,
                         d, d_type, 1, compute_type, shoal_gemm_algo_standard, 0, 0);
}

TEST(narrow_types, scalars_have_the_compute_type)
{
    shoal_half *d = halves(1, NAN);
    assert_success(square(&(float){1e-8F}, halves(1, 1000), F16, &(float){0}, NULL, 1, d, F16, F32));
    assert_true(half_at(d) == float_of_half(half_of_float(0.01F)));
}

TEST(narrow_types, d_becomes_a_copy_of_c_when_nothing_is_added)
{
    shoal_half *d = halves(1, NAN);
    assert_success(square(&(float){0}, NULL, F16, &(float){1}, halves(1, 3), 1, d, F16, F32));
    assert_true(half_at(d) == 3);
}

TEST(narrow_types, integers_are_exact_and_wrap_around)
{
    const shoal_datatype i8 = shoal_datatype_i8_r, i32 = shoal_datatype_i32_r;
    int32_t *d = ON_DEVICE(int32_t, INT32_MAX), found;
    assert_success(
        square(&(int32_t){(1 << 24) + 1}, ON_DEVICE(int8_t, -3), i8, &(int32_t){1}, d, 1, d, i32, i32));
    from_device(&found, d, sizeof found);
    assert_int_equal(found, INT32_MIN + 9 * ((1 << 24) + 1) - 1);
}

TEST(narrow_types, gemm_ex_names_what_it_refuses)
{
    const float one = 1;
    void *a = ON_DEVICE(float, 1), *d = ON_DEVICE(float, 1);
    assert_status(square(&one, a, F32, &one, d, 1, d, F16, F32), shoal_status_not_implemented);
    assert_contains(shoal_last_error(), "gemm_ex does not mix the types f32_r, f32_r, f16_r, f16_r, f32_r");
    assert_status(square(&one, a, F32, &one, d, 1, d, F32, (shoal_datatype)7), shoal_status_not_implemented);
    assert_contains(shoal_last_error(), "f32_r, 7");
    assert_status(square(&one, a, F32, &one, d, 2, d, F32, F32), shoal_status_invalid_size);
    assert_status(square(&one, a, F32, &one, NULL, 1, d, F32, F32), shoal_status_invalid_pointer);
    assert_status(shoal_gemm_ex(new_handle(), N, N, 1, 1, 1, &one, a, F16, 1, a, F16, 1, &one, d, F16, 1, d,
                                F32, 1, F32, shoal_gemm_algo_standard, 0, 0),
                  shoal_status_invalid_value);
    assert_contains(shoal_last_error(), "d_type must equal c_type");
}

TEST(narrow_types, a_dot_product_of_floats_may_be_summed_in_double)
{
    const shoal_datatype f64 = shoal_datatype_f64_r;
    const float *x = ON_DEVICE(float, 0x1p20F, 1);
    double sum;
    assert_success(shoal_dot_ex(new_handle(), 2, x, F32, 1, x, F32, 1, &sum, f64, f64));
    assert_true(sum == 0x1p40 + 1);
}
