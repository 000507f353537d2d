#include "measure.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "api/internals.h"
#include "base/error.h"
#include "call/check.h"
#include "compare.h"

static void report_wrong(const struct workload *workload, const struct result *result)
{
    struct line line;
    char message[sizeof line.text + 64];
    format_case(&line, &result->entry->bench_case);
    snprintf(message, sizeof message, "problem %" PRId64 ", largest residual %g: %s",
             result->verdict.first_wrong, result->verdict.worst.largest, line.text);
    report(workload, result->entry->first, "WRONG RESULT", message);
}

static shoal_status measure_operands(const struct workload *workload, const struct operands *operands,
                                     struct vendor *vendor, struct result *result)
{
    const struct settings *settings = &result->entry->settings;
    result->cost = case_cost(&operands->bench_case);
    TRY(time_work(operands, LIBRARY_CALL, &settings->timing, &result->us));
    if (vendor) compare_with_vendor(workload, vendor, operands, result);
    result->is_verified = settings->verify && can_verify(&operands->bench_case);
    if (result->is_verified) return verify_work(operands, LIBRARY_CALL, &result->verdict);
    if (settings->verify)
        report_call(workload, result->entry, "not verified",
                    "a scalar is nan or infinite, or an output's increment is 0");
    return shoal_status_success;
}

static shoal_status measure(const struct workload *workload, struct device_context *context,
                            struct vendor *vendor, struct result *result)
{
    const struct workload_entry *entry = result->entry;
    struct operands operands;
    TRY(lend_workspace(context, entry->settings.workspace));
    TRY(set_up_operands(&operands, context, &entry->bench_case, entry->settings.initialization));
    const shoal_status status = measure_operands(workload, &operands, vendor, result);
    release_operands(&operands);
    return status;
}

/* The cursor goes back to the start of the line, so whatever comes next writes over it. */
static void show_progress(int64_t done, int64_t all)
{
    if (all == 1 || !isatty(STDERR_FILENO)) return;
    if (done < all)
        fprintf(stderr, "[%" PRId64 "/%" PRId64 "]\r", done + 1, all);
    else
        fputs("\033[K", stderr);
}

shoal_status measure_workload(struct workload *workload, struct device_context *context,
                              struct vendor *vendor, struct column_choice columns, struct results *results)
{
    *results = (struct results){calloc(workload->distinct + 1, sizeof *results->each),
                                .vendor = vendor ? vendor->kind->name : NULL};
    if (!results->each) return out_of_memory();
    int64_t done = 0;
    for (const struct workload_entry *entry = workload->first; entry; entry = entry->next) {
        struct result result = {.entry = entry,
                                .vendor = {.us = NAN, .way = ""},
                                .verdict = {.worst = {NAN, NAN}, .host_us = NAN}};
        show_progress(done++, workload->distinct);
        const shoal_status status = measure(workload, context, vendor, &result);
        if (status != shoal_status_success) {
            const bool is_skipped = status == shoal_status_memory_error && entry->first.file;
            ++*(is_skipped ? &workload->skipped : &workload->errors);
            if (is_skipped) add_to_tally(&workload->skips, "too large for the memory", entry->calls);
            report(workload, entry->first, is_skipped ? "skipped" : "failed", shoal_last_error());
            continue;
        }
        print_columns(stdout, &result, columns);
        fflush(stdout);
        if (is_wrong(&result)) report_wrong(workload, &result);
        results->each[results->count++] = result;
    }
    show_progress(done, workload->distinct);
    return shoal_status_success;
}

shoal_status explain_workload(const struct workload *workload, struct device_context *context)
{
    for (const struct workload_entry *entry = workload->first; entry; entry = entry->next) {
        struct line line;
        format_case(&line, &entry->bench_case);
        printf("\n%s\n", line.text);

        double complex storage[MAX_ARGUMENTS];
        const struct call call = stand_in_call(&entry->bench_case, storage);
        TRY(configure_handle(context->handle, &entry->bench_case));
        if (check_call(&call, pointer_mode(&entry->bench_case)) == shoal_status_continue)
            explain_call(queue_of(context->handle), &call, stdout);
        else
            puts("nothing to do");
    }
    return shoal_status_success;
}
