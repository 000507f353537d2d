#include "read/yaml_map.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "api/error.h"
#include "run/case.h"

enum { MAX_RECENT = 4096, MAX_RECENT_LENGTH = 1024 };

struct parsed {
    int words;
    size_t length, room;
    char strings[]; /* the source, then keys and values in turn */
};

static shoal_status add_word(struct parsed *parsed, const char *word)
{
    const size_t bytes = strlen(word) + 1;
    if (parsed->words == 2 * MAX_KEYS || bytes > parsed->room - parsed->length)
        return fail(shoal_status_invalid_value, "over %d keys", MAX_KEYS);
    memcpy(parsed->strings + parsed->length, word, bytes);
    parsed->length += bytes;
    parsed->words++;
    return shoal_status_continue;
}

/* `continue` until the map ends. */
static shoal_status take_event(const yaml_event_t *event, int *depth, struct parsed *parsed)
{
    switch (event->type) {
    case YAML_STREAM_START_EVENT:
    case YAML_DOCUMENT_START_EVENT: return shoal_status_continue;
    case YAML_SCALAR_EVENT: return add_word(parsed, (const char *)event->data.scalar.value);
    case YAML_SEQUENCE_START_EVENT: /* the dash of an entry in block style */
        if (++*depth == 1) return shoal_status_continue;
        break;
    case YAML_MAPPING_START_EVENT:
        if (*depth > 1) break;
        *depth = 2;
        return shoal_status_continue;
    case YAML_ALIAS_EVENT: break;
    default: return shoal_status_success;
    }
    return fail(shoal_status_invalid_value,
                "nesting is past the limit: a value cannot be a list, a map or an alias");
}

static shoal_status run_parser(struct parsed *parsed)
{
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser)) return out_of_memory();
    yaml_parser_set_input_string(&parser, (const unsigned char *)parsed->strings, strlen(parsed->strings));
    int depth = 0;
    shoal_status status = shoal_status_continue;
    while (status == shoal_status_continue) {
        yaml_event_t event;
        status = yaml_parser_parse(&parser, &event)
                     ? take_event(&event, &depth, parsed)
                     : fail(shoal_status_invalid_value, "bad YAML: %s", parser.problem);
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    return status;
}

static shoal_status parse_and_keep(struct index *recent, const char *text, uint64_t hash,
                                   const struct parsed **result)
{
    /* The words take at most twice the room of their source: an escape grows, and so does an empty value. */
    const size_t length = strlen(text) + 1, room = 3 * length;
    if (recent->count == MAX_RECENT || length > MAX_RECENT_LENGTH) forget_yaml_maps(recent);
    struct parsed *parsed = malloc(sizeof *parsed + room);
    if (!parsed) return out_of_memory();
    *parsed = (struct parsed){.length = length, .room = room};
    memcpy(parsed->strings, text, length);

    shoal_status status = run_parser(parsed);
    if (status == shoal_status_success && !add_to_index(recent, hash, parsed)) status = out_of_memory();
    if (status == shoal_status_success)
        *result = parsed;
    else
        free(parsed);
    return status;
}

static bool has_source(const void *parsed, const void *text)
{
    return strcmp(((const struct parsed *)parsed)->strings, text) == 0;
}

static const char *next_string(const char **string)
{
    return *string += strlen(*string) + 1;
}

shoal_status parse_yaml_map(struct index *recent, const char *text, struct yaml_map *map)
{
    const uint64_t hash = hash_text(text);
    const struct parsed *parsed = find_in_index(recent, hash, has_source, text);
    if (!parsed) TRY(parse_and_keep(recent, text, hash, &parsed));

    const char *string = parsed->strings;
    map->count = parsed->words / 2;
    for (int i = 0; i < map->count; i++) {
        map->pairs[i].key = next_string(&string);
        map->pairs[i].value = next_string(&string);
    }
    return shoal_status_success;
}

void forget_yaml_maps(struct index *recent)
{
    free_index(recent, free);
}
