#include "read/tally.h"

#include <stdio.h>
#include <string.h>

int64_t add_to_tally(struct tally *tally, const char *cause, int64_t calls)
{
    int place = 0;
    struct cause *causes = tally->causes;
    while (place < tally->count && strncmp(causes[place].text, cause, sizeof causes->text - 1) != 0)
        place++;
    if (place == MAX_CAUSES)
        place--;
    else if (place == tally->count)
        snprintf(causes[place].text, sizeof causes->text, "%s",
                 ++tally->count < MAX_CAUSES ? cause : "others");
    if (__builtin_add_overflow(causes[place].calls, calls, &causes[place].calls))
        causes[place].calls = INT64_MAX;
    return ++causes[place].entries;
}
