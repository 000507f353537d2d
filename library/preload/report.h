/* What became of each family's calls. With SHOAL_RUN_REPORT, a process that made any prints that at exit. */
#pragma once

#include <stdatomic.h>

enum outcome {
    TAKEN,
    NOT_FASTER,
    TURNED_OFF,
    EMPTY,
    MATH_MODE,
    UNKNOWN_VERSION,
    NO_DEVICE,
    REFUSED,
    OUTCOMES
};

/* A routine in all types, either plain or batched. */
struct family {
    const char *name;
    atomic_ullong calls[OUTCOMES];
};

extern struct family families[];
extern const int family_count;
