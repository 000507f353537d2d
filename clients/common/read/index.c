#include "read/index.h"

#include <stdlib.h>
#include <string.h>

/* Adds a word to the hash. The high half of the product is the well-mixed one, and slots are chosen by the
 * low bits, so the halves change places. */
static uint64_t mix_in(uint64_t hash, uint64_t word)
{
    const uint64_t product = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return product >> 32 | product << 32;
}

uint64_t hash_bytes(const void *start, size_t count)
{
    const unsigned char *bytes = start;
    uint64_t hash = 0, word;
    for (; count >= sizeof word; count -= sizeof word, bytes += sizeof word) {
        memcpy(&word, bytes, sizeof word);
        hash = mix_in(hash, word);
    }
    for (word = 0; count > 0; count--)
        word = word << 8 | *bytes++;
    return mix_in(mix_in(hash, word), 0);
}

uint64_t hash_text(const char *text)
{
    return hash_bytes(text, strlen(text));
}

static struct index_slot *slot_at(const struct index *index, uint64_t place)
{
    return &index->slots[place & (index->capacity - 1)];
}

void *find_in_index(const struct index *index, uint64_t hash,
                    bool (*matches)(const void *item, const void *key), const void *key)
{
    for (uint64_t place = hash; index->count && slot_at(index, place)->item; place++) {
        const struct index_slot *slot = slot_at(index, place);
        if (slot->hash == hash && matches(slot->item, key)) return slot->item;
    }
    return NULL;
}

static void place_item(struct index *index, struct index_slot slot)
{
    uint64_t place = slot.hash;
    while (slot_at(index, place)->item)
        place++;
    *slot_at(index, place) = slot;
    index->count++;
}

bool add_to_index(struct index *index, uint64_t hash, void *item)
{
    if (2 * index->count >= index->capacity) {
        struct index larger = {.capacity = index->capacity ? 2 * index->capacity : 16};
        larger.slots = calloc(larger.capacity, sizeof *larger.slots);
        if (!larger.slots) return false;
        for (size_t i = 0; i < index->capacity; i++)
            if (index->slots[i].item) place_item(&larger, index->slots[i]);
        free(index->slots);
        index->slots = larger.slots;
        index->capacity = larger.capacity;
    }
    place_item(index, (struct index_slot){hash, item});
    return true;
}

void free_index(struct index *index, void (*free_item)(void *item))
{
    for (size_t i = 0; free_item && i < index->capacity; i++)
        if (index->slots[i].item) free_item(index->slots[i].item);
    free(index->slots);
    *index = (struct index){0};
}
