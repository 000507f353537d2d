/* Reads a log as --dry-run does. All that these return lasts until the test ends. */
#pragma once

#include "bench_support.h"

struct reading {
    shoal_status status;
    const struct workload *workload;
    const char *calls, *messages;
};

struct reading read_file(const char *path);
struct reading read_log_text(const char *text);

/* The text must hold that one call. */
void assert_reads_as(const char *text, const char *flags);
