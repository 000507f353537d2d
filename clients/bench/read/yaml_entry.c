/* Entries of a profile log or a --yaml list. Each goes to libyaml by itself, so that other output between
 * them, or one that is broken, costs no other entry. */
#include <ctype.h>
#include <string.h>
#include <strings.h>
#include <yaml.h>

#include "api/error.h"
#include "read/formats.h"
#include "read/function.h"

enum { MAX_KEYS = 128 };

/* Keys and values in turn. */
struct entry_words {
    int count;
    const char *word[2 * MAX_KEYS];
    char text[2 * MAX_LINE]; /* an escape may stand for half as many bytes again */
};

static bool opens_block_entry(const char *text)
{
    if (!starts_with(text, "- ")) return strcmp(text, "-") == 0;
    const char *key = skip_blanks(text + 1);
    return key[strcspn(key, " :{")] == ':';
}

const char *find_yaml_call(const char *line)
{
    const char *text = skip_blanks(line), *brace = strchr(text, '{');
    if (opens_block_entry(text)) return line;
    return brace && (text + strspn(text, "-[, ") == brace || strstr(brace, "_function")) ? brace : NULL;
}

static bool continues_entry(const char *entry, const char *line)
{
    const char *text = skip_blanks(line);
    if (*entry == '{') return *text != '{' && !starts_with(text, "- ");
    return !*text || *text == '#' || text - line > skip_blanks(entry) - entry;
}

static shoal_status gather_entry(struct log_reader *reader, const char *start)
{
    struct lines *lines = &reader->lines;
    TRY(gather(reader, start));
    bool is_closed = *start == '{' && strchr(start, '}');
    while (!is_closed && next_line(lines)) {
        lines->held = !continues_entry(reader->call, lines->text);
        if (lines->held) break;
        TRY(gather(reader, "\n"));
        TRY(gather(reader, lines->text));
        is_closed = reader->call[0] == '{' && strchr(lines->text, '}');
    }
    return shoal_status_success;
}

/* `continue` until the entry's map ends. */
static shoal_status take_event(const yaml_event_t *event, bool *in_map, struct entry_words *words)
{
    if (event->type == YAML_MAPPING_END_EVENT || event->type == YAML_STREAM_END_EVENT)
        return shoal_status_success;
    if (event->type != YAML_SCALAR_EVENT) {
        const bool is_nested = *in_map || (event->type == YAML_SEQUENCE_START_EVENT &&
                                           event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE);
        if (is_nested)
            return fail(shoal_status_invalid_value,
                        "nesting is past the limit: a value cannot be a list, a map or an alias");
        *in_map = event->type == YAML_MAPPING_START_EVENT;
        return shoal_status_continue;
    }
    if (words->count == 2 * MAX_KEYS) return fail(shoal_status_invalid_value, "over %d keys", MAX_KEYS);
    const char *last = words->count ? words->word[words->count - 1] : NULL;
    char *word = last ? words->text + (last - words->text) + strlen(last) + 1 : words->text;
    const size_t room = words->text + sizeof words->text - word;
    if (event->data.scalar.length >= room) return fail(shoal_status_invalid_value, "the entry is too long");
    words->word[words->count++] = memcpy(word, event->data.scalar.value, event->data.scalar.length + 1);
    return shoal_status_continue;
}

static shoal_status parse_entry(const char *text, size_t length, struct entry_words *words)
{
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser)) return out_of_memory();
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, length);
    words->count = 0;
    bool in_map = false;
    shoal_status status = shoal_status_continue;
    while (status == shoal_status_continue) {
        yaml_event_t event;
        status = yaml_parser_parse(&parser, &event)
                     ? take_event(&event, &in_map, words)
                     : fail(shoal_status_invalid_value, "bad YAML: %s", parser.problem);
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    return status;
}

/* Most keys are a flag's name, in either case. */
static enum flag flag_of_key(const char *key)
{
    static const char *const others[][2] = {
        {"transA", "--transposeA"},    {"transB", "--transposeB"}, {"norm_check", "-v"},
        {"unit_check", "-t"},          {"rocblas_function", "-f"}, {"shoal_function", "-f"},
        {"call_count", "call_count"},  {"HMM", "--HMM"},           {"name", "--name_filter"},
        {"category", "--name_filter"},
    };
    char spelling[32] = "--";
    const size_t length = strlen(key);
    if (length == 0 || length + 2 >= sizeof spelling) return FLAG_COUNT;
    for (size_t i = 0; i < length; i++)
        spelling[i + (length == 1 ? 1 : 2)] = (char)tolower((unsigned char)key[i]);
    const enum flag flag = find_flag(spelling);
    for (size_t i = 0; flag == FLAG_COUNT && i < sizeof others / sizeof *others; i++)
        if (strcasecmp(key, others[i][0]) == 0) return find_flag(others[i][1]);
    return flag;
}

static enum flag flag_of_argument_key(const struct call *call, const char *key)
{
    FOR_EACH_ARGUMENT (argument, call)
        if (argument->key && strcmp(argument->key, key) == 0) return find_flag(argument->flag);
    return flag_of_key(key);
}

static void note_unknown_key(struct log_reader *reader, const char *key)
{
    char message[128];
    snprintf(message, sizeof message, "unknown key '%.40s' is ignored", key);
    const char *quoted = strchr(message, '\'');
    const size_t used = strlen(reader->noted_keys);
    if (strstr(reader->noted_keys, quoted) || used + strlen(quoted) >= sizeof reader->noted_keys) return;
    memcpy(reader->noted_keys + used, quoted, strlen(quoted) + 1);
    report(reader->workload, reader->position, "note", message);
}

static shoal_status add_entry(struct log_reader *reader, const struct entry_words *words)
{
    struct request request = {.source = ROCBLAS_SCRIPT};
    const char *const *word = words->word;
    for (int i = 0; i + 1 < words->count; i += 2) {
        const enum flag flag = flag_of_key(word[i]);
        if (flag <= FLAG_COMPUTE_TYPE) request.text[flag] = word[i + 1];
    }
    if (!request.text[FLAG_FUNCTION])
        return fail(shoal_status_invalid_value, "the entry has no rocblas_function or shoal_function");
    struct function function;
    TRY(read_function(&request, &function));
    const struct call call = bare_call(&function);

    for (int i = 0; i + 1 < words->count; i += 2) {
        const enum flag flag = flag_of_argument_key(&call, word[i]);
        if (flag < FLAG_COUNT)
            request.text[flag] = word[i + 1];
        else if (strcmp(word[i], "atomics_mode") == 0)
            request.text[FLAG_ATOMICS_ALLOWED] = strcmp(word[i + 1], "atomics_allowed") == 0 ? "1" : "0";
        else
            note_unknown_key(reader, word[i]);
    }

    int64_t calls = 1;
    TRY(read_integer(&request, FLAG_CALL_COUNT, 1, &calls));
    if (request.text[FLAG_CALL_COUNT])
        request.source = RECORD;
    else if (!request.text[FLAG_INITIALIZATION])
        request.text[FLAG_INITIALIZATION] = "rand_int";
    return add_request(reader->workload, &request, reader->position, calls);
}

shoal_status read_yaml_call(struct log_reader *reader, const char *start)
{
    TRY(gather_entry(reader, start));
    const bool is_call = strstr(reader->call, "function") || strstr(reader->call, "rocblas_") ||
                         starts_with(reader->call, "{ shoal");
    if (!is_call) return shoal_status_continue;
    struct entry_words words;
    TRY(parse_entry(reader->call, reader->length, &words));
    return add_entry(reader, &words);
}
