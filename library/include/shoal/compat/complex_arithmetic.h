/* The functions of <cuComplex.h> and <hip/hip_complex.h>, for their look-alikes. */
#ifndef SHOAL_COMPAT_COMPLEX_ARITHMETIC_H
#define SHOAL_COMPAT_COMPLEX_ARITHMETIC_H

#include <math.h>

#if defined(__HIP__) || defined(__CUDACC__)
#define SHOAL_COMPLEX_INLINE __attribute__((host, device)) static inline
#else
#define SHOAL_COMPLEX_INLINE static inline
#endif

/* The names of the float functions end in f. */
#define SHOAL_COMPLEX_ARITHMETIC(prefix, complex, real, f)                                             \
    SHOAL_COMPLEX_INLINE complex make_##complex(real x, real y)                                        \
    {                                                                                                  \
        const complex z = {x, y};                                                                      \
        return z;                                                                                      \
    }                                                                                                  \
    SHOAL_COMPLEX_INLINE real prefix##Creal##f(complex a)                                              \
    {                                                                                                  \
        return a.x;                                                                                    \
    }                                                                                                  \
    SHOAL_COMPLEX_INLINE real prefix##Cimag##f(complex a)                                              \
    {                                                                                                  \
        return a.y;                                                                                    \
    }                                                                                                  \
    SHOAL_COMPLEX_INLINE real prefix##Cabs##f(complex a)                                               \
    {                                                                                                  \
        return hypot##f(a.x, a.y);                                                                     \
    }                                                                                                  \
    SHOAL_COMPLEX_INLINE complex prefix##Conj##f(complex a)                                            \
    {                                                                                                  \
        return make_##complex(a.x, -a.y);                                                              \
    }                                                                                                  \
    SHOAL_COMPLEX_INLINE complex prefix##Cadd##f(complex a, complex b)                                 \
    {                                                                                                  \
        return make_##complex(a.x + b.x, a.y + b.y);                                                   \
    }                                                                                                  \
    SHOAL_COMPLEX_INLINE complex prefix##Csub##f(complex a, complex b)                                 \
    {                                                                                                  \
        return make_##complex(a.x - b.x, a.y - b.y);                                                   \
    }                                                                                                  \
    SHOAL_COMPLEX_INLINE complex prefix##Cmul##f(complex a, complex b)                                 \
    {                                                                                                  \
        return make_##complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);                           \
    }                                                                                                  \
    SHOAL_COMPLEX_INLINE complex prefix##Cdiv##f(complex a, complex b)                                 \
    {                                                                                                  \
        const real scale = fmax##f(fabs##f(b.x), fabs##f(b.y)), c = b.x / scale, d = b.y / scale;      \
        const real norm = c * c + d * d;                                                               \
        return make_##complex((a.x * c + a.y * d) / norm / scale, (a.y * c - a.x * d) / norm / scale); \
    }

#endif
