/* The reference BLAS's helpers, which LAPACK calls too. */
#include "fortran/auxiliary.h"

#include <math.h>
#include <stdio.h>

void xerbla_(const char *routine, const int *parameter, size_t length)
{
    printf(" ** On entry to %.*s parameter number %2d had an illegal value\n", (int)length, routine,
           *parameter);
}

SHOAL_API void xerbla_array_(const char *routine, const int *length, const int *parameter)
{
    xerbla_(routine, parameter, *length > 0 ? (size_t)*length : 0);
}

/* Whatever the locale. */
static int upper_case(char letter)
{
    return letter >= 'a' && letter <= 'z' ? letter + 'A' - 'a' : letter;
}

SHOAL_API int lsame_(const char *a, const char *b)
{
    return upper_case(*a) == upper_case(*b);
}

SHOAL_API float scabs1_(const shoal_float_complex *z)
{
    return fabsf(z->x) + fabsf(z->y);
}

SHOAL_API double dcabs1_(const shoal_double_complex *z)
{
    return fabs(z->x) + fabs(z->y);
}
