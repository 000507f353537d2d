/* Defines a type of two reals, x and y: a struct in C, and in C++ a class with a constructor. */
#ifndef SHOAL_COMPAT_COMPLEX_CLASS_H
#define SHOAL_COMPAT_COMPLEX_CLASS_H

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#ifdef __cplusplus
#if defined(__HIP__) || defined(__CUDACC__)
#define SHOAL_COMPLEX_MEMBER __attribute__((host, device)) constexpr
#else
#define SHOAL_COMPLEX_MEMBER constexpr
#endif

#define SHOAL_COMPLEX_CLASS(name, part)                                                        \
    struct name {                                                                              \
        part x, y;                                                                             \
        name() = default;                                                                      \
        SHOAL_COMPLEX_MEMBER name(part re, part im = 0) : x(re), y(im) {}                      \
        SHOAL_COMPLEX_MEMBER part real() const { return x; }                                   \
        SHOAL_COMPLEX_MEMBER part imag() const { return y; }                                   \
        void real(part re) { x = re; }                                                         \
        void imag(part im) { y = im; }                                                         \
    }
#else
#define SHOAL_COMPLEX_CLASS(name, part) typedef struct name { part x, y; } name
#endif
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

#endif
