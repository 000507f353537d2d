/* Commands of shoal-bench and rocblas-bench. What precedes the program's name (a prompt, variables, mpirun)
 * is passed over. */
#include <string.h>

#include "api/error.h"
#include "read/formats.h"
#include "read/function.h"
#include "read/words.h"

static const char *skip_program(const char *program)
{
    return skip_blanks(program + strcspn(program, " \t"));
}

static bool follows(const char *line, const char *place, const char *text)
{
    const size_t length = strlen(text);
    return (size_t)(place - line) >= length && memcmp(place - length, text, length) == 0;
}

/* Prose mentions the program too, and a script also runs it for its help or on a file. */
static bool has_call_flags(const char *flags)
{
    if (strcmp(flags, "\\") == 0) return true;
    const bool names_function = starts_with(flags, "-f ") || strstr(flags, " -f ");
    if (names_function && strchr("-<>&12", flags[0])) return true; /* a redirection may come first */
    if (flags[0] != '-' || flags[1] == ' ') return false;
    return !strstr(flags, "--replay") && !strstr(flags, "--yaml") && !strstr(flags, "--help") &&
           !strstr(flags, "--version") && !starts_with(flags, "-h");
}

const char *find_bench_call(const char *line)
{
    for (const char *dash = strstr(line, "-bench"); dash; dash = strstr(dash + 1, "-bench")) {
        const char *owner = follows(line, dash, "shoal")     ? "shoal"
                            : follows(line, dash, "rocblas") ? "rocblas"
                                                             : NULL;
        if (owner && has_call_flags(skip_program(dash))) return dash - strlen(owner);
    }
    return NULL;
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

/* A log gives every argument. A line cut off between two flags is still a valid command, so this can only
 * warn. */
static void note_possible_cut(const struct log_reader *reader, const struct request *request)
{
    struct function function;
    if (read_function(request, &function) != shoal_status_success || function.layout == VBATCHED) return;
    const struct call call = bare_call(&function);
    FOR_EACH_ARGUMENT (argument, &call) {
        if (!argument->flag || request->text[find_flag(argument->flag)]) continue;
        report(reader->workload, reader->position, "note",
               "the file stops within this line, which leaves arguments to their defaults");
        return;
    }
}

/* Leaves *text after the command. */
static shoal_status read_command(struct log_reader *reader, char **text)
{
    const bool is_ours = starts_with(*text, "shoal");
    struct request request = {.source = is_ours ? RECORD : ROCBLAS_SCRIPT, .tells_aliasing = is_ours};
    struct words words;
    *text += skip_program(*text) - *text;
    TRY(split_words(text, &words));
    read_flags(&request, words.count, words.word);
    if (request.file_count > 0) return shoal_status_continue;
    if (reader->lines.unended && reader->position.line > 1) note_possible_cut(reader, &request);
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
            report_failed(reader->workload, reader->position, status);
        text += next - text;
    }
}
