/* Reads the CSV of --sizes, as a log, a spreadsheet or a person wrote it. */
#pragma once

#include <shoal/shoal.h>
#include <stdio.h>

#include "read/index.h"
#include "run/size_table.h"

/* Checks that cells are whole numbers; whether they suit a routine is for check_case. A failure names the
 * line. */
shoal_status read_sizes(FILE *file, const char *path, struct size_table **sizes);
void free_size_table(struct size_table *sizes);

/* Reads each path once, and keeps its table in `files`. `log` is the file that named the path, or null. A log
 * may have moved, so its folder is tried too. */
shoal_status load_sizes(struct index *files, const char *path, const char *log,
                        const struct size_table **sizes);
void free_size_files(struct index *files);
