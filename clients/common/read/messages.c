/* Tells the user of calls that do not run as they were given. workload.h declares these. */
#include <errno.h>
#include <string.h>

#include "read/workload.h"

void report(const struct workload *workload, struct position position, const char *kind, const char *message)
{
    FILE *out = workload->messages ? workload->messages : stderr;
    if (position.file)
        fprintf(out, "%s:%ld: %s: %s\n", position.file, position.line, kind, message);
    else
        fprintf(out, "%s: %s: %s\n", program_invocation_short_name, kind, message);
}

void report_call(const struct workload *workload, const struct workload_entry *entry, const char *kind,
                 const char *message)
{
    struct line command, line = {0};
    format_case(&command, &entry->bench_case);
    append_text(&line, message);
    if (!entry->first.file) append(&line, ":%s", strchr(command.text, ' '));
    report(workload, entry->first, kind, line.text);
}

/* A model in half precision has a million calls that are skipped for one cause. */
enum { MOST_REPORTS_OF_A_CAUSE = 100 };

void report_failed(struct workload *workload, struct position position, shoal_status status, int64_t calls)
{
    if (status == shoal_status_invalid_value) {
        workload->errors++;
        report(workload, position, "malformed or cut off", shoal_last_error());
        return;
    }
    const bool is_rejected = status == shoal_status_invalid_size || status == shoal_status_invalid_pointer;
    const char *cause = is_rejected ? "the library rejects the arguments" : shoal_last_error();
    const int64_t count = add_to_tally(&workload->skips, cause, calls);
    workload->skipped++;
    if (count <= MOST_REPORTS_OF_A_CAUSE)
        report(workload, position, is_rejected ? "skipped, rejected" : "skipped", shoal_last_error());
    else if (count == MOST_REPORTS_OF_A_CAUSE + 1)
        report(workload, position, "skipped, and from here on only counted", cause);
}

void report_assumption(struct workload *workload, struct position position, const char *assumption)
{
    if (assumption && add_to_tally(&workload->assumptions, assumption, 1) == 1)
        report(workload, position, "assumed", assumption);
}
