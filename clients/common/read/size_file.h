/* Reads the CSV of --sizes, as a log, a spreadsheet or a person wrote it. */
#pragma once

#include <shoal/shoal.h>
#include <stdio.h>

#include "run/size_table.h"

/* Checks that cells are whole numbers; whether they suit a routine is for check_case. A failure names the
 * line. */
shoal_status read_sizes(FILE *file, const char *path, struct size_table **sizes);
void free_size_table(struct size_table *sizes);
