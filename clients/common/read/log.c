#include "read/log.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "read/formats.h"

/* First the layers, which may repeat each other, from the most exact to the least. NVIDIA's logs have only
 * the calls that reached NVIDIA, so they repeat none. */
static const struct format {
    const char *name;
    const char *(*find)(const char *line);
    shoal_status (*read)(struct log_reader *reader, const char *start);
    void (*follow)(struct log_reader *reader, const char *line);
} FORMATS[] = {
    {"bench lines", find_bench_call, read_bench_call, NULL},
    {"trace lines", find_trace_call, read_trace_call, follow_trace},
    {"YAML entries", find_yaml_call, read_yaml_call, NULL},
    {"cuBLAS records", find_cublas_line, read_cublas_line, NULL},
    {"cuSOLVER lines", find_cusolver_line, read_cusolver_line, NULL},
};

enum { BENCH, TRACE, YAML, CUBLAS, CUSOLVER, FORMAT_COUNT, LAYER_COUNT = CUBLAS };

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

/* Null for a comment too. */
static const char *find_call(const char *line, int *format)
{
    for (*format = 0; *format < FORMAT_COUNT && !is_comment(line); ++*format) {
        const char *start = FORMATS[*format].find(line);
        if (start) return start;
    }
    return NULL;
}

/* Sets a bit for each format that the file holds. */
static shoal_status find_formats(struct log_reader *reader, unsigned *formats)
{
    bool is_suite = false;
    *formats = 0;
    for (int format; next_line(&reader->lines);) {
        is_suite |= opens_suite(reader->lines.text);
        if (find_call(reader->lines.text, &format)) *formats |= 1U << format;
    }
    if (!is_suite) return shoal_status_success;
    *formats &= ~(1U << YAML);
    if (*formats) return shoal_status_success;
    return fail(shoal_status_invalid_value,
                "%s is a rocBLAS test suite, not a log: run it through rocblas-bench with "
                "ROCBLAS_LAYER=2, and replay what that logs",
                reader->position.file);
}

/* The lines of a later format that cannot be run. An earlier format most likely had the same calls, and each
 * has been reported there, so these get one note in all. */
struct failures {
    long count;
    struct position first;
    char reason[256];
};

static void note_what_is_left_out(const struct log_reader *reader, const struct format *format,
                                  const struct failures *failures)
{
    const struct repeats *repeats = reader->workload->repeats;
    char message[512];
    if (repeats->repeated_calls > 0) {
        snprintf(message, sizeof message,
                 "%.0f calls of the %s are taken to repeat the %.0f of a more exact layer; if they are from "
                 "another run, move them to a file of their own",
                 repeats->repeated_calls, format->name, repeats->earlier_calls);
        report(reader->workload, (struct position){reader->position.file, repeats->first_line}, "left out",
               message);
    }
    if (failures->count > 0) {
        snprintf(message, sizeof message, "%ld of the %s cannot be run; the first is this one: %s",
                 failures->count, format->name, failures->reason);
        report(reader->workload, failures->first, "left out", message);
    }
}

static shoal_status read_line(struct log_reader *reader, const struct format *format)
{
    const char *line = reader->lines.text;
    reader->position.line = reader->lines.number;
    reader->length = 0;
    reader->calls = 1;
    int found;
    const char *start = find_call(line, &found);
    if (start && &FORMATS[found] == format) return format->read(reader, start);
    if (!start && format->follow && !is_comment(line)) format->follow(reader, line);
    return shoal_status_continue;
}

static void read_format(struct log_reader *reader, const struct format *format, bool is_first_pass)
{
    const bool follows_calls = reader->has_calls && reader->workload->repeats;
    struct failures failures = {0};
    while (next_line(&reader->lines)) {
        if (reader->lines.too_long) {
            reader->position.line = reader->lines.number;
            if (is_first_pass) report_failed(reader->workload, reader->position, too_long(), 1);
            continue;
        }
        const shoal_status status = read_line(reader, format);
        reader->has_calls |= status != shoal_status_continue;
        if (status == shoal_status_continue || status == shoal_status_success) continue;
        if (!follows_calls) {
            report_failed(reader->workload, reader->position, status, reader->calls);
        } else if (failures.count++ == 0) {
            failures.first = reader->position;
            snprintf(failures.reason, sizeof failures.reason, "%s", shoal_last_error());
        }
    }
    if (follows_calls) note_what_is_left_out(reader, format, &failures);
}

/* One pass finds the formats, and one more reads each. */
static shoal_status read_formats(struct log_reader *reader, struct repeats *repeats)
{
    FILE *file = reader->lines.file;
    const char *name = reader->position.file;
    const off_t start = ftello(file);
    unsigned formats;
    TRY(find_formats(reader, &formats));
    const bool has_layers = __builtin_popcount(formats % (1U << LAYER_COUNT)) > 1;
    for (int format = 0; format < FORMAT_COUNT; format++) {
        if (!(formats >> format & 1)) continue;
        if (fseeko(file, start, SEEK_SET) != 0) return fail(shoal_status_invalid_value, "%s: %m", name);
        reader->lines = (struct lines){.file = file};
        reader->workload->repeats = has_layers && format < LAYER_COUNT ? repeats : NULL;
        start_layer(repeats);
        read_format(reader, &FORMATS[format], repeats->layer == 1);
        end_cublas_log(reader);
    }
    TRY(check_end(&reader->lines, name));
    if (reader->has_calls) return shoal_status_success;
    return fail(shoal_status_invalid_value,
                "%s holds no call: no bench line, trace line, YAML entry or record of cuBLAS or cuSOLVER",
                name);
}

shoal_status read_log_file(struct workload *workload, FILE *file, const char *name)
{
    struct log_reader *reader = calloc(1, sizeof *reader);
    if (!reader) return out_of_memory();
    reader->workload = workload;
    reader->position.file = name;
    reader->lines.file = file;

    struct repeats repeats = {0};
    const shoal_status status = read_formats(reader, &repeats);
    workload->repeats = NULL;
    free_repeats(&repeats);
    free_set(&reader->handles, free);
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
