#include "speedups.h"

#include <shoal/shoal.h>
#include <stdatomic.h>
#include <string.h>

enum { LEAST_CALLS = 5, MOST_DEVICES = 64 };

/* Asking the runtime takes milliseconds, so each device's answer is kept. */
bool identify_card(int device, struct card *card)
{
    static const struct speedup *_Atomic first_rows[MOST_DEVICES];
    const struct speedup *row = device < MOST_DEVICES ? first_rows[device] : NULL;
    if (!row) {
        shoal_device_info info;
        if (shoal_get_device_info(device, &info) != shoal_status_success) return false;
        for (row = speedups; row->card && !strstr(info.name, row->card);)
            row++;
        if (device < MOST_DEVICES) first_rows[device] = row;
    }
    card->measured = row->card;
    return true;
}

static bool wins(const struct speedup *row, bool is_own_card)
{
    return row->calls >= LEAST_CALLS &&
           (is_own_card ? row->worst >= 0.95 && row->mean >= 1.1 : row->worst >= 1.5);
}

/* A card with no measurements takes what wins by a wide margin on every card that has them. */
bool is_faster(struct card card, const char *family, int64_t size)
{
    bool found = false;
    for (const struct speedup *row = speedups; row->card; row++) {
        if (size < row->from || size > row->to || strcmp(row->family, family) != 0) continue;
        if (card.measured && strcmp(row->card, card.measured) != 0) continue;
        if (!wins(row, card.measured != NULL)) return false;
        found = true;
    }
    return found;
}
