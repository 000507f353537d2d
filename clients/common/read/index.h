/* A hash set of pointers. Start it at zero. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct index {
    size_t count, capacity;
    struct index_slot {
        uint64_t hash;
        void *item;
    } * slots;
};

uint64_t hash_bytes(const void *start, size_t count);
uint64_t hash_text(const char *text);

/* Null if no item matches the key. */
void *find_in_index(const struct index *index, uint64_t hash,
                    bool (*matches)(const void *item, const void *key), const void *key);

/* False if memory runs out. */
bool add_to_index(struct index *index, uint64_t hash, void *item);

/* With a null `free_item`, the items stay. */
void free_index(struct index *index, void (*free_item)(void *item));
