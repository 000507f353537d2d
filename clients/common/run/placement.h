/* Where the problems of one operand lie in its buffer. The host's copy is laid out like the device's. */
#pragma once

#include "run/case.h"
#include "run/element.h"

struct place {
    int64_t offset, rows, columns, ld; /* in elements; the offset is that of the lowest address */
};

struct placement {
    struct shape shape;
    int64_t count;
    struct place first;
    int64_t stride;
    struct place *each; /* in a variable-size batch, instead of those two */
    double bytes;       /* a double, so that absurd sizes can be refused before anything overflows */

    char *host, *device;
    void **pointers; /* on the device, in every batch */
    char *pristine;  /* of an output, on the device: as it was set up */
    char *result;    /* of an output, on the host: as it was last fetched */
};

/* Fills in the geometry of each of the call's operands. The caller frees `each`, also after a failure. */
shoal_status place_operands(const struct bench_case *bench_case, struct placement *placements);

char *problem_address(const struct placement *placement, char *buffer, int64_t index);
/* All of its storage, as a dense matrix. */
struct stored_matrix problem_matrix(const struct placement *placement, char *buffer, int64_t index);

/* A reference's matrix, at that storage. */
static inline struct stored_matrix placed_matrix(const struct placement *placement, char *buffer,
                                                 int64_t index, struct stored_matrix matrix)
{
    const struct stored_matrix storage = problem_matrix(placement, buffer, index);
    matrix.origin = storage.origin;
    matrix.ld = storage.ld;
    return matrix;
}
