/* The work in a case. */
#pragma once

#include "run/case.h"

struct cost {
    double flops;         /* as rocblas-bench counts them */
    double rocblas_bytes; /* likewise, where it counts them */
    double bytes;         /* the least that must move: each element once, twice if it is read and written */
};

struct cost case_cost(const struct bench_case *bench_case);
