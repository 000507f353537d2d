/* Tunes the rows for variable sizes. The size classes stay those of the tables in force, and each gets the
 * kernel that is fastest on a batch of its own sizes. */
#pragma once

#include "candidates.h"

/* `rows` has room for MAX_VARIABLE_ROWS. */
shoal_status tune_classes(struct tuner *tuner, const struct candidates *candidates, struct row *rows,
                          int *count);
