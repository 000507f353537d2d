/* The arguments of a trace line, and the ways in which rocBLAS departs from a function's own. */
#pragma once

#include "read/function.h"

enum { MAX_FIELDS = 2 * MAX_ARGUMENTS };

struct fields {
    int count;
    char *field[MAX_FIELDS + MAX_ARGUMENTS]; /* null for an argument that the trace leaves out */
};

/* Rewrites the text in place. It may be null. */
void split_fields(char *text, struct fields *fields);

void remove_field(struct fields *fields, int place);

int traced_argument_count(const struct call *call);

/* Leaves one field for each traced argument, in order, if the line has a known quirk. Returns what a replay
 * must then assume, or null. */
const char *mend_rocblas_fields(const struct function *function, struct fields *fields);
