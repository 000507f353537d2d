/* Gathers the times of one operation and type, from the file of timings or the device. */
#pragma once

#include "read/workload.h"
#include "timings.h"

struct sampling {
    struct tuner *tuner;
    struct timings *timings;
    struct candidates candidates;
    struct samples known;   /* all that were read or measured */
    struct samples of_log;  /* those of them that a workload calls for */
    bool has_variable_call; /* the workload has one */
};

shoal_status sample_grid(struct sampling *sampling);
shoal_status sample_workload(struct sampling *sampling, const struct workload *workload);
/* The candidates that are worth timing on a large shape: the kernels, with any option, that took under twice
 * the best time on the most similar shapes, and the tables' choice, in case those shapes mislead. */
uint64_t plausible_candidates(const struct sampling *sampling, const struct sample *sample);

void free_sampling(struct sampling *sampling);
