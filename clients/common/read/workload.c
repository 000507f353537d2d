#include "read/workload.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "read/cases.h"
#include "read/words.h"

struct request_info {
    struct workload *workload;
    struct settings settings;
    const char *filter;
    struct position position;
    int64_t calls;
};

/* A case as plain words, with no padding, so that it can be hashed and compared. */
struct key {
    int64_t alpha[2], beta[2], traits[13], arguments[MAX_ARGUMENTS];
};

static struct key key_of(const struct bench_case *c)
{
    const struct call *call = &c->call;
    struct key key = {0};
    memcpy(key.alpha, &c->alpha, sizeof key.alpha);
    memcpy(key.beta, &c->beta, sizeof key.beta);
    const int64_t traits[] = {call->routine,      call->type,      call->layout,       call->is_64,
                              c->alpha_stride,    c->beta_stride,  c->device_scalars,  c->in_place,
                              c->atomics_allowed, c->distribution, (intptr_t)c->sizes, c->scalar_is_unknown,
                              c->has_plan};
    memcpy(key.traits, traits, sizeof traits);
    int64_t *next = key.arguments;
    FOR_EACH_ARGUMENT (argument, call)
        if (!is_pointer(argument)) *next++ = get_integer(call, argument);
    return key;
}

static bool has_key(const void *entry, const void *key)
{
    const struct key own = key_of(&((const struct workload_entry *)entry)->bench_case);
    return memcmp(&own, key, sizeof own) == 0;
}

static shoal_status add_entry(struct workload *workload, uint64_t hash, const struct workload_entry *model)
{
    /* Never invalid_value, which would report the line as malformed when it is the library that refuses it.
     */
    if (check_case(&model->bench_case) != shoal_status_success) return shoal_status_invalid_size;

    struct workload_entry *entry = malloc(sizeof *entry);
    if (entry) *entry = *model;
    if (!entry || !add_to_set(&workload->entries, hash, entry)) {
        free(entry);
        return out_of_memory();
    }
    *(workload->last ? &workload->last->next : &workload->first) = entry;
    workload->last = entry;
    workload->distinct++;
    return shoal_status_success;
}

static shoal_status count_calls(struct workload_entry *entry, int log, int64_t calls)
{
    int64_t total;
    if (__builtin_add_overflow(entry->calls, calls, &total))
        return fail(shoal_status_invalid_value, "the call counts add up to over 2^63");
    if (!entry->per_log || entry->per_log->log != log) {
        struct log_count *in_log = malloc(sizeof *in_log);
        if (!in_log) return out_of_memory();
        *in_log = (struct log_count){.log = log, .next = entry->per_log};
        entry->per_log = in_log;
    }
    entry->per_log->calls += calls;
    entry->calls = total;
    return shoal_status_success;
}

/* Formatting is slow, so a call that recurs keeps its line. Keeping all would double the memory. */
static void echo_call(FILE *out, struct workload_entry *entry, bool recurs)
{
    struct line line;
    if (!entry->command) format_case(&line, &entry->bench_case);
    fputs(entry->command ? entry->command : line.text, out);
    fputc('\n', out);
    if (recurs && !entry->command) entry->command = strdup(line.text);
}

static shoal_status take_case(void *context, const struct bench_case *bench_case, const char *note)
{
    const struct request_info *info = context;
    struct workload *workload = info->workload;
    if (info->filter && !strstr(function_name(&bench_case->call).text, info->filter))
        return shoal_status_success;
    if (workload->repeats) {
        const shoal_status status =
            sort_out_repeat(workload->repeats, bench_case, info->calls, info->position.line);
        if (status != shoal_status_success)
            return status == shoal_status_continue ? shoal_status_success : status;
    }

    const struct key key = key_of(bench_case);
    const uint64_t hash = hash_bytes(&key, sizeof key);
    struct workload_entry *entry = find_in_set(&workload->entries, hash, has_key, &key);
    const bool recurs = entry;
    if (!recurs) {
        TRY(add_entry(workload, hash,
                      &(struct workload_entry){
                          .bench_case = *bench_case, .settings = info->settings, .first = info->position}));
        entry = workload->last;
        if (*note) report(workload, info->position, "note", note);
    }
    entry->settings.verify |= info->settings.verify;
    TRY(count_calls(entry, workload->log, info->calls));
    if (workload->echo) echo_call(workload->echo, entry, recurs);
    return shoal_status_success;
}

shoal_status add_request(struct workload *workload, const struct request *request, struct position position,
                         int64_t calls)
{
    struct request_info info = {workload, DEFAULT_SETTINGS, .position = position, .calls = calls};
    TRY(read_settings(request, &info.settings));
    if (workload->command_line) {
        TRY(read_settings(workload->command_line, &info.settings));
        info.filter = workload->command_line->text[FLAG_FUNCTION_FILTER];
    }
    return read_cases(request, &(struct case_reader){&workload->size_files, &workload->outputs, position.file,
                                                     take_case, &info});
}

shoal_status add_command(struct workload *workload, const char *flags)
{
    char *copy = strdup(flags), *text = copy;
    if (!copy) return out_of_memory();
    struct words words;
    struct request request = {.source = COMMAND_LINE};
    shoal_status status = split_words(&text, &words);
    if (status == shoal_status_success) {
        read_flags(&request, words.count, words.word);
        status = add_request(workload, &request, (struct position){0}, 1);
    }
    free(copy);
    return status;
}

static void free_entry(struct workload_entry *entry)
{
    while (entry->per_log) {
        struct log_count *in_log = entry->per_log;
        entry->per_log = in_log->next;
        free(in_log);
    }
    free(entry->command);
    free(entry);
}

void free_workload(struct workload *workload)
{
    for (struct workload_entry *entry = workload->first, *next; entry; entry = next) {
        next = entry->next;
        free_entry(entry);
    }
    free_set(&workload->entries, NULL);
    free_size_files(&workload->size_files);
    *workload = (struct workload){0};
}
