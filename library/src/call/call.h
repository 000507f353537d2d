/* A call as data. An entry point fills one in; the checks, the layers, the plans and the clients read it. */
#pragma once

#include <shoal/shoal.h>

#include "kernels/abi/job.h"
#include "routine_enum.h"

enum layout { PLAIN, BATCHED, STRIDED, VBATCHED, LAYOUT_COUNT };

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
    bool is_64; /* a _64 entry point */
    shoal_side side;
    shoal_fill uplo;
    shoal_operation trans_a, trans_b;
    shoal_diagonal diag;
    struct extent m, n, k, kl, ku;
    int64_t block;
    const void *alpha, *beta;
    struct operand operands[MAX_OPERANDS]; /* in the order of the signature */
    int64_t batch_count;
};

/* The value of one element in host memory. */
struct scalar read_scalar(enum type type, const void *scalar);

/* Whether a scalar in host memory is not null, and has this value. */
bool scalar_is(enum type type, const void *scalar, double value);

/* Of a size array in host memory. It is at least 0. */
int32_t largest_entry(const int32_t *entries, int64_t count);

/* Any array must be in host memory. */
static inline int64_t entry_of(struct extent extent, int64_t problem)
{
    return extent.each ? extent.each[problem] : extent.value;
}

/* For clients: passes the record to the public entry point that it describes. */
shoal_status invoke(shoal_handle handle, const struct call *call);
