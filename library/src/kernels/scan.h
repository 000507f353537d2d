/* The argument and the result of scan_operand, the numerics check. */
#pragma once

#include "kernels/job.h"

enum finding { FOUND_NAN = 1, FOUND_ZERO = 2, FOUND_INF = 4, FOUND_SUBNORMAL = 8, FOUND_NORMAL = 16 };

/* Zero before the scan, and still zero if no element is in use. */
struct findings {
    uint64_t kinds;
    uint64_t first_bad; /* the complement of the element's number within the batch */
};

/* The operand's part in out = alpha product + beta c. A problem's scalars decide whether it is used. */
enum role { FACTOR, ADDEND, RESULT };

/* The last three cut a triangle into blocks of order `block`. Stacked, the diagonal ones lie side by side. */
enum scope { WHOLE_MATRIX, WHOLE_TRIANGLE, DIAGONAL_BLOCKS, OFF_DIAGONAL_BLOCKS, STACKED_BLOCKS };

struct scan {
    int64_t count;
    struct extent m, n, k; /* of the call; 1 where it has none */
    struct scalar alpha, beta;
    enum role role;

    struct view view;
    struct extent rows, columns;
    enum scope scope;
    bool upper, unit;
    int64_t block; /* a power of two */

    int64_t elements;      /* of the batch */
    const int64_t *starts; /* with variable sizes: the elements before each problem, and then all */
    unsigned bad_kinds;
    struct findings *findings;
};
