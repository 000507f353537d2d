/* Tells, in a file with several layers, the calls that a layer repeats from those that only it has. If the
 * layers logged one run, all are repeats and must count once. If the file holds several runs, the others must
 * not be lost. Calls are compared by what every layer records alike: routine, type, layout, options, sizes
 * and batch count. */
#pragma once

#include "base/hash.h"
#include "run/case.h"

/* Start it at zero. Layers are read one after another, the most exact first. */
struct repeats {
    int layer; /* the one being read */
    struct hash_set seen;
    /* Doubles, since a profile's counts may add up to any size. The last two count this layer's. */
    double earlier_calls, new_calls, repeated_calls;
    long first_line; /* of a repeated call */
};

void start_layer(struct repeats *repeats);

/* Counts the calls as new or repeated. `continue` means that an earlier layer had them. */
shoal_status sort_out_repeat(struct repeats *repeats, const struct bench_case *bench_case, int64_t calls,
                             long line);

void free_repeats(struct repeats *repeats);
