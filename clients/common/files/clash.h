/* Keeps a run from writing to a file that it reads. Name the outputs first, then check each input as it is
 * opened. */
#pragma once

#include <shoal/shoal.h>

enum { MAX_OUTPUTS = 8 };

/* Start it at zero. */
struct outputs {
    int count;
    struct output {
        const char *role, *path; /* such as "--csv" and "table.csv" */
    } each[MAX_OUTPUTS];
    const struct output *clash; /* one that turned out to be an input */
};

/* A null path adds nothing. */
void add_output(struct outputs *outputs, const char *role, const char *path);

/* The files to which the environment makes a handle log its calls. */
void add_log_outputs(struct outputs *outputs);

/* Fails if the path, which may be null, leads to one of the outputs. */
shoal_status check_input(struct outputs *outputs, const char *path);

/* Fails if check_input ever has. A reader may go on past a bad file, but the run must not. */
shoal_status check_no_clash(const struct outputs *outputs);
