/* Commands of the bench programs. What precedes the program's name (a prompt, variables, mpirun) is passed
 * over. */
#include <string.h>

#include "base/error.h"
#include "read/dialects.h"
#include "read/formats.h"
#include "read/function.h"
#include "read/words.h"

static bool follows(const char *line, const char *place, const char *text)
{
    const size_t length = strlen(text);
    return (size_t)(place - line) >= length && memcmp(place - length, text, length) == 0;
}

/* rocBLAS logs rot as "rocblas-bench-f rot". */
static const char *skip_program(const char *program)
{
    const char *end = program + strcspn(program, " \t");
    return follows(program, end, "-bench-f") ? end - strlen("-f") : skip_blanks(end);
}

/* Whether the text after the program's name describes a call. It may instead be prose that mentions the
 * program, or a command that asks for help or replays a file. */
static bool has_call_flags(const char *flags)
{
    if (strcmp(flags, "\\") == 0) return true;
    const bool names_function = starts_with(flags, "-f ") || strstr(flags, " -f ");
    if (names_function && strchr("-<>&12", flags[0])) return true; /* a redirection may come first */
    if (flags[0] != '-' || flags[1] == ' ') return false;
    return !strstr(flags, "--replay") && !strstr(flags, "--yaml") && !strstr(flags, "--help") &&
           !strstr(flags, "--version") && !starts_with(flags, "-h");
}

static const char *find_named_program(const char *line)
{
    for (const char *dash = strstr(line, "-bench"); dash; dash = strstr(dash + 1, "-bench"))
        for (const struct dialect *each = DIALECTS; each < DIALECTS + DIALECT_COUNT; each++)
            if (follows(line, dash, each->owner) && has_call_flags(skip_program(dash)))
                return dash - strlen(each->owner);
    return NULL;
}

/* Scripts keep the program's path in a variable, such as ${bench} or "$ROCBLAS_BENCH". */
static const char *find_program_variable(const char *line)
{
    for (const char *dollar = strchr(line, '$'); dollar; dollar = strchr(dollar + 1, '$')) {
        const char *end = dollar + 1 + strcspn(dollar + 1, " \t$/");
        const char *name_end = end;
        while (name_end[-1] == '}' || name_end[-1] == '"')
            name_end--;
        const char *flags = skip_blanks(end);
        if ((follows(dollar, name_end, "bench") || follows(dollar, name_end, "BENCH")) && flags != end &&
            has_call_flags(flags))
            return dollar;
    }
    return NULL;
}

const char *find_bench_call(const char *line)
{
    const char *program = find_named_program(line);
    return program ? program : find_program_variable(line);
}

static shoal_status gather_command(struct log_reader *reader, const char *start)
{
    TRY(gather(reader, start));
    while (cut_suffix(trim(reader->call), "\\")) {
        reader->length = strlen(reader->call);
        if (!next_line(&reader->lines))
            return fail(shoal_status_invalid_value, "the file ends after a backslash");
        TRY(gather(reader, reader->lines.text));
    }
    return shoal_status_success;
}

/* The first flag that a log's line would have and this request lacks, or null. *has_later_ones tells whether
 * it has any that come after that one. */
static const char *missing_flag(const struct request *request, bool *has_later_ones)
{
    struct function function;
    const char *missing = NULL;
    if (read_function(request, &function) != shoal_status_success) return NULL;
    const struct call call = bare_call(&function);
    FOR_EACH_ARGUMENT (argument, &call) {
        if (!argument->flag) continue;
        if (request->text[argument_flag(&call, argument)])
            *has_later_ones |= missing != NULL;
        else if (!missing && (call.layout != VBATCHED || !is_extent(argument)))
            missing = argument->flag;
    }
    return missing;
}

/* A line that is cut off between two flags is still a valid command, so it is told by three signs: the file's
 * first line gave every argument, as a log does; this one ends the file without a newline; and only its last
 * arguments are missing. */
static shoal_status check_whole(struct log_reader *reader, const struct request *request)
{
    const bool may_be_cut = reader->origin == LOGGED && reader->lines.unended;
    if (!may_be_cut && reader->origin != NOT_KNOWN) return shoal_status_success;
    bool has_later_ones = false;
    const char *missing = missing_flag(request, &has_later_ones);
    reader->origin = missing ? TYPED : LOGGED;
    if (!may_be_cut || !missing || has_later_ones) return shoal_status_success;
    return fail(shoal_status_invalid_value,
                "the file stops within this line, before %s; if the line is whole, end it with a newline",
                missing);
}

/* Leaves *text after the command. */
static shoal_status read_command(struct log_reader *reader, char **text)
{
    const struct dialect *dialect = &DIALECTS[ROCBLAS_DIALECT]; /* also that of a variable */
    for (const struct dialect *each = DIALECTS; each < DIALECTS + DIALECT_COUNT; each++)
        if (starts_with(*text, each->owner) && (*text)[strlen(each->owner)] == '-') dialect = each;
    *text += skip_program(*text) - *text;
    /* If a process died or ran out of disk in the middle of a line, the next writer's line continues it. */
    const char *next = find_named_program(*text);
    if (next && next < *text + strcspn(*text, "|;&#<>()`'\""))
        return fail(shoal_status_invalid_value, "another command starts within this one");

    struct words words;
    TRY(split_words(text, &words));
    struct request request = {0};
    TRY(dialect->read(&words, &request));
    if (request.file_count > 0) return shoal_status_continue;
    TRY(check_whole(reader, &request));
    return add_request(reader->workload, &request, reader->position, 1);
}

shoal_status read_bench_call(struct log_reader *reader, const char *start)
{
    TRY(gather_command(reader, start));
    char *text = reader->call;
    for (;;) {
        const shoal_status status = read_command(reader, &text);
        const char *next = find_bench_call(text);
        if (!next) return status;
        if (status != shoal_status_success && status != shoal_status_continue)
            report_failed(reader->workload, reader->position, status, 1);
        text += next - text;
    }
}
