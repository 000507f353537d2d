/* The arrays of a variable-size call, as the logs keep them. */
#pragma once

#include "layers/log.h"
#include "plan/host_sizes.h"

/* The call with the largest of each size as its value, or UNKNOWN_SIZE if `sizes` is null. */
struct call with_largest_sizes(const struct call *call, const struct sizes *sizes);

/* Makes sure that a file beside the log holds these sizes, and returns `path` with its name in it. The result
 * is null where the log is not a file, there are no problems, or the file cannot be written. */
const char *store_sizes(const struct sizes *sizes, struct log *log, char path[PATH_MAX]);
