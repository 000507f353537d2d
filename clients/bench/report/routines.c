/* Totals for each routine, weighted by call counts. result.h declares this. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "report/result.h"

/* A routine's calls are summed apart by their baseline, so that a row's two times are of the same calls. */
enum baseline { FAIR, ONLY_A_LOOP, NOT_COMPARED };

struct total {
    char name[48];
    enum baseline baseline;
    int64_t distinct;
    double calls, us, vendor_us;
};

static int by_falling_time(const void *left, const void *right)
{
    const struct total *a = left, *b = right;
    return (a->us < b->us) - (a->us > b->us);
}

static int64_t sum_up(const struct results *results, struct total *totals)
{
    int64_t count = 0;
    for (const struct result *result = results->each; result < results->each + results->count; result++) {
        const struct call *call = &result->entry->bench_case.call;
        const char *name = describe(call)->typed_names[call->type];
        const enum baseline baseline = isnan(result->vendor.us) ? NOT_COMPARED
                                       : result->vendor.is_loop ? ONLY_A_LOOP
                                                                : FAIR;
        struct total *total = totals;
        while (total < totals + count && (total->baseline != baseline || strcmp(total->name, name) != 0))
            total++;
        if (total == totals + count) {
            totals[count++] = (struct total){.baseline = baseline};
            snprintf(total->name, sizeof total->name, "%s", name);
        }
        total->distinct++;
        total->calls += (double)result->entry->calls;
        total->us += total_us(result);
        total->vendor_us += total_vendor_us(result);
    }
    return count;
}

static void print_vendor_columns(FILE *out, const struct total *total)
{
    if (total->baseline == NOT_COMPARED)
        fprintf(out, " %11s %11s %8s", "-", "-", "-");
    else
        fprintf(out, " %11.3f %11.3f %8.2f", total->vendor_us / 1e3, (total->vendor_us - total->us) / 1e3,
                total->vendor_us / total->us);
}

shoal_status print_routines(FILE *out, const struct results *results)
{
    struct total *totals = calloc(results->count, sizeof *totals);
    if (!totals) return out_of_memory();
    const int64_t count = sum_up(results, totals);
    qsort(totals, count, sizeof *totals, by_falling_time);

    const double all_us = sum_of_times(results);
    fprintf(out, "\n%6s %9s %9s %11s", "share", "calls", "distinct", "total ms");
    if (results->vendor) fprintf(out, " %8s ms %11s %8s", results->vendor, "saved ms", "speed-up");
    fputs("  routine\n", out);
    for (const struct total *total = totals; total < totals + count; total++) {
        fprintf(out, "%5.1f%% %9.0f %9" PRId64 " %11.3f", percent(total->us, all_us), total->calls,
                total->distinct, total->us / 1e3);
        if (results->vendor) print_vendor_columns(out, total);
        fprintf(out, "  %s%s\n", total->name, total->baseline == ONLY_A_LOOP ? " (against a loop)" : "");
    }
    free(totals);
    return shoal_status_success;
}
