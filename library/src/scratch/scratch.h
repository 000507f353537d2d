/* Device memory that a call borrows for flags, partial sums and plans: the caller's, or else the pool's. */
#pragma once

#include "scratch/pool.h"

struct scratch {
    struct pool *pool;
    char *workspace; /* the caller's, or one of a size that the caller chose */
    size_t workspace_bytes;
    void *reserved;           /* the memory of the latter */
    struct last_use last_use; /* of the workspace */
    size_t largest_loan;

    /* Of the call in progress. */
    bool has_workspace;
    struct loan *loan;
};

/* Lends `bytes` of uncleared memory to the work that is queued on the stream until
 * release_scratch(). Neither waits. A call acquires at most once, and after a success releases, even if its
 * launches failed. Zero bytes give a null pointer and cost nothing. */
shoal_status acquire_scratch(struct scratch *scratch, void *stream, size_t bytes, void **memory);
shoal_status release_scratch(struct scratch *scratch, void *stream);

void destroy_scratch(const struct scratch *scratch);
