/* The argument of set_matrices, which is lacpy and laset for variable sizes. */
#pragma once

#include "kernels/abi/job.h"

enum { PROBLEMS_PER_TEAM = 256 };

struct matrix_setting {
    int64_t count;
    const int32_t *m, *n;
    struct view from, to; /* with no base to copy from, `to` is filled */
    struct scalar off_diagonal, diagonal;
    bool sets_lower, sets_upper;
    int blocks_per_team;
};
