/* Reads text a line at a time, in bounded memory. */
#pragma once

#include <shoal/shoal.h>
#include <stdbool.h>
#include <stdio.h>

#include "read/text.h"

enum { MAX_LINE = 1 << 16 }; /* bytes */

struct lines {
    FILE *file;
    long number;   /* of the current line, from 1 */
    bool too_long; /* `text` holds only the start of the line */
    bool binary;   /* reading stopped at a NUL byte */
    bool unended;  /* the file stops in the middle of this line */
    bool held;     /* set it to have the next read yield this line again */
    char text[MAX_LINE + 1];

    size_t taken, filled;
    char buffer[BUFSIZ + 1];
};

/* Takes LF, CRLF and CR endings, and drops a byte-order mark. False at the end. */
bool next_line(struct lines *lines);

/* After the last line: fails if the file was not read to its end. */
shoal_status check_end(const struct lines *lines, const char *name);
