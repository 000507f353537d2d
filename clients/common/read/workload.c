#include "read/workload.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "api/error.h"
#include "read/cases.h"
#include "read/words.h"

struct addition {
    struct workload *workload;
    struct settings settings;
    const char *filter;
    struct position position;
    int64_t calls;
};

/* A case as plain words, with no padding, so that it can be hashed and compared. */
struct key {
    int64_t alpha[2], beta[2], traits[12], arguments[MAX_ARGUMENTS];
};

static struct key key_of(const struct bench_case *c)
{
    const struct call *call = &c->call;
    struct key key = {0};
    memcpy(key.alpha, &c->alpha, sizeof key.alpha);
    memcpy(key.beta, &c->beta, sizeof key.beta);
    const int64_t traits[] = {call->routine,      call->type,      call->layout,       call->wide,
                              c->alpha_stride,    c->beta_stride,  c->device_scalars,  c->in_place,
                              c->atomics_allowed, c->distribution, (intptr_t)c->sizes, c->scalar_is_unknown};
    memcpy(key.traits, traits, sizeof traits);
    int64_t *next = key.arguments;
    FOR_EACH_ARGUMENT (argument, call)
        if (!is_pointer(argument)) *next++ = get_integer(call, argument);
    return key;
}

static bool has_key(const void *tally, const void *key)
{
    const struct key own = key_of(&((const struct tally *)tally)->bench_case);
    return memcmp(&own, key, sizeof own) == 0;
}

static shoal_status add_tally(struct workload *workload, uint64_t hash, const struct tally *model)
{
    /* A refusal is well-formed, whichever status the library gives it. */
    if (check_case(&model->bench_case) != shoal_status_success) return shoal_status_invalid_size;

    struct tally *tally = malloc(sizeof *tally);
    if (tally) *tally = *model;
    if (!tally || !add_to_index(&workload->tallies, hash, tally)) {
        free(tally);
        return out_of_memory();
    }
    *(workload->last ? &workload->last->next : &workload->first) = tally;
    workload->last = tally;
    workload->distinct++;
    return shoal_status_success;
}

static shoal_status count_calls(struct tally *tally, int log, int64_t calls)
{
    int64_t total;
    if (__builtin_add_overflow(tally->calls, calls, &total))
        return fail(shoal_status_invalid_value, "the call counts add up to over 2^63");
    if (!tally->shares || tally->shares->log != log) {
        struct share *share = malloc(sizeof *share);
        if (!share) return out_of_memory();
        *share = (struct share){.log = log, .next = tally->shares};
        tally->shares = share;
    }
    tally->shares->calls += calls;
    tally->calls = total;
    return shoal_status_success;
}

/* Only a call that recurs keeps its line. */
static void echo_call(FILE *out, struct tally *tally, bool recurs)
{
    struct line line;
    if (!tally->command) format_case(&line, &tally->bench_case);
    fputs(tally->command ? tally->command : line.text, out);
    fputc('\n', out);
    if (recurs && !tally->command) tally->command = strdup(line.text);
}

static shoal_status take_case(void *context, const struct bench_case *bench_case, const char *note)
{
    const struct addition *addition = context;
    struct workload *workload = addition->workload;
    if (addition->filter && !strstr(function_name(&bench_case->call).text, addition->filter))
        return shoal_status_success;
    if (workload->repeats) {
        const shoal_status status =
            sort_out_repeat(workload->repeats, bench_case, addition->calls, addition->position.line);
        if (status != shoal_status_success)
            return status == shoal_status_continue ? shoal_status_success : status;
    }

    const struct key key = key_of(bench_case);
    const uint64_t hash = hash_bytes(&key, sizeof key);
    struct tally *tally = find_in_index(&workload->tallies, hash, has_key, &key);
    const bool recurs = tally;
    if (!recurs) {
        TRY(add_tally(workload, hash,
                      &(struct tally){.bench_case = *bench_case,
                                      .settings = addition->settings,
                                      .first = addition->position}));
        tally = workload->last;
        if (*note) report(workload, addition->position, "note", note);
    }
    tally->settings.verify |= addition->settings.verify;
    TRY(count_calls(tally, workload->log, addition->calls));
    if (workload->echo) echo_call(workload->echo, tally, recurs);
    return shoal_status_success;
}

shoal_status add_request(struct workload *workload, const struct request *request, struct position position,
                         int64_t calls)
{
    struct addition addition = {workload, DEFAULT_SETTINGS, .position = position, .calls = calls};
    TRY(read_settings(request, &addition.settings));
    if (workload->command_line) {
        TRY(read_settings(workload->command_line, &addition.settings));
        addition.filter = workload->command_line->text[FLAG_FUNCTION_FILTER];
    }
    return read_cases(request, &(struct case_reader){&workload->size_files, &workload->outputs, position.file,
                                                     take_case, &addition});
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

static void free_tally(struct tally *tally)
{
    while (tally->shares) {
        struct share *share = tally->shares;
        tally->shares = share->next;
        free(share);
    }
    free(tally->command);
    free(tally);
}

void free_workload(struct workload *workload)
{
    for (struct tally *tally = workload->first, *next; tally; tally = next) {
        next = tally->next;
        free_tally(tally);
    }
    free_index(&workload->tallies, NULL);
    free_size_files(&workload->size_files);
    *workload = (struct workload){0};
}

void report(const struct workload *workload, struct position position, const char *kind, const char *message)
{
    FILE *out = workload->messages ? workload->messages : stderr;
    if (position.file)
        fprintf(out, "%s:%ld: %s: %s\n", position.file, position.line, kind, message);
    else
        fprintf(out, "%s: %s: %s\n", program_invocation_short_name, kind, message);
}

void report_call(const struct workload *workload, const struct tally *tally, const char *kind,
                 const char *message)
{
    struct line command, line = {0};
    format_case(&command, &tally->bench_case);
    append_text(&line, message);
    if (!tally->first.file) append(&line, ":%s", strchr(command.text, ' '));
    report(workload, tally->first, kind, line.text);
}

void report_failed(struct workload *workload, struct position position, shoal_status status)
{
    const bool is_malformed = status == shoal_status_invalid_value;
    const bool is_rejected = status == shoal_status_invalid_size || status == shoal_status_invalid_pointer;
    ++*(is_malformed ? &workload->errors : &workload->skipped);
    report(workload, position,
           is_malformed  ? "malformed or cut off"
           : is_rejected ? "skipped, rejected"
                         : "skipped",
           shoal_last_error());
}
