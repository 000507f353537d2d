#include "read/log.h"

#include <stdlib.h>
#include <string.h>

#include "api/error.h"
#include "read/formats.h"

/* Layers may share a file. Its calls are those of the first of these formats that it holds. */
static const struct format {
    const char *(*find)(const char *line);
    shoal_status (*read)(struct log_reader *reader, const char *start);
    void (*follow)(struct log_reader *reader, const char *line);
} FORMATS[] = {
    {find_bench_call, read_bench_call, NULL},
    {find_trace_call, read_trace_call, follow_trace},
    {find_yaml_call, read_yaml_call, NULL},
};

static const struct format *const BENCH = &FORMATS[0], *const YAML = &FORMATS[2];

static shoal_status too_long(void)
{
    return fail(shoal_status_invalid_value, "longer than the limit of %d bytes", MAX_LINE);
}

shoal_status gather(struct log_reader *reader, const char *text)
{
    const size_t length = strlen(text);
    if (reader->lines.too_long || length > MAX_LINE - reader->length) return too_long();
    memcpy(reader->call + reader->length, text, length + 1);
    reader->length += length;
    return shoal_status_success;
}

static bool is_comment(const char *line)
{
    return *skip_blanks(line) == '#';
}

static bool opens_suite(char *line)
{
    if (!starts_with(line, "Definitions:") && !starts_with(line, "Tests:")) return false;
    const char *rest = skip_blanks(strchr(line, ':') + 1);
    return !*rest || is_comment(rest);
}

static shoal_status choose_format(struct log_reader *reader, const struct format **chosen)
{
    struct lines *lines = &reader->lines;
    bool is_suite = false;
    *chosen = YAML;
    while (*chosen != BENCH && next_line(lines)) {
        if (is_comment(lines->text)) continue;
        is_suite |= opens_suite(lines->text);
        for (const struct format *format = FORMATS; format < *chosen; format++)
            if (format->find(lines->text)) *chosen = format;
    }
    if (is_suite && *chosen == YAML)
        return fail(shoal_status_invalid_value,
                    "%s is a rocBLAS test suite, not a log: run it through rocblas-bench with "
                    "ROCBLAS_LAYER=2, and replay what that logs",
                    reader->position.file);
    return shoal_status_success;
}

static shoal_status read_calls(struct log_reader *reader, const struct format *format)
{
    struct lines *lines = &reader->lines;
    bool has_calls = false;
    while (next_line(lines)) {
        reader->position.line = lines->number;
        reader->length = 0;
        if (lines->too_long) {
            report_failed(reader->workload, reader->position, too_long());
            continue;
        }
        if (is_comment(lines->text)) continue;
        const char *start = format->find(lines->text);
        if (!start && format->follow) format->follow(reader, lines->text);
        const shoal_status status = start ? format->read(reader, start) : shoal_status_continue;
        if (status == shoal_status_continue) continue;
        has_calls = true;
        if (status != shoal_status_success) report_failed(reader->workload, reader->position, status);
    }
    TRY(check_end(lines, reader->position.file));
    if (has_calls) return shoal_status_success;
    return fail(shoal_status_invalid_value, "%s holds no call: no bench line, trace line or YAML entry",
                reader->position.file);
}

shoal_status read_log_file(struct workload *workload, FILE *file, const char *name)
{
    struct log_reader *reader = calloc(1, sizeof *reader);
    if (!reader) return out_of_memory();
    reader->workload = workload;
    reader->position.file = name;
    reader->lines.file = file;

    const off_t start = ftello(file);
    const struct format *format;
    shoal_status status = choose_format(reader, &format);
    if (status == shoal_status_success) {
        reader->lines = (struct lines){.file = file};
        status = fseeko(file, start, SEEK_SET) == 0 ? read_calls(reader, format)
                                                    : fail(shoal_status_invalid_value, "%s: %m", name);
    }
    free_yaml_map(&reader->map);
    free(reader);
    return status;
}

/* A pipe cannot be read twice, and memory must not grow with its length. */
static shoal_status read_through_copy(struct workload *workload, FILE *pipe, const char *name)
{
    FILE *copy = tmpfile();
    char chunk[1 << 16];
    size_t length = sizeof chunk;
    bool is_text = true;
    while (copy && length == sizeof chunk && is_text && !ferror(copy)) {
        length = fread(chunk, 1, sizeof chunk, pipe);
        fwrite(chunk, 1, length, copy);
        is_text = !memchr(chunk, '\0', length);
    }
    const bool is_copied = copy && !ferror(pipe) && !ferror(copy) && fseeko(copy, 0, SEEK_SET) == 0;
    const shoal_status status =
        is_copied ? read_log_file(workload, copy, name)
                  : fail(shoal_status_invalid_value, "%s: cannot copy it to a temporary file: %m", name);
    if (copy) fclose(copy);
    return status;
}

shoal_status read_log(struct workload *workload, const char *path)
{
    const bool is_standard_input = strcmp(path, "-") == 0;
    const char *name = is_standard_input ? "(standard input)" : path;
    TRY(check_input(&workload->outputs, is_standard_input ? "/dev/stdin" : path));
    FILE *file = is_standard_input ? stdin : fopen(path, "r");
    workload->log++;
    if (!file) return fail(shoal_status_invalid_value, "%s: %m", path);
    const shoal_status status =
        ftello(file) >= 0 ? read_log_file(workload, file, name) : read_through_copy(workload, file, name);
    if (!is_standard_input) fclose(file);
    return status;
}
