/* Tests an equation between matrix products by applying both sides to a random vector (Freivalds), which
 * costs one read of each matrix. */
#pragma once

#include "run/matrix.h"

/* A matrix as a product sees it. */
struct factor {
    struct matrix matrix;
    enum { WHOLE, LOWER, UPPER } part;
    bool conjugated, unit;
};

/* weight * factors[0] * factors[1], where missing factors are identities. */
struct term {
    double complex weight;
    int count;
    struct factor factors[2];
};

/* The terms sum to a zero matrix of this size. The first holds the result. Those of weight 0 are not read. */
enum { MAX_TERMS = 3 };
struct equation {
    enum type type;
    int64_t rows, columns;
    struct term terms[MAX_TERMS];
};

/* Residuals are relative to the size of the numbers that were summed, and infinite if any was not finite. */
struct residual {
    double largest, mean; /* over the rows; the mean is a root mean square */
    bool within_rounding;
};

struct factor transposed(struct factor factor);

/* False if the host is out of memory. */
bool freivalds_check(const struct equation *equation, struct residual *residual);
