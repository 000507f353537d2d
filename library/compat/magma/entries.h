/* Where the entry points that scripts/compat/magma.py writes hand their call records. */
#pragma once

#include "call/description.h"

struct magma_queue;

/* What a MAGMA routine's name and further arguments say. */
struct magma_call {
    const char *function;
    struct magma_queue *queue;
    bool nocheck, has_maxima, lacks_spare_entries; /* of a variable-size call */
    bool waits;                                    /* as MAGMA's does, and its callers may count on */

    /* Of the expert forms of getrf. */
    int *lwork;
    const void *tolerances;
    double tolerance;

    /* Of the routines that take inverted blocks. The call record has the arguments of trsm or trtri_diag. */
    void *X, *invA;
    int ldx, invA_length, flag, resetozero;
    bool copies_back; /* X over B */
};

void magma_call(const struct call *call, const struct magma_call *magma);
void magma_invert_blocks(const struct call *call, const struct magma_call *magma);
void magma_solve_with_blocks(const struct call *call, const struct magma_call *magma);

int magma_lapack(const struct call *call, const struct magma_call *magma);
void magma_swap_rows(const struct call *call, const struct magma_call *magma);
int magma_factor_with_workspace(const struct call *call, const struct magma_call *magma);
int magma_factor_with_tolerance(const struct call *call, const struct magma_call *magma);

/* The call is a getrf with no queue, and with its pivots and info on the host. */
int magma_factor_one(const struct call *call, const struct magma_call *magma);

/* The call is a getrs or a gesv, with no pivots. */
int magma_solve_without_pivots(const struct call *call, const struct magma_call *magma);
