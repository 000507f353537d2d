/* Where the entry points that scripts/compat/fortran.py writes hand their call records. */
#pragma once

#include "fortran/next.h"

/* Returns the routine of another BLAS if that is to take the call. */
fortran_routine *fortran_call(const struct call *call, struct fortran_symbol *symbol);
