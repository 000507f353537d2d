/* Look-alikes of HIP's complex numbers and of its names for element types. */
#ifndef SHOAL_COMPAT_HIP_NUMBERS_H
#define SHOAL_COMPAT_HIP_NUMBERS_H

#include "complex_arithmetic.h"
#include "complex_class.h"

SHOAL_COMPLEX_CLASS(hipFloatComplex, float);
SHOAL_COMPLEX_CLASS(hipDoubleComplex, double);
typedef hipFloatComplex hipComplex;

SHOAL_COMPLEX_ARITHMETIC(hip, hipFloatComplex, float, f)
SHOAL_COMPLEX_ARITHMETIC(hip, hipDoubleComplex, double, )
#define make_hipComplex make_hipFloatComplex

/* HIP's are vectors of two reals, whose * and / are not complex arithmetic. Those two are left out.
 * The rest are templates, so that a program may define its own. */
#ifdef __cplusplus
/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define SHOAL_HIP_OPERATORS(T)                                                                             \
    template <int = 0> SHOAL_COMPLEX_INLINE T operator-(T a) { return T(-a.x, -a.y); }                     \
    template <int = 0> SHOAL_COMPLEX_INLINE T operator+(T a, T b) { return T(a.x + b.x, a.y + b.y); }      \
    template <int = 0> SHOAL_COMPLEX_INLINE T operator-(T a, T b) { return T(a.x - b.x, a.y - b.y); }      \
    template <int = 0> SHOAL_COMPLEX_INLINE T &operator+=(T &a, T b) { return a = a + b; }                 \
    template <int = 0> SHOAL_COMPLEX_INLINE T &operator-=(T &a, T b) { return a = a - b; }                 \
    template <int = 0> SHOAL_COMPLEX_INLINE bool operator==(T a, T b) { return a.x == b.x && a.y == b.y; } \
    template <int = 0> SHOAL_COMPLEX_INLINE bool operator!=(T a, T b) { return !(a == b); }
/* NOLINTEND(bugprone-macro-parentheses) */
extern "C++" {
SHOAL_HIP_OPERATORS(hipFloatComplex)
SHOAL_HIP_OPERATORS(hipDoubleComplex)
}
/* clang-format on */
#undef SHOAL_HIP_OPERATORS
#endif

typedef enum hipDataType {
    HIP_R_32F = 0,
    HIP_R_64F = 1,
    HIP_R_16F = 2,
    HIP_R_8I = 3,
    HIP_C_32F = 4,
    HIP_C_64F = 5,
    HIP_C_16F = 6,
    HIP_R_32I = 10,
    HIP_R_16BF = 14
} hipDataType;

#endif
