/* Hashes, and a hash set of pointers. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Folds a word into a hash. Every bit of either affects every bit of the result. */
static inline uint64_t hash_word(uint64_t hash, uint64_t word)
{
    const uint64_t golden_ratio = UINT64_C(0x9e3779b97f4a7c15);
    hash = (hash + word + 1) * golden_ratio;
    hash = (hash ^ hash >> 32) * golden_ratio;
    return hash ^ hash >> 29;
}

uint64_t hash_bytes(const void *start, size_t count);
uint64_t hash_text(const char *text);

/* Start it at zero. */
struct hash_set {
    size_t count, capacity;
    struct hash_slot {
        uint64_t hash;
        void *item;
    } * slots;
};

/* Null if no item matches the key. */
void *find_in_set(const struct hash_set *set, uint64_t hash,
                  bool (*matches)(const void *item, const void *key), const void *key);

/* False if memory runs out. */
bool add_to_set(struct hash_set *set, uint64_t hash, void *item);

/* With a null `free_item`, the items stay. */
void free_set(struct hash_set *set, void (*free_item)(void *item));
