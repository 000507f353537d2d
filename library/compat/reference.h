/* What the interfaces that descend from the reference BLAS and LAPACK share. Their entry points fill in a
 * call record as the library's own do. In those that use the blas_ functions, trmm has trsm's two matrices.
 */
#pragma once

#include "call/operand.h"

/* Null if all are good. A leading dimension must be at least `least_ld`, even with no rows. The arrays of a
 * variable-size call must be on the host. */
const struct argument *first_bad_argument(const struct call *call, int least_ld);

/* Counted from 1 and without the strides, or 0 for null. */
int parameter_number(const struct call *call, const struct argument *argument);

int blas_first_bad_parameter(const struct call *call, int least_ld);

/* The call with its arguments as the interface lists them. */
struct call blas_signature(const struct call *call);

shoal_status blas_run(shoal_handle handle, const struct call *call);

enum { PIVOTS_OPERAND = 1 }; /* in every routine that has pivots */

/* A getrf, a getrs or an out-of-place getri as the routine that has no pivots. */
struct call without_pivots(const struct call *call);

/* "DGER  ": in upper case, and padded to six characters. */
struct blas_name {
    char text[7];
};
struct blas_name blas_name(const struct call *call);
