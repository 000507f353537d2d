#include "read/yaml_map.h"

#include <string.h>
#include <yaml.h>

#include "base/error.h"
#include "out_of_memory.h"

/* A map on its way out of libyaml's events. */
struct progress {
    struct yaml_map *map;
    int depth, words; /* keys and values both count as words */
    size_t bytes;
};

static shoal_status add_word(struct progress *progress, const char *word)
{
    struct yaml_map *map = progress->map;
    const size_t bytes = strlen(word) + 1;
    if (map->count == MAX_KEYS || bytes > sizeof map->words - progress->bytes)
        return fail(shoal_status_invalid_value, "over %d keys", MAX_KEYS);
    const char *copy = memcpy(map->words + progress->bytes, word, bytes);
    progress->bytes += bytes;
    if (progress->words++ % 2 == 0)
        map->pairs[map->count].key = copy;
    else
        map->pairs[map->count++].value = copy;
    return shoal_status_continue;
}

/* `continue` until the map ends. */
static shoal_status take_event(const yaml_event_t *event, struct progress *progress)
{
    switch (event->type) {
    case YAML_STREAM_START_EVENT:
    case YAML_DOCUMENT_START_EVENT: return shoal_status_continue;
    case YAML_SCALAR_EVENT: return add_word(progress, (const char *)event->data.scalar.value);
    case YAML_SEQUENCE_START_EVENT: /* the dash of an entry in block style */
        if (++progress->depth == 1) return shoal_status_continue;
        break;
    case YAML_MAPPING_START_EVENT:
        if (progress->depth > 1) break;
        progress->depth = 2;
        return shoal_status_continue;
    case YAML_ALIAS_EVENT: break;
    default: return shoal_status_success;
    }
    return fail(shoal_status_invalid_value,
                "nesting is past the limit: a value cannot be a list, a map or an alias");
}

shoal_status parse_yaml_map(struct yaml_map *map, const char *text)
{
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser)) return out_of_memory();
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, strlen(text));
    struct progress progress = {.map = map};
    map->count = 0;
    shoal_status status = shoal_status_continue;
    while (status == shoal_status_continue) {
        yaml_event_t event;
        status = yaml_parser_parse(&parser, &event)
                     ? take_event(&event, &progress)
                     : fail(shoal_status_invalid_value, "bad YAML: %s", parser.problem);
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    return status;
}
