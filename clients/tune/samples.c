#include "samples.h"

#include <stdlib.h>
#include <string.h>

shoal_status add_sample(struct samples *samples, const struct sample *sample)
{
    if (samples->count == samples->capacity) {
        const int capacity = 2 * samples->capacity + 64;
        struct sample *each = realloc(samples->each, (size_t)capacity * sizeof *each);
        if (!each) return out_of_memory();
        samples->each = each;
        samples->capacity = capacity;
    }
    samples->each[samples->count++] = *sample;
    return shoal_status_success;
}

const struct sample *find_sample(const struct samples *samples, const int64_t measures[MEASURE_COUNT])
{
    for (int i = 0; i < samples->count; i++)
        if (memcmp(samples->each[i].measures, measures, sizeof samples->each[i].measures) == 0)
            return &samples->each[i];
    return NULL;
}
