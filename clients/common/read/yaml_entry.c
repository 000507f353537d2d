/* Entries of a profile log or a --yaml list. Each goes to libyaml by itself, so that other output between
 * them, or one that is broken, costs no other entry. */
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/error.h"
#include "read/formats.h"
#include "read/function.h"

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

/* Most keys are a flag's name, in either case. */
static enum flag flag_of_key(const char *key)
{
    static const struct {
        const char *key;
        enum flag flag;
    } others[] = {
        {"rocblas_function", FLAG_FUNCTION},
        {"shoal_function", FLAG_FUNCTION},
        {"call_count", FLAG_CALL_COUNT},
        {"transA", FLAG_TRANS_A},
        {"trans", FLAG_TRANS_A},
        {"transB", FLAG_TRANS_B},
        {"norm_check", FLAG_VERIFY},
        {"unit_check", FLAG_TEST},
        {"HMM", FLAG_IGNORED},
        {"name", FLAG_IGNORED},
        {"category", FLAG_IGNORED},
    };
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (strcasecmp(key, others[i].key) == 0) return others[i].flag;

    if (starts_with(key, "--")) return find_flag(key); /* as in rocBLAS's profile of gemmt, geam and dgmm */

    char spelling[32] = "--";
    const size_t length = strlen(key);
    if (length == 0 || length + 2 >= sizeof spelling) return FLAG_COUNT;
    for (size_t i = 0; i < length; i++)
        spelling[i + (length == 1 ? 1 : 2)] = (char)tolower((unsigned char)key[i]);
    return find_flag(spelling);
}

/* A profile lists the arguments in order, so the search starts after the last one found. */
static enum flag flag_of_argument_key(const struct call *call, const char *key, int *place)
{
    const struct description *description = describe(call);
    for (int tried = 0; tried < description->argument_count; tried++) {
        const struct argument *argument = description->arguments[*place];
        if (++*place == description->argument_count) *place = 0;
        if (argument->key && argument->key[0] == key[0] && strcmp(argument->key, key) == 0)
            return argument_flag(call, argument);
    }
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

/* The function comes first, because it decides what some keys mean. */
static shoal_status read_entry_function(const struct yaml_map *map, struct function *function)
{
    for (const struct yaml_pair *pair = map->pairs; pair < map->pairs + map->count; pair++)
        if (flag_of_key(pair->key) == FLAG_FUNCTION) return read_function_name(pair->value, function);
    return fail(shoal_status_invalid_value, "the entry has no rocblas_function or shoal_function");
}

static shoal_status add_map(struct log_reader *reader, const struct yaml_map *map)
{
    struct request request = {.source = ROCBLAS_SCRIPT};
    for (const struct yaml_pair *pair = map->pairs; pair < map->pairs + map->count; pair++)
        if (strcasecmp(pair->key, "call_count") == 0) request.text[FLAG_CALL_COUNT] = pair->value;
    TRY(read_integer(&request, FLAG_CALL_COUNT, 1,
                     &reader->calls)); /* first, so that a skip has its weight */

    struct function function;
    TRY(read_entry_function(map, &function));
    const struct call call = bare_call(&function);

    int place = 0;
    for (const struct yaml_pair *pair = map->pairs; pair < map->pairs + map->count; pair++) {
        if (strcmp(pair->key, "atomics_mode") == 0) {
            request.text[FLAG_ATOMICS_ALLOWED] = strcmp(pair->value, "atomics_allowed") == 0 ? "1" : "0";
            continue;
        }
        const enum flag flag = flag_of_argument_key(&call, pair->key, &place);
        if (flag < FLAG_COUNT)
            request.text[flag] = pair->value;
        else
            note_unknown_key(reader, pair->key);
    }

    if (request.text[FLAG_CALL_COUNT]) {
        request.source = RECORD;
        assume_scalars(&request, &call);
    } else if (!request.text[FLAG_INITIALIZATION]) {
        request.text[FLAG_INITIALIZATION] = "rand_int";
    }
    return add_request(reader->workload, &request, reader->position, reader->calls);
}

shoal_status read_yaml_call(struct log_reader *reader, const char *start)
{
    TRY(gather_entry(reader, start));
    const bool is_call = strstr(reader->call, "function") || strstr(reader->call, "rocblas_") ||
                         starts_with(reader->call, "{ shoal");
    if (!is_call) return shoal_status_continue;
    TRY(parse_yaml_map(&reader->map, reader->call));
    return add_map(reader, &reader->map);
}
