/* Parses flat YAML maps, one at a time. */
#pragma once

#include "read/lines.h"

enum { MAX_KEYS = 128 };

/* An escape grows, and so does an empty value, but neither to over twice the room of its source. */
enum { WORD_BYTES_PER_BYTE = 2 };

/* Each map that is parsed takes the place of the last. */
struct yaml_map {
    int count;
    struct yaml_pair {
        const char *key, *value;
    } pairs[MAX_KEYS];

    char words[WORD_BYTES_PER_BYTE * (MAX_LINE + 1)];
};

/* The text has at most MAX_LINE bytes. */
shoal_status parse_yaml_map(struct yaml_map *map, const char *text);
