#pragma once

#include <shoal/types.h>

/* Reports a bad argument. A program may define its own, which then takes this one's place. Fortran passes the
 * name's length last. */
SHOAL_API void xerbla_(const char *routine, const int *parameter, size_t length);
