/* Finds the size files that calls name. */
#pragma once

#include <shoal/shoal.h>

#include "files/clash.h"
#include "read/index.h"
#include "run/size_table.h"

/* Reads each path once, and keeps its table in `files`. `log` is the file that named the path, or null. A log
 * may have moved, so its folder is tried too. */
shoal_status load_sizes(struct index *files, struct outputs *outputs, const char *path, const char *log,
                        const struct size_table **sizes);
void free_size_files(struct index *files);
