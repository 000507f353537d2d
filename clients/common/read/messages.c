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
