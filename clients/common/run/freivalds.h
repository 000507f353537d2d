/* Tests an equation between matrix products by applying both sides to a random vector (Freivalds), which
 * costs one read of each matrix. */
#pragma once

#include "reference/reference.h"

enum { TOLERANCE = 8 }; /* times the rounding error to expect */

/* Residuals are relative to the size of the numbers that were summed, and infinite if any was not finite. */
struct residual {
    double largest, mean; /* over the rows; the mean is a root mean square */
    bool within_rounding;
};

/* The operands before the call, and after it. */
struct snapshots {
    struct stored_matrix of[2][MAX_OPERANDS];
};

/* False if the host is out of memory. */
bool freivalds_check(const struct equation *equation, const struct snapshots *snapshots,
                     struct residual *residual);
