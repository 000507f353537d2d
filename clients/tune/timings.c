#include "timings.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/error.h"
#include "files/output.h"
#include "read/lines.h"

#define TIMINGS_HEADER "shoal-timings 1: "

/* Where a line's sizes start, after its operation and type. Null if it has no such start. */
static char *after_subject(char *line, int *operation, unsigned *types)
{
    char name[16], letter[2];
    int length = 0;
    *types = 0;
    if (sscanf(line, "%15s %1s%n", name, letter, &length) != 2) return NULL;
    *operation = find_operation(name);
    return *operation >= 0 && parse_types(letter, types) ? line + length : NULL;
}

/* Files may be joined, so a header may come again. */
static shoal_status take_header(struct timings *timings, const struct lines *lines, const char *device)
{
    const bool is_other = strcmp(device, timings->device) != 0;
    if (timings->has_header && is_other)
        return fail(shoal_status_invalid_value,
                    "%s, line %ld starts the times of another device: keep them in another file",
                    timings->path, lines->number);
    timings->has_header = true;
    timings->foreign |= is_other;
    snprintf(timings->device, sizeof timings->device, "%s", device);
    return shoal_status_success;
}

static shoal_status survey_line(struct timings *timings, struct lines *lines)
{
    const off_t length = (off_t)strlen(lines->text);
    char *text = trim(lines->text);
    const bool is_header = starts_with(text, TIMINGS_HEADER), is_comment = !*text || *text == '#';
    const bool is_part_of_header = lines->unended && starts_with(TIMINGS_HEADER, text);
    int operation;
    unsigned types;
    if (!timings->has_header && !is_header && !is_part_of_header && (!is_comment || lines->unended))
        return fail(shoal_status_invalid_value, "%s exists, and is not a file of timings", timings->path);
    if (lines->too_long)
        return fail(shoal_status_invalid_value, "%s, line %ld is too long", timings->path, lines->number);

    if (lines->unended) {
        timings->cut_at = ftello(timings->file) - length;
        fprintf(stderr, "shoal-tune: %s, line %ld is not used: it has no newline, so it may be cut off\n",
                timings->path, lines->number);
    } else if (is_header) {
        return take_header(timings, lines, skip_blanks(text + strlen(TIMINGS_HEADER)));
    } else if (!is_comment && !after_subject(text, &operation, &types)) {
        fprintf(stderr, "shoal-tune: %s, line %ld is not used: it starts with no operation and type\n",
                timings->path, lines->number);
    }
    return shoal_status_success;
}

shoal_status open_timings(struct timings *timings, const char *path, const struct device *device)
{
    *timings = (struct timings){.path = path, .cut_at = -1};
    snprintf(timings->device, sizeof timings->device, "%s (%s, %d processors)", device->name,
             device->architecture, device->processors);
    if (!path) return shoal_status_success;
    timings->file = fopen(path, "r");
    if (!timings->file)
        return errno == ENOENT ? check_appendable(path)
                               : fail(shoal_status_invalid_value, "cannot read %s: %m", path);

    struct lines lines = {.file = timings->file};
    while (next_line(&lines))
        TRY(survey_line(timings, &lines));
    TRY(check_end(&lines, path));
    return timings->foreign ? shoal_status_success : check_appendable(path);
}

void close_timings(struct timings *timings)
{
    if (timings->file) fclose(timings->file);
}

static bool names_choice(const char *variant, const char *option, const struct kernel *kernel,
                         enum row_option wanted)
{
    return strcasecmp(variant, kernel->variant) == 0 && strcasecmp(option, option_names[wanted]) == 0;
}

/* Reads one time, such as "mma_64x64 chained=61.5". The line's `tables` is that of the tables of its day, so
 * the time of what today's tables choose goes to *chosen_us, if the line has it. */
