/* Finds the calls in bench, trace and profile logs, --yaml lists and NVIDIA's logs, among whatever else a
 * file holds. */
#pragma once

#include "read/workload.h"

/* Adds the file's calls, and reports those that it cannot. It fails if the file is unreadable or holds no
 * call. "-" is standard input. The workload keeps the pointer `path`. */
shoal_status read_log(struct workload *workload, const char *path);

/* Likewise for an open file, which is read several times. */
shoal_status read_log_file(struct workload *workload, FILE *file, const char *name);
