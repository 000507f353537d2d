/* The readers of each log format. A `find_` function tells where a call starts in a line, or gives null. The
 * `read_` function takes it from there, with any lines that continue it, and returns as add_request does. */
#pragma once

#include "read/cublas_log.h"
#include "read/lines.h"
#include "read/workload.h"
#include "read/yaml_map.h"

struct log_reader {
    struct workload *workload;
    struct position position; /* of the call being read */
    int64_t calls;            /* how many it stands for */
    struct lines lines;
    bool has_calls; /* so far, also such as cannot be run */

    size_t length;
    char call[MAX_LINE + 1]; /* its text, gathered from one line or more */

    /* As the first bench line shows: a log gives every argument, and a script leaves some to their defaults.
     */
    enum { NOT_KNOWN, LOGGED, TYPED } origin;
    bool device_scalars;   /* the pointer mode that a trace has last set */
    char noted_keys[1024]; /* unknown YAML keys that have been reported */
    struct yaml_map map;
    struct cublas_log cublas;
    struct hash_set handles; /* of struct logged_handle */
};

/* Adds to the reader's `call`. */
shoal_status gather(struct log_reader *reader, const char *text);

const char *find_bench_call(const char *line);
shoal_status read_bench_call(struct log_reader *reader, const char *start);

const char *find_trace_call(const char *line);
shoal_status read_trace_call(struct log_reader *reader, const char *start);
/* Takes in a line of a trace that is not a call. */
void follow_trace(struct log_reader *reader, const char *line);

const char *find_yaml_call(const char *line);
/* `continue` means that the entry turned out to be no call. */
shoal_status read_yaml_call(struct log_reader *reader, const char *start);

/* A record spans lines, so these report its failure themselves when it ends. */
const char *find_cublas_line(const char *line);
shoal_status read_cublas_line(struct log_reader *reader, const char *start);
void end_cublas_log(struct log_reader *reader);

const char *find_cusolver_line(const char *line);
shoal_status read_cusolver_line(struct log_reader *reader, const char *start);
