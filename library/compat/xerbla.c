#include "xerbla.h"

#include <stdio.h>

void xerbla_(const char *routine, const int *parameter, size_t length)
{
    printf(" ** On entry to %.*s parameter number %2d had an illegal value\n", (int)length, routine,
           *parameter);
}
