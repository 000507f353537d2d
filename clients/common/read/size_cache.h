/* Finds the size files that calls name. */
#pragma once

#include <shoal/shoal.h>

#include "base/hash.h"
#include "files/clash.h"
#include "run/size_table.h"

/* Reads each path once, and keeps its table in `files`. `log` is the file that named the path, or null. A log
 * may have moved, so its folder is tried too. */
shoal_status load_sizes(struct hash_set *files, struct outputs *outputs, const char *path, const char *log,
                        const struct size_table **sizes);
void free_size_files(struct hash_set *files);
