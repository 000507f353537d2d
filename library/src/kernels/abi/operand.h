/* What an operand is to a routine, and the rule for when a problem reads and writes it. */
#pragma once

#include "kernels/abi/portable.h"

/* Its part in  output = alpha product + beta output. */
enum role {
    FACTOR,            /* of the product */
    RESULT,            /* written, and never read */
    FACTOR_AND_RESULT, /* as B in trsm */
    SCALED_BY_BETA,    /* as C in gemm */
    UPDATED,           /* the same with a beta of 1, as A in ger */
    ADDEND,            /* read in place of the output, as B in geam */
    TRANSFORMED        /* read and written whatever the scalars are, as x in scal */
};

enum structure {
    GENERAL,
    VECTOR,          /* stored as one row, whose leading dimension is its increment */
    TRIANGLE,        /* as uplo and diag say */
    SYMMETRIC,       /* the triangle that uplo says */
    HERMITIAN,       /* likewise, with a real diagonal */
    INVERTED_BLOCKS, /* triangles of order `block`, side by side */
    PER_PROBLEM,     /* one value for each problem, in a dense array */
    PARAMETERS,      /* a few values for each problem, in the layout of the call */
    PIVOTS           /* one column, as long as the lesser of its two dimensions */
};

/* A band has a row of storage for each diagonal, and a packed triangle is one column. */
enum storage { DENSE, BAND, PACKED };

/* Of a triangle that is cut into blocks of order `block`. */
enum part { ALL_BLOCKS, DIAGONAL_BLOCKS, OFF_DIAGONAL_BLOCKS };

/* What decides, beside the role. There is no product where alpha is 0 or its sums have no terms. */
struct scaling {
    bool has_product, beta_is_zero, beta_is_one;
};

struct access {
    bool reads, writes;
};

/* For a problem that is not empty. */
HOST_DEVICE struct access access_of(enum role role, struct scaling scaling)
{
    struct access access = {role != RESULT && scaling.has_product, role != FACTOR && role != ADDEND};
    if (role == TRANSFORMED) access.reads = true;
    if (role == ADDEND) access.reads = !scaling.beta_is_zero;
    if (role == UPDATED) access.writes = scaling.has_product;
    if (role == SCALED_BY_BETA) {
        access.writes = scaling.has_product || !scaling.beta_is_one;
        access.reads = access.writes && !scaling.beta_is_zero;
    }
    return access;
}
