/* Measures how wrong a result is, on the device. */
#pragma once

#include "operands.h"

/* The largest difference, over the standard's largest part. A NaN in the standard marks what to skip. */
double relative_difference(const Operand &result, const Operand &standard);

/* These are the largest |P A x - L (U x)| / |A| of any problem, in maximum norms and for a fixed x. They are
 * infinite for a wrong info, a pivot out of range, a multiplier that pivoting would have avoided, a Cholesky
 * diagonal that is not positive or, if strict, a change in the unused triangle. */
double cholesky_residual(const Operand &a, const Operand &factor, const Operand &info, Option uplo,
                         bool strict);
double lu_residual(const Operand &a, const Operand &factors, const Operand &pivots, const Operand &info);
