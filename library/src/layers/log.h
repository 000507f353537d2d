/* Where lines go. Each is appended by one unbuffered write, so lines from other threads and processes never
 * mix with it, and a crash loses none. Handles share a log, and it stays open until the process ends. */
#pragma once

#include <limits.h>

#include "layers/line.h"

struct log;

/* `pattern` is a path with %i and %r in it, or null for stderr. The result is null if it cannot be opened. */
struct log *open_log(const char *pattern);

/* Appends the line and a newline. After a failure, which costs one message, the log takes no more. */
void write_line(struct log *log, struct line *line);

/* The absolute path of the folder that holds the log, or null if it is not a regular file. */
const char *log_folder(const struct log *log);

/* Tells stderr that a file could not be written, unless something has been said for this log before. */
void report_failure(struct log *log, const char *path, int error);
