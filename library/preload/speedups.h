/* Which calls we do faster, from the measurements in speedups/. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Of random calls in all types, whose order or largest size is in a range. */
struct speedup {
    const char *card, *family;
    int64_t from, to;
    int calls;
    double mean, worst;
};

/* Grouped by card, and ended by a row with none. */
extern const struct speedup speedups[];

struct card {
    const char *measured; /* its name in the table, or null */
};

bool identify_card(int device, struct card *card);

bool is_faster(struct card card, const char *family, int64_t size);
