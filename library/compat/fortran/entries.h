/* Where the entry points that scripts/compat/fortran.py writes hand their call records. */
#pragma once

#include "fortran/next.h"

/* Each returns the routine of another library if that is to take the call. */
fortran_routine *fortran_call(const struct call *call, struct fortran_symbol *symbol);

/* `lwork` is null for a routine that takes no workspace. */
fortran_routine *lapack_call(const struct call *call, struct fortran_symbol *symbol, void *work,
                             const int *lwork, int *info);
