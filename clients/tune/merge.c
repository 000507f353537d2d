#include "merge.h"

#include <string.h>

static bool is_same_rule(const struct row *a, const struct row *b)
{
    return a->option == b->option && strcmp(a->variant, b->variant) == 0 &&
           memcmp(a->limits, b->limits, sizeof a->limits) == 0;
}

/* Whether another type has the row too, but behind others that must be written first. */
static bool is_awaited(const struct fit fits[TYPE_COUNT], const int next[TYPE_COUNT], const struct row *row)
{
    for (enum type type = 0; type < TYPE_COUNT; type++)
        for (int i = next[type] + 1; i < fits[type].count; i++)
            if (is_same_rule(&fits[type].rows[i], row)) return true;
    return false;
}

static const struct row *next_to_write(const struct fit fits[TYPE_COUNT], const int next[TYPE_COUNT])
{
    const struct row *first = NULL;
    for (enum type type = 0; type < TYPE_COUNT; type++) {
        if (next[type] == fits[type].count) continue;
        const struct row *row = &fits[type].rows[next[type]];
        if (!is_awaited(fits, next, row)) return row;
        if (!first) first = row;
    }
    return first;
}

int merge_types(const struct fit fits[TYPE_COUNT], struct row *rows)
{
    int next[TYPE_COUNT] = {0}, count = 0;
    for (const struct row *row; (row = next_to_write(fits, next)); count++) {
        rows[count] = *row;
        for (enum type type = 0; type < TYPE_COUNT; type++)
            if (next[type] < fits[type].count && is_same_rule(&fits[type].rows[next[type]], row))
                rows[count].types |= fits[type].rows[next[type]++].types;
    }
    return count;
}
