/* What the interfaces that descend from the reference BLAS share: legacy cuBLAS, MAGMA and Fortran. Their
 * entry points fill in a call record as the library's own do, except that trmm has trsm's two matrices. */
#pragma once

#include "call/operand.h"

/* The place of the first bad argument, counted from 1 and without the strides, or 0 if all are good. A
 * leading dimension must be at least `least_ld`, even with no rows. The arrays of a variable-size call must
 * be on the host. */
int blas_first_bad_parameter(const struct call *call, int least_ld);

/* The call with its arguments as the interface lists them. */
struct call blas_signature(const struct call *call);

shoal_status blas_run(shoal_handle handle, const struct call *call);

/* "DGER  ": in upper case, and padded to six characters. */
struct blas_name {
    char text[7];
};
struct blas_name blas_name(const struct call *call);
