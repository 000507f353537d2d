/* A sample is one shape, with the time of each candidate on it. */
#pragma once

#include "candidates.h"

struct sample {
    int64_t measures[MEASURE_COUNT];
    struct times times;
};

struct samples {
    struct sample *each;
    int count, capacity;
};

shoal_status add_sample(struct samples *samples, const struct sample *sample);

/* Null if there is none of that shape. */
const struct sample *find_sample(const struct samples *samples, const int64_t measures[MEASURE_COUNT]);
