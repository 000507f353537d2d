/* libyaml takes several times as long over an entry as the rest of the reader, and a profile's entries differ
 * in little but their numbers. So libyaml is given an entry's form, which has a 0 for each run of digits, and
 * only where that form is new. The digits then go back into the words that it found. */
#include "read/yaml_map.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "api/error.h"
#include "run/case.h"

enum { MAX_RECENT = 4096, MAX_RECENT_LENGTH = 1024, MAX_RUNS = 2 * MAX_KEYS };

struct parsed {
    int words;
    size_t length, room;
    char strings[]; /* the form, then keys and values in turn */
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

static bool has_form(const void *parsed, const void *form)
{
    return strcmp(((const struct parsed *)parsed)->strings, form) == 0;
}

static shoal_status parse_form(struct yaml_map *map, const struct parsed **result)
{
    const uint64_t hash = hash_text(map->form);
    if ((*result = find_in_index(&map->recent_forms, hash, has_form, map->form))) return shoal_status_success;

    const size_t length = strlen(map->form) + 1, room = (1 + WORD_BYTES_PER_BYTE) * length;
    if (map->recent_forms.count == MAX_RECENT || length > MAX_RECENT_LENGTH) free_yaml_map(map);
    struct parsed *parsed = malloc(sizeof *parsed + room);
    if (!parsed) return out_of_memory();
    *parsed = (struct parsed){.length = length, .room = room};
    memcpy(parsed->strings, map->form, length);

    shoal_status status = run_parser(parsed);
    if (status == shoal_status_success && !add_to_index(&map->recent_forms, hash, parsed))
        status = out_of_memory();
    if (status == shoal_status_success)
        *result = parsed;
    else
        free(parsed);
    return status;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Only digits that are sure to come out in a word are taken: none after the start of a comment, an escape, an
 * anchor, a tag or a block of text. Returns how many runs it put in `runs`. */
static int take_out_digits(char *form, const char *text, const char *runs[MAX_RUNS])
{
    int count = 0;
    for (const char *end = text + strcspn(text, "#\\&!|>"); text < end && count < MAX_RUNS;) {
        if (!is_digit(*text)) {
            *form++ = *text++;
            continue;
        }
        *form++ = '0';
        runs[count++] = text;
        while (is_digit(*text))
            text++;
    }
    memcpy(form, text, strlen(text) + 1);
    return count;
}

static void put_back_digits(struct yaml_map *map, const struct parsed *parsed, const char **runs,
                            int run_count)
{
    const char *from = parsed->strings + strlen(parsed->strings) + 1;
    char *to = map->words;
    map->count = parsed->words / 2;
    for (int word = 0; word < parsed->words; word++) {
        *(word % 2 ? &map->pairs[word / 2].value : &map->pairs[word / 2].key) = to;
        for (; *from; from++) {
            if (*from != '0' || run_count == 0) {
                *to++ = *from;
                continue;
            }
            run_count--;
            for (const char *digit = *runs++; is_digit(*digit); digit++)
                *to++ = *digit;
        }
        *to++ = *from++;
    }
}

shoal_status parse_yaml_map(struct yaml_map *map, const char *text)
{
    const char *runs[MAX_RUNS];
    const int run_count = take_out_digits(map->form, text, runs);
    const struct parsed *parsed;
    TRY(parse_form(map, &parsed));
    put_back_digits(map, parsed, runs, run_count);
    return shoal_status_success;
}

void free_yaml_map(struct yaml_map *map)
{
    free_index(&map->recent_forms, free);
}
