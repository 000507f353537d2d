#include "read/sweep.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"

/* A request has as many cases as its sweep has points. */
enum { MAX_POINTS = 10000 };

static shoal_status read_range(const struct request *request, enum flag flag, struct range *range)
{
    const char *text = request->text[flag];
    if (text && strcmp(text, "?") == 0 && request->source == RECORD)
        return fail(shoal_status_not_implemented, "its sizes were not logged");
    if (!text || !strstr(text, "..")) {
        TRY(read_integer(request, flag, INT64_MIN, &range->first));
        range->last = range->first;
        return shoal_status_success;
    }
    int length = 0;
    const int fields = sscanf(text, "%18" SCNd64 "..%18" SCNd64 "%n..%18" SCNd64 "%n", &range->first,
                              &range->last, &length, &range->step, &length);
    if (fields >= 2 && !text[length] && range->first >= 0 && range->first <= range->last &&
        (fields == 2 || range->step > 0))
        return shoal_status_success;
    return bad_value(request, flag, "a size, or a rising sweep such as 8..512 or 8..512..8");
}

static bool is_same_range(const struct range *a, const struct range *b)
{
    return a->first == b->first && a->last == b->last && a->step == b->step;
}

shoal_status read_sweep(const struct request *request, struct sweep *sweep)
{
    *sweep = (struct sweep){0};
    for (int i = 0; i < SWEPT_FLAGS; i++) {
        struct range *range = &sweep->ranges[i];
        TRY(read_range(request, FLAG_M + i, range));
        range->value = range->first;
        while (!is_same_range(&sweep->ranges[range->leader], range))
            range->leader++;
    }
    struct sweep trial = *sweep;
    for (int points = 1; advance_sweep(&trial); points++)
        if (points == MAX_POINTS)
            return fail(shoal_status_invalid_value, "the sweep has over %d cases", MAX_POINTS);
    return shoal_status_success;
}

/* A doubling range ends with `last`, even where that is no power of two times `first`. */
static bool advance_range(struct range *range)
{
    const int64_t left = range->last - range->value;
    if (left == 0 || left < range->step) {
        range->value = range->first;
        return false;
    }
    const int64_t doubling = range->value > 0 ? range->value : 1;
    range->value += range->step ? range->step : doubling < left ? doubling : left;
    return true;
}

bool advance_sweep(struct sweep *sweep)
{
    for (int i = 0; i < SWEPT_FLAGS; i++)
        if (sweep->ranges[i].leader == i && advance_range(&sweep->ranges[i])) return true;
    return false;
}

int64_t swept_value(const struct sweep *sweep, enum flag flag)
{
    return sweep->ranges[sweep->ranges[flag - FLAG_M].leader].value;
}
