/* The arrays of a variable-size call, brought to the host. */
#pragma once

#include "call/call.h"
#include "layers/log.h"

struct sizes {
    struct call call; /* with each extent's array in host memory */
    int32_t *entries;
};

/* Waits for the stream. It fails if an array is null, and then leaves nothing to free. */
shoal_status fetch_sizes(struct sizes *sizes, const struct call *call, void *stream);
void free_sizes(struct sizes *sizes);

/* The call with the largest of each size as its value, or UNKNOWN_SIZE if `sizes` is null. */
struct call with_largest_sizes(const struct call *call, const struct sizes *sizes);

/* Makes sure that a file beside the log holds these sizes, and returns `path` with its name in it. The result
 * is null where the log is not a file, there are no problems, or the file cannot be written. */
const char *store_sizes(const struct sizes *sizes, struct log *log, char path[PATH_MAX]);
