/* A call as data. An entry point fills one in; the checks, the layers, the plans and the clients read it. */
#pragma once

#include <shoal/shoal.h>

#include "kernels/job.h"

enum routine {
    GEMV,
    GER,
    GERU,
    GERC,
    GEMM,
    TRSM,
    TRSM_OUTOFPLACE,
    TRMM,
    TRSV,
    TRMV,
    TRTRI,
    TRTRI_DIAG,
    TRSM_INV,
    ROUTINE_COUNT
};

enum layout { PLAIN, BATCHED, STRIDED, VBATCHED, LAYOUT_COUNT };

enum { MAX_OPERANDS = 4 };

struct operand {
    void *data;       /* the elements, or in the pointer-array layouts the array */
    struct extent ld; /* a vector's increment; `block` for an array of inverted blocks */
    int64_t stride;
};

/* A field that the routine does not take is zero, and a plain call has a batch_count of 1. */
struct call {
    enum routine routine;
    enum type type;
    enum layout layout;
    bool wide; /* a _64 entry point */
    shoal_side side;
    shoal_fill uplo;
    shoal_operation trans_a, trans_b;
    shoal_diagonal diag;
    struct extent m, n, k;
    int64_t block;
    const void *alpha, *beta;
    struct operand operands[MAX_OPERANDS]; /* in the order of the signature */
    int64_t batch_count;
};

/* An operand as it is stored. A vector is one row, whose leading dimension is its increment.
 * Inverted blocks are `block` rows by the triangle's order. */
struct shape {
    struct extent rows, columns;
    enum { GENERAL, VECTOR, TRIANGLE, INVERTED_BLOCKS } form;
    bool read, written;
};

int operand_count(const struct call *call);
struct shape operand_shape(const struct call *call, int operand);
size_t type_size(enum type type);

static inline bool is_rank_one_update(const struct call *call)
{
    return call->routine == GER || call->routine == GERU || call->routine == GERC;
}

/* The routines without an m have their triangle's order in n. */
static inline bool takes_m(const struct call *call)
{
    return call->routine != TRSV && call->routine != TRMV && call->routine != TRTRI &&
           call->routine != TRTRI_DIAG;
}

/* Whether the routine has an output apart from its inputs, and was given the same pointer for both. */
bool is_in_place(const struct call *call);

/* The value of one element in host memory. */
struct scalar read_scalar(enum type type, const void *scalar);

/* Whether a scalar in host memory is not null, and has this value. */
bool scalar_is(enum type type, const void *scalar, double value);

/* Of a size array in host memory. It is at least 0. */
int32_t largest_entry(const int32_t *entries, int64_t count);

/* Whether a valid call has no problems, or problems with no output. */
bool is_empty(const struct call *call);

/* Of a variable-size call whose arrays are in host memory. */
static inline int64_t entry_of(struct extent extent, int64_t problem)
{
    return extent.each ? extent.each[problem] : extent.value;
}

static inline bool has_no_output(const struct call *call, int64_t problem)
{
    return call->n.each[problem] <= 0 || (takes_m(call) && call->m.each[problem] <= 0);
}

/* Logs, checks and runs the call. Every routine's entry points end here. */
shoal_status execute(shoal_handle handle, const struct call *call);

/* For clients: passes the record to the public entry point that it describes. */
shoal_status invoke(shoal_handle handle, const struct call *call);
