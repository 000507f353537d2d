/* Counts calls by a cause, in bounded memory. */
#pragma once

#include <stdint.h>

enum { MAX_CAUSES = 64 };

/* Start it at zero. */
struct tally {
    int count;
    struct cause {
        char text[160];
        int64_t calls, entries;
    } causes[MAX_CAUSES];
};

/* Returns how often the cause has been added. The last place gathers the causes for which there is no room.
 */
int64_t add_to_tally(struct tally *tally, const char *cause, int64_t calls);
