/* The argument and the result of scan_operand, the numerics check. */
#pragma once

#include "kernels/abi/job.h"
#include "kernels/abi/operand.h"

enum finding { FOUND_NAN = 1, FOUND_ZERO = 2, FOUND_INF = 4, FOUND_SUBNORMAL = 8, FOUND_NORMAL = 16 };

/* Zero before the scan, and still zero if no element is in use. */
struct findings {
    uint64_t kinds;
    uint64_t first_bad; /* the complement of the element's number within the batch */
};

struct scan {
    int64_t count;
    struct extent k; /* the length of the product's sums */
    struct scalar alpha, beta;
    enum role role;
    bool is_after_the_call; /* then the elements that were written count, else those that will be read */

    struct view view;
    struct extent rows, columns; /* of the storage, but of a packed triangle those of the matrix */
    enum storage storage;
    int64_t band_rows, band_above; /* a band's element (i, j) is in row band_above + i - j of the storage */
    enum structure structure;
    enum part part;
    bool upper, unit;
    int64_t block; /* a power of two */

    int64_t elements;      /* of the batch */
    const int64_t *starts; /* with variable sizes: the elements before each problem, and then all */
    unsigned bad_kinds;
    struct findings *findings;
};
