/* Splits a row of a CSV file into cells, without their quotes and outer blanks. */
#pragma once

#include "read/lines.h"

enum { MAX_CELLS = 1024 };

struct cells {
    int count; /* up to the last that is not empty */
    char *cell[MAX_CELLS];
    char text[MAX_LINE + 1];
};

/* A separator of ' ' stands for any run of blanks. False if a quote stays open or there are too many cells.
 */
bool split_cells(const char *row, char separator, struct cells *cells);

/* Splits the current line, with as many more as a quoted cell runs over. */
bool read_cells(struct lines *lines, char separator, struct cells *cells);
