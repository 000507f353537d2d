#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

uint64_t hash_bytes(const void *start, size_t count)
{
    const unsigned char *bytes = start;
    uint64_t hash = 0, word;
    for (; count >= sizeof word; count -= sizeof word, bytes += sizeof word) {
        memcpy(&word, bytes, sizeof word);
        hash = hash_word(hash, word);
    }
    for (word = 0; count > 0; count--)
        word = word << 8 | *bytes++;
    return hash_word(hash, word);
}

uint64_t hash_text(const char *text)
{
    return hash_bytes(text, strlen(text));
}

static struct hash_slot *slot_at(const struct hash_set *set, uint64_t place)
{
    return &set->slots[place & (set->capacity - 1)];
}

void *find_in_set(const struct hash_set *set, uint64_t hash,
                  bool (*matches)(const void *item, const void *key), const void *key)
{
    for (uint64_t place = hash; set->count && slot_at(set, place)->item; place++) {
        const struct hash_slot *slot = slot_at(set, place);
        if (slot->hash == hash && matches(slot->item, key)) return slot->item;
    }
    return NULL;
}

static void place_item(struct hash_set *set, struct hash_slot slot)
{
    uint64_t place = slot.hash;
    while (slot_at(set, place)->item)
        place++;
    *slot_at(set, place) = slot;
    set->count++;
}

bool add_to_set(struct hash_set *set, uint64_t hash, void *item)
{
    if (2 * set->count >= set->capacity) {
        struct hash_set larger = {.capacity = set->capacity ? 2 * set->capacity : 16};
        larger.slots = calloc(larger.capacity, sizeof *larger.slots);
        if (!larger.slots) return false;
        for (size_t i = 0; i < set->capacity; i++)
            if (set->slots[i].item) place_item(&larger, set->slots[i]);
        free(set->slots);
        set->slots = larger.slots;
        set->capacity = larger.capacity;
    }
    place_item(set, (struct hash_slot){hash, item});
    return true;
}

void free_set(struct hash_set *set, void (*free_item)(void *item))
{
    for (size_t i = 0; free_item && i < set->capacity; i++)
        if (set->slots[i].item) free_item(set->slots[i].item);
    free(set->slots);
    *set = (struct hash_set){0};
}
