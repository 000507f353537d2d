/* From what a request says to the cases that it means. */
#pragma once

#include "read/function.h"
#include "read/size_cache.h"
#include "run/case.h"

struct case_reader {
    struct hash_set *size_files;
    struct outputs *outputs;
    const char *log; /* the file that holds the request, or null */
    /* `note` says where the case departs from the request, and is empty if it does not. */
    shoal_status (*take)(void *context, const struct bench_case *bench_case, const char *note);
    void *context;
};

/* invalid_value means that the request is malformed. Any other failure is a well-formed call that cannot be
 * run. The cases have yet to pass check_case. */
shoal_status read_cases(const struct request *request, const struct case_reader *reader);
