/* A job as a compact kernel takes it. A small call spends most of its time on fetching instructions and
 * arguments through cold caches, so where the host knows the sizes it does the work of finding a piece: it
 * resolves transpositions, increments and upper triangles into steps. */
#pragma once

#include "kernels/abi/job.h"

enum compact_matrix { COMPACT_A, COMPACT_B, COMPACT_OUT, COMPACT_MATRICES }; /* c is `out`, or unused */

/* The first two have a bit for each matrix. */
enum compact_flag {
    INDIRECT = 1,
    CONJUGATED = INDIRECT << COMPACT_MATRICES,
    UNIT_DIAGONAL = CONJUGATED << COMPACT_MATRICES,
    ALPHA_ON_DEVICE = UNIT_DIAGONAL << 1,
    BETA_ON_DEVICE = UNIT_DIAGONAL << 2,
    ALPHA_IS_REAL = UNIT_DIAGONAL << 3,
    BETA_IS_REAL = UNIT_DIAGONAL << 4,
    HAS_FORM = UNIT_DIAGONAL << 5,
    /* The commonest call: one problem with host scalars, of which the host has seen that it is no special
       case. */
    IS_PLAIN = UNIT_DIAGONAL << 6
};

/* A scalar's value, or in the same two words its address and its stride. */
union compact_scalar_part {
    double value;
    const void *device;
    int64_t stride;
};

struct compact_job {
    void *bases[COMPACT_MATRICES];
    int32_t row_steps[COMPACT_MATRICES], column_steps[COMPACT_MATRICES];
    int32_t strides[COMPACT_MATRICES]; /* of an indirect matrix, the offset from each pointer */
    int32_t m, n, k;
    uint32_t tile_count;
    uint32_t
        row_tiles_reciprocal; /* times 2^31, rounded up. In a plain job it divides every tile id exactly */
    uint16_t flags;
    uint8_t function;
    bool splits_rows; /* a triangular piece is one tile */

    /* A real type with host scalars reads only the first two. */
    union compact_scalar_part alpha, beta, alpha_im, beta_im;
    void *info; /* these two are read only by the factorizations and their solves */
    int64_t first_row;
    struct form form; /* read only with HAS_FORM */
};
