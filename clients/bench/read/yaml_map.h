/* Parses one flat YAML map. */
#pragma once

#include <shoal/shoal.h>

#include "read/index.h"

enum { MAX_KEYS = 128 };

struct yaml_map {
    int count;
    struct yaml_pair {
        const char *key, *value;
    } pairs[MAX_KEYS];
};

/* The map lasts until the next call. `recent` keeps a bounded number of parsed texts: joined logs repeat
 * their lines, and libyaml takes longer over one than all the rest of the reader. */
shoal_status parse_yaml_map(struct index *recent, const char *text, struct yaml_map *map);
void forget_yaml_maps(struct index *recent);
