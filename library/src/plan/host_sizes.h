/* The arrays of a variable-size call, brought to the host. */
#pragma once

#include "call/operand.h"

struct sizes {
    struct call call; /* with each extent's array in host memory */
    int32_t *entries; /* those arrays, one after another in the order of the signature */
    int arrays;
};

/* Waits for the stream. It fails if an array is null, and then leaves nothing to free. */
shoal_status fetch_sizes(struct sizes *sizes, const struct call *call, void *stream);
void free_sizes(struct sizes *sizes);