static bool parse_time(const char *text, const struct candidates *candidates, struct sample *sample,
                       double *chosen_us)
{
    char variant[64], option[16] = "";
    const char *equals = strchr(text, '=');
    if (!equals || sscanf(text, " %63[^ \t=] %15[a-zA-Z]", variant, option) < 1) return false;
    char *end;
    const double us = strtod(equals + 1, &end);
    if (!(us > 0) || end[strspn(end, " \t")]) return false;

    if (strcasecmp(variant, "tables") == 0) sample->times.tables = us;
    const struct candidate chosen = choice_in_force(candidates, sample->measures);
    if (chosen.kernel && names_choice(variant, option, chosen.kernel, chosen.option)) *chosen_us = us;
    for (int i = 0; i < candidates->count; i++)
        if (names_choice(variant, option, candidates->each[i].kernel, candidates->each[i].option))
            sample->times.us[i] = us;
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
static bool parse_sample(char *text, const struct candidates *candidates, struct sample *sample)
{
    int64_t m, n, k, batch;
    if (!parse_size(&text, "m=", &m) || !parse_size(&text, "n=", &n) || !parse_size(&text, "k=", &k) ||
        !parse_size(&text, "batch=", &batch) || *text++ != ':')
        return false;
    measure_batch(m, n, k, batch, sample->measures);
    sample->times.tables = INFINITY;
    for (int i = 0; i < MAX_CANDIDATES; i++)
        sample->times.us[i] = INFINITY;
    double chosen_us = INFINITY;
    for (const char *time; (time = strsep(&text, ","));)
        if (!parse_time(time, candidates, sample, &chosen_us)) return false;
    if (sample->measures[BY_OUTPUTS] == 0 || isinf(sample->times.tables)) return false;
    if (isfinite(chosen_us)) sample->times.tables = chosen_us;
    return true;
}

shoal_status read_timings(const struct timings *timings, const struct candidates *candidates,
                          struct samples *samples)
{
    if (!timings->file) return shoal_status_success;
    if (fseeko(timings->file, 0, SEEK_SET) != 0)
        return fail(shoal_status_invalid_value, "cannot read %s again: %m", timings->path);
    struct lines lines = {.file = timings->file};
    while (next_line(&lines) && !lines.unended) {
        int operation;
        unsigned types;
        char *sizes = after_subject(lines.text, &operation, &types);
        if (!sizes || operation != (int)candidates->operation || types != 1U << candidates->type) continue;
        struct sample sample;
        if (!parse_sample(sizes, candidates, &sample))
            return fail(shoal_status_invalid_value,
                        "%s, line %ld is damaged; delete it to measure its shape again", timings->path,
                        lines.number);
        if (isfinite(sample.times.us[fastest(candidates, &sample.times)])) TRY(add_sample(samples, &sample));
    }
    return check_end(&lines, timings->path);
}

static void append_sample(struct line *line, const struct candidates *candidates, const struct sample *sample)
{
    const int64_t *measures = sample->measures;
    struct times left = sample->times;
    append(line, "%s %c m=%" PRId64 " n=%" PRId64 " k=%" PRId64 " batch=%" PRId64 ": tables=%.1f",
           operations[candidates->operation].name, type_letter(candidates->type), measures[BY_M],
           measures[BY_N], measures[BY_K], measures[BY_BATCH], left.tables);
    for (int i = fastest(candidates, &left); isfinite(left.us[i]); i = fastest(candidates, &left)) {
        const struct candidate *candidate = &candidates->each[i];
        append(line, ", %s%s%s=%.1f", candidate->kernel->variant, candidate->option == NO_OPTION ? "" : " ",
               option_names[candidate->option], left.us[i]);
        left.us[i] = INFINITY;
    }
    append(line, "\n");
}

shoal_status write_timing(struct timings *timings, const struct candidates *candidates,
                          const struct sample *sample)
{
    if (!timings->path) return shoal_status_success;
    /* Given a newline, a line that was cut off would pass for a whole one. */
    if (timings->cut_at >= 0 && truncate(timings->path, timings->cut_at) != 0)
        return fail(shoal_status_invalid_value, "cannot remove the last line of %s: %m", timings->path);
    timings->cut_at = -1;

    struct line line = {0};
    if (!timings->has_header) append(&line, TIMINGS_HEADER "%s\n", timings->device);
    append_sample(&line, candidates, sample);
    TRY(append_to_file(timings->path, line.text));
    timings->has_header = true;
    return shoal_status_success;
}
