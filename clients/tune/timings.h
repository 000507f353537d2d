/* A file of measured times, so that a later run measures only what is missing. docs/tuning.md describes it.
 */
#pragma once

#include "samples.h"

struct timings {
    const char *path; /* null if no times are kept */
    FILE *file;       /* for reading; null if there was none */
    char device[320]; /* that they were measured on */
    bool foreign;     /* it is not the present device, so nothing may be added */
    bool has_header;
    off_t cut_at; /* where a last line without a newline starts, or -1 */
};

/* `path` may be null, or name no file yet. Whatever the status, close_timings follows. */
shoal_status open_timings(struct timings *timings, const char *path, const struct device *device);
void close_timings(struct timings *timings);

/* Adds the file's samples of the candidates' operation and type. Other variants are passed
 * over. */
shoal_status read_timings(const struct timings *timings, const struct candidates *candidates,
                          struct samples *samples);
shoal_status write_timing(struct timings *timings, const struct candidates *candidates,
                          const struct sample *sample);
