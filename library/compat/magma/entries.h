/* Where the entry points that scripts/compat/magma.py writes hand their call records. */
#pragma once

#include "call/description.h"

struct magma_queue;

/* What a MAGMA routine's name and further arguments say. */
struct magma_call {
    const char *function;
    struct magma_queue *queue;
    bool nocheck, has_maxima; /* of a variable-size call */

    /* Of the routines that take inverted blocks. The call record has the arguments of trsm or trtri_diag. */
    void *X, *invA;
    int ldx, invA_length, flag, resetozero;
    bool copies_back; /* X over B */
};

void magma_call(const struct call *call, const struct magma_call *magma);
void magma_invert_blocks(const struct call *call, const struct magma_call *magma);
void magma_solve_with_blocks(const struct call *call, const struct magma_call *magma);
