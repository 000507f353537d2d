/* The shapes that are timed when the user names none. */
#pragma once

#include "run/case.h"
#include "tuning/table.h"

/* In the canonical form of kernels/abi/job.h. */
struct grid_point {
    int64_t m, n, k, batch;
};

enum { MAX_GRID_POINTS = 1024 };

/* A batch that fills the device has about `bytes` of operands. Returns the number of points. */
int lay_out_grid(enum operation operation, enum type type, double bytes, struct grid_point *points);

/* Sets the sizes that follow from the others, such as k = m for trsm. */
struct grid_point constrain_point(enum operation operation, struct grid_point point);

double problem_bytes(enum operation operation, enum type type, struct grid_point point);

/* A strided call with tight operands, which the planner turns into one job of this shape. */
struct bench_case case_at(enum operation operation, enum type type, struct grid_point point);
