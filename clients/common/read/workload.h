/* The distinct calls of some commands or logs, with how often each was made. A call gets here in three steps:
 *
 *   text -> request    read_flags, or a reader of formats.h, finds the text of each flag
 *   request -> cases   read_cases applies the defaults, and expands a sweep
 *   cases -> entries   add_request merges equal cases, and counts them */
#pragma once

#include <stdio.h>

#include "files/clash.h"
#include "read/repeats.h"
#include "read/settings.h"
#include "read/size_cache.h"
#include "read/tally.h"

/* Where a call stands. On the command line, the file is null. */
struct position {
    const char *file;
    long line;
};

struct workload_entry {
    struct bench_case bench_case;
    struct settings settings;
    struct position first;
    int64_t calls;
    /* The calls in each log that has any, the latest log first. */
    struct log_count {
        int log;
        int64_t calls;
        struct log_count *next;
    } * per_log;

    char *command;               /* its bench line, kept once it has been echoed twice */
    struct workload_entry *next; /* in order of first appearance */
};

/* Start it at zero, and set any of the first four. */
struct workload {
    const struct request *command_line; /* its settings override those of the logs */
    FILE *echo;                         /* gets each call as a bench line */
    FILE *messages;                     /* gets the reports on what is not run, in place of stderr */
    struct outputs outputs;             /* no log or size file may be one of these */

    struct workload_entry *first, *last;
    int64_t distinct, skipped, errors;
    struct tally skips, assumptions;
    int log;                 /* the one being read, counted from 1 */
    struct repeats *repeats; /* while that log is read, if it holds several layers */

    struct hash_set entries, size_files;
};

/* Adds the request's cases. invalid_value means that it is malformed, and any other failure that it cannot be
 * run. */
shoal_status add_request(struct workload *workload, const struct request *request, struct position position,
                         int64_t calls);

/* Adds the cases of flags such as "-f trsm -r d -m 8..512". */
shoal_status add_command(struct workload *workload, const char *flags);

void free_workload(struct workload *workload);

/* Prints "FILE:LINE: kind: message". */
void report(const struct workload *workload, struct position position, const char *kind, const char *message);

/* Likewise. A call that stands in no file is shown by its flags. */
void report_call(const struct workload *workload, const struct workload_entry *entry, const char *kind,
                 const char *message);

/* Counts a failure of add_request, and reports it unless its cause has been reported many times. */
void report_failed(struct workload *workload, struct position position, shoal_status status, int64_t calls);

/* Counts a call that is replayed on an assumption, and reports the first of its kind. Null is none. */
void report_assumption(struct workload *workload, struct position position, const char *assumption);
