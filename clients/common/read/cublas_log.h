/* What a reader keeps between the lines of cuBLAS's log. formats.h declares its functions. */
#pragma once

#include "read/nvidia_call.h"

enum { MAX_OPEN_RECORDS = 64 };

/* One whose arguments have yet to come, a line for each. */
struct open_record {
    struct nvidia_call call;
    bool takes_handle;
    int expected;
    enum value_kind kinds[MAX_LOGGED_VALUES]; /* as its first line declares them */
    uint64_t names[MAX_LOGGED_VALUES];        /* hashes of those that have come */
    uint64_t margin; /* a hash of what precedes its first line, such as an MPI rank */
    bool is_mixed;   /* with another record's lines */
};

struct cublas_log {
    struct open_record records[MAX_OPEN_RECORDS]; /* the oldest first */
    int count;
    int64_t awaited_trailers; /* of records that have all their arguments */
};
