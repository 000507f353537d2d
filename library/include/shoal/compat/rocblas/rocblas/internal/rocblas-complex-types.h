/* Two reals, x and y: a struct in C, and in C++ a class with arithmetic. */
#ifndef SHOAL_COMPAT_ROCBLAS_COMPLEX_TYPES_H
#define SHOAL_COMPAT_ROCBLAS_COMPLEX_TYPES_H

#ifndef __cplusplus
#include "../../../../types.h"

typedef shoal_float_complex rocblas_float_complex;
typedef shoal_double_complex rocblas_double_complex;
#else
extern "C++" {
#include <complex>
#include <ostream>

#if defined(__HIP__) || defined(__CUDACC__)
#define SHOAL_ANYWHERE __attribute__((host, device))
#else
#define SHOAL_ANYWHERE
#endif

template <typename T> struct rocblas_complex_num {
    using value_type = T;
    using complex = rocblas_complex_num;

    T x, y;

    /* clang-format off */
    rocblas_complex_num() = default;
    SHOAL_ANYWHERE constexpr rocblas_complex_num(T re, T im = 0) : x(re), y(im) {}
    constexpr rocblas_complex_num(const std::complex<T> &z) : x(z.real()), y(z.imag()) {}
    template <typename U>
    SHOAL_ANYWHERE constexpr explicit rocblas_complex_num(rocblas_complex_num<U> z) : x(T(z.x)), y(T(z.y)) {}
    constexpr operator std::complex<T>() const { return {x, y}; }

    SHOAL_ANYWHERE constexpr T real() const { return x; }
    SHOAL_ANYWHERE constexpr T imag() const { return y; }
    SHOAL_ANYWHERE void real(T re) { x = re; }
    SHOAL_ANYWHERE void imag(T im) { y = im; }

    SHOAL_ANYWHERE complex operator+() const { return *this; }
    SHOAL_ANYWHERE complex operator-() const { return {-x, -y}; }
    SHOAL_ANYWHERE complex &operator+=(complex z) { return *this = {x + z.x, y + z.y}; }
    SHOAL_ANYWHERE complex &operator-=(complex z) { return *this = {x - z.x, y - z.y}; }
    SHOAL_ANYWHERE complex &operator*=(complex z) { return *this = {x * z.x - y * z.y, x * z.y + y * z.x}; }
    SHOAL_ANYWHERE complex &operator/=(complex z)
    {
        /* Scaled, so that no square overflows or vanishes. */
        const T re = z.x < 0 ? -z.x : z.x, im = z.y < 0 ? -z.y : z.y, scale = re > im ? re : im;
        const T c = z.x / scale, d = z.y / scale, norm = c * c + d * d;
        return *this = {(x * c + y * d) / norm / scale, (y * c - x * d) / norm / scale};
    }

    SHOAL_ANYWHERE friend complex operator+(complex a, complex b) { return a += b; }
    SHOAL_ANYWHERE friend complex operator-(complex a, complex b) { return a -= b; }
    SHOAL_ANYWHERE friend complex operator*(complex a, complex b) { return a *= b; }
    SHOAL_ANYWHERE friend complex operator/(complex a, complex b) { return a /= b; }
    SHOAL_ANYWHERE friend bool operator==(complex a, complex b) { return a.x == b.x && a.y == b.y; }
    SHOAL_ANYWHERE friend bool operator!=(complex a, complex b) { return !(a == b); }
};

template <typename T> std::ostream &operator<<(std::ostream &out, const rocblas_complex_num<T> &z)
{
    return out << std::complex<T>(z.x, z.y);
}

/* rocBLAS puts these in std, and its users call them there. */
namespace std {
template <typename T> SHOAL_ANYWHERE T real(const rocblas_complex_num<T> &z) { return z.x; }
template <typename T> SHOAL_ANYWHERE T imag(const rocblas_complex_num<T> &z) { return z.y; }
template <typename T> SHOAL_ANYWHERE T norm(const rocblas_complex_num<T> &z) { return z.x * z.x + z.y * z.y; }
template <typename T> SHOAL_ANYWHERE T abs(const rocblas_complex_num<T> &z) { return hypot(z.x, z.y); }
template <typename T>
SHOAL_ANYWHERE rocblas_complex_num<T> conj(const rocblas_complex_num<T> &z) { return {z.x, -z.y}; }
}
/* clang-format on */

using rocblas_float_complex = rocblas_complex_num<float>;
using rocblas_double_complex = rocblas_complex_num<double>;
#undef SHOAL_ANYWHERE
}
#endif

#endif
