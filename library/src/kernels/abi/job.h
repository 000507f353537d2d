/* What the host tells a kernel: a batch of problems in canonical form, and how to share it out.
 *
 *   gemm      out = alpha a b + beta c     a is m x k, b is k x n
 *   gemv      the same with n = 1
 *   ger       the same with k = 1, beta = 1 and c = out
 *   syr2k     gemm that also adds the transpose of alpha a b, to a triangle
 *   trmm      out = alpha a b              a is a triangle of order m = k
 *   trsm      a out = alpha b              likewise
 *   trtri     a out = identity             likewise, and only the triangle of `out` is written
 *   trsm_inv  a out = alpha b              c has the inverses of a's diagonal blocks, whose order is k
 *
 * symv, symm, syr, tbmv and tbsv are gemv, gemm, ger, trmm and trsm with a `form`. The kernels of blas1/ and
 * lapack/ state their own equations. Side and transposition are folded into the views, and `out` may
 * coincide with b (trmm and the solves), c (products) or a (trtri). */
#pragma once

#include "base/type.h"
#include "kernels/abi/portable.h"

/* A size, leading dimension or increment: one value, or a device array with an entry for each problem. */
struct extent {
    int64_t value;
    const int32_t *each;
};

/* A value, or with `device` set, that array's element at problem * stride. */
struct scalar {
    double re, im;
    const void *device;
    int64_t stride;
    bool is_real, conjugated; /* of the array, in a complex kernel */
    bool is_narrow;           /* likewise, in a narrow kernel */
};

/* How to find one matrix of each problem. Distances count elements. A vector is stored as one row with its
 * increment for `ld`, so a column vector is `transposed`. A negative `ld` starts from the far end. */
struct view {
    void *base; /* the first problem, or if `indirect` an array of pointers */
    int64_t offset, stride, slice_stride;
    struct extent ld;
    bool indirect, transposed, conjugated;
};

/* What sets a matrix apart from a general one. It applies to `a`, but in an update to `c` and `out`.
 *
 * Element (i, j) is stored only if -above <= i - j <= below. Of a symmetric `a` that is the lower triangle.
 * A packed triangle's lines grow or shrink by one element each, so its element (i, j) lies
 * row_curve i (i + 1) / 2 + column_curve j (j + 1) / 2 further on than its steps say. */
#define ALL_DIAGONALS (INT64_MAX / 4)
enum symmetry { UNSYMMETRIC, SYMMETRIC_FORM, HERMITIAN_FORM }; /* the last has a real diagonal */
struct form {
    int64_t below, above;
    int row_curve, column_curve;
    enum symmetry symmetry;
};

HOST_DEVICE struct form general_form(void)
{
    const struct form form = {ALL_DIAGONALS, ALL_DIAGONALS, 0, 0, UNSYMMETRIC};
    return form;
}

/* What a job of an operation with several functions computes. */
enum job_function {
    /* of map */
    COMBINE,
    COPY_ELEMENTS,
    SCALE,
    SCALE_ROWS,
    SCALE_COLUMNS,
    SWAP_ELEMENTS,
    ROTATE,
    ROTATE_MODIFIED,
    /* of reduce, to which these bits may be added */
    DOT_PRODUCT,
    ABSOLUTE_SUM,
    NORM,
    LARGEST,
    SMALLEST,
    FIRST_ZERO,
    /* of syr */
    RANK_TWO,
    FUNCTION_BITS = 15,
    WIDE_INDEX = 16,
    TO_PARTIALS = 32, /* of a split trmm too */
    FROM_PARTIALS = 64,
    /* of any narrow kernel: `c` and `out` have the type of its arithmetic */
    WIDE_OUTPUT = 128
};

/* WIDE_INDEX may be added to these too. */
enum getrf_function { PARTIAL_PIVOTING, NO_PIVOTING, STATIC_PIVOTING };
enum laswp_function { FORWARDS, BACKWARDS };
enum getrs_function { BY_LU, BY_CHOLESKY, INVERSE_BY_LU };

HOST_DEVICE int index_bytes(int function)
{
    return function & WIDE_INDEX ? 8 : 4;
}

/* A reduction's result has a type of its own, and the parts of a split one are larger still. */
enum { PARTIAL_BYTES = 32 };
HOST_DEVICE int reduction_bytes(int function, int element_bytes, int real_bytes)
{
    const int base = function & FUNCTION_BITS;
    if (function & TO_PARTIALS) return PARTIAL_BYTES;
    if (base >= LARGEST) return index_bytes(function);
    return base == DOT_PRODUCT ? element_bytes : real_bytes;
}

/* Slice s of a size x has min(size, x - s * step) of it. A size of 0 leaves x whole. */
struct cut {
    int64_t size, step;
};

/* One size class of a variable-size batch, as a list on the device. An entry stands for a run of 2^shift
 * consecutive tiles of its problem, which bounds the list's length whatever the sizes are. */
struct entry {
    int32_t problem, run;
};
struct size_class {
    const struct entry *entries;
    int64_t tile_count; /* entries << shift, or 0 if the call is cancelled */
    int shift;
};

/* Lets the pieces of a chained launch wait for earlier ones. It is zero when the launch starts, and tile i
 * signals by writing i + 1 to done[i % FLAG_SLOTS]. */
enum { FLAG_SLOTS = 4096 };
struct tile_flags {
    uint64_t done[FLAG_SLOTS];
};

/* The blocks of a tall LU also pass their pivot rows through the flags, which have room for this many. */
enum { MOST_TALL_TILES = 29 };

/* A line of a matrix is a row or a column, whichever is contiguous. A tensor map hands out this much of one
 * at a time, so a sum is cut only at multiples of it. */
enum { LINE_BYTES = 128 };

/* A launch numbers the tiles of `out`, through all its problems, with tile ids. The work for one id is a
 * piece. In a triangular operation that is a whole column of tiles, and in a sequential one the whole
 * problem, unless there are several row_tiles or the launch is chained. */
struct schedule {
    int64_t row_tiles, column_tiles, tile_count; /* for fixed sizes */
    int32_t first_cut_tile, cut_tiles;           /* of stream-K, which gives each of those a second id */
    bool is_simple; /* fixed sizes, no slices or cuts, and no negative `ld`: kernels have a fast path */
    const struct size_class *size_class; /* for variable sizes */
    uint64_t *work_counter; /* if set, it starts at zero and the blocks claim their tile ids from it */
    struct tile_flags
        *chain; /* needs a work counter, so that a block waits only for blocks that are running */
};

struct job {
    int64_t count; /* problems */
    struct extent m, n, k;
    struct scalar alpha, beta;
    struct scalar gate; /* where it is zero, so is alpha: carries a caller's alpha to a later launch */
    struct view a, b, c, out;
    bool upper, unit; /* the triangle of the view `a`, after any transposition */
    int function;
    struct form form;

    /* An index for each problem, or null. A factorization writes it, and any other triangular job leaves out
     * the problems where it is not 0. */
    void *info;
    int64_t first_row; /* of a part of a larger LU: what its pivots and its info count from */

    /* A fixed-size problem may stand for several: slices of a long sum, or blocks along a diagonal. */
    int64_t slices; /* at least 1 */
    struct cut cut_m, cut_n, cut_k;

    struct schedule schedule;
};

/* The planner sizes a launch by this, and its kernel finds a tile by it. */
HOST_DEVICE int64_t tiles_in(int64_t size, int tile)
{
    return (size + tile - 1) / tile;
}
