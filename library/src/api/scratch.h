/* Device memory that a call borrows for flags, partial sums and plans. */
#pragma once

#include <shoal/shoal.h>

enum { SCRATCH_ALIGNMENT = 64 };

struct region {
    char *memory;
    size_t bytes;
};

struct scratch {
    struct region workspace;        /* the caller's, or one of a size that the caller chose */
    void *reserved;                 /* the memory of the latter */
    struct region buffer;           /* grows on demand */
    struct allocation *allocations; /* buffers, past and present, and those of captured calls */
    void *last_use;                 /* an event */
    bool borrowed;                  /* the call in progress has the workspace or the buffer */
};

/* Lends `bytes` of uncleared memory to the work that is queued on the handle's stream until
 * release_scratch(). Neither waits. A call acquires at most once, and after a success releases, even if its
 * launches failed. Zero bytes give a null pointer and cost nothing. */
shoal_status acquire_scratch(shoal_handle handle, size_t bytes, void **memory);
shoal_status release_scratch(shoal_handle handle);

void destroy_scratch(struct scratch *scratch);
