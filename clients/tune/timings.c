#include "timings.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "api/error.h"

#define TIMINGS_HEADER "shoal-timings 1: "

enum { MAX_LINE = 8192 };

static shoal_status flush(const struct timings *timings)
{
    if (timings->file && fflush(timings->file) == 0 && !ferror(timings->file)) return shoal_status_success;
    return fail(shoal_status_invalid_value, "cannot use %s: %s", timings->path, strerror(errno));
}

static bool read_line(FILE *file, char line[MAX_LINE])
{
    if (!fgets(line, MAX_LINE, file)) return false;
    line[strcspn(line, "\r\n")] = '\0';
    return true;
}

shoal_status open_timings(struct timings *timings, const char *path, const struct device *device)
{
    *timings = (struct timings){.path = path};
    snprintf(timings->device, sizeof timings->device, "%s (%s, %d processors)", device->name,
             device->architecture, device->processors);
    if (!path) return shoal_status_success;
    timings->file = fopen(path, "a+");
    TRY(flush(timings));

    char line[MAX_LINE];
    if (!read_line(timings->file, line)) {
        fprintf(timings->file, TIMINGS_HEADER "%s\n", timings->device);
        return flush(timings);
    }
    const char *header = strstr(line, TIMINGS_HEADER);
    if (!header) return fail(shoal_status_invalid_value, "%s exists, and is not a file of timings", path);
    const char *measured_on = header + strlen(TIMINGS_HEADER);
    timings->foreign = strcmp(measured_on, timings->device) != 0;
    snprintf(timings->device, sizeof timings->device, "%.*s", (int)sizeof timings->device - 1, measured_on);
    return shoal_status_success;
}

void close_timings(struct timings *timings)
{
    if (timings->file) fclose(timings->file);
}

shoal_status add_sample(struct samples *samples, const struct sample *sample)
{
    if (samples->count == samples->capacity) {
        const int capacity = 2 * samples->capacity + 64;
        struct sample *each = realloc(samples->each, (size_t)capacity * sizeof *each);
        if (!each) return out_of_memory();
        samples->each = each;
        samples->capacity = capacity;
    }
    samples->each[samples->count++] = *sample;
    return shoal_status_success;
}

const struct sample *find_sample(const struct samples *samples, const int64_t measures[MEASURE_COUNT])
{
    for (int i = 0; i < samples->count; i++)
        if (memcmp(samples->each[i].measures, measures, sizeof samples->each[i].measures) == 0)
            return &samples->each[i];
    return NULL;
}

/* "mma_64x64 chained=61.5" */
static bool parse_time(const char *text, const struct field *field, struct times *times)
{
    char variant[64], option[16] = "";
    const char *equals = strchr(text, '=');
    if (!equals || sscanf(text, " %63[^ =] %15[a-z]", variant, option) < 1) return false;
    char *end;
    const double us = strtod(equals + 1, &end);
    if (!(us > 0) || end[strspn(end, " \t")]) return false;

    if (strcmp(variant, "tables") == 0) times->tables = us;
    for (int i = 0; i < field->count; i++)
        if (strcmp(variant, field->candidates[i].kernel->variant) == 0 &&
            strcmp(option, option_names[field->candidates[i].option]) == 0)
            times->us[i] = us;
    return true;
}

static bool parse_size(char **text, const char *label, int64_t *size)
{
    *text += strspn(*text, " \t");
    if (strncmp(*text, label, strlen(label)) != 0) return false;
    *size = strtoll(*text + strlen(label), text, 10);
    return *size >= 0;
}

/* The line after its operation and type. */
static bool parse_sample(char *text, const struct field *field, struct sample *sample)
{
    int64_t m, n, k, batch;
    if (!parse_size(&text, "m=", &m) || !parse_size(&text, "n=", &n) || !parse_size(&text, "k=", &k) ||
        !parse_size(&text, "batch=", &batch) || *text++ != ':')
        return false;
    measure_batch(m, n, k, batch, sample->measures);
    sample->times.tables = INFINITY;
    for (int i = 0; i < MAX_CANDIDATES; i++)
        sample->times.us[i] = INFINITY;
    for (const char *time; (time = strsep(&text, ","));)
        if (!parse_time(time, field, &sample->times)) return false;
    return sample->measures[BY_OUTPUTS] > 0 && isfinite(sample->times.tables);
}

shoal_status read_timings(const struct timings *timings, const struct field *field, struct samples *samples)
{
    if (!timings->file) return shoal_status_success;
    char subject[16], line[MAX_LINE];
    const int length = snprintf(subject, sizeof subject, "%s %c ", operation_names[field->operation],
                                type_letter(field->type));
    rewind(timings->file);
    for (int number = 1; read_line(timings->file, line); number++) {
        if (strncmp(line, subject, (size_t)length) != 0) continue;
        struct sample sample;
        if (!parse_sample(line + length, field, &sample))
            return fail(shoal_status_invalid_value,
                        "%s, line %d is damaged; delete it to measure its shape again", timings->path,
                        number);
        if (isfinite(sample.times.us[fastest(field, &sample.times)])) TRY(add_sample(samples, &sample));
    }
    return shoal_status_success;
}

shoal_status write_timing(const struct timings *timings, const struct field *field,
                          const struct sample *sample)
{
    if (!timings->file) return shoal_status_success;
    const int64_t *measures = sample->measures;
    struct times left = sample->times;
    fprintf(timings->file, "%s %c m=%" PRId64 " n=%" PRId64 " k=%" PRId64 " batch=%" PRId64 ": tables=%.1f",
            operation_names[field->operation], type_letter(field->type), measures[BY_M], measures[BY_N],
            measures[BY_K], measures[BY_BATCH], left.tables);
    for (int i = fastest(field, &left); isfinite(left.us[i]); i = fastest(field, &left)) {
        const struct candidate *candidate = &field->candidates[i];
        fprintf(timings->file, ", %s%s%s=%.1f", candidate->kernel->variant,
                candidate->option == NO_OPTION ? "" : " ", option_names[candidate->option], left.us[i]);
        left.us[i] = INFINITY;
    }
    fputc('\n', timings->file);
    return flush(timings);
}
