#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "report/result.h"

double sum_of_times(const struct results *results)
{
    double us = 0;
    for (int64_t i = 0; i < results->count; i++)
        us += total_us(&results->each[i]);
    return us;
}

static int by_falling_time(const void *left, const void *right)
{
    const double a = total_us(left), b = total_us(right);
    return (a < b) - (a > b);
}

/* Without the program's name, so that a replay of this output does not take the row for a call. */
static void print_call(FILE *out, const struct result *result)
{
    struct line line;
    format_case(&line, &result->entry->bench_case);
    fprintf(out, "  %s%s\n", strchr(line.text, ' ') + 1, is_wrong(result) ? "  WRONG" : "");
}

static void print_ranking(FILE *out, const struct results *results)
{
    const double all_us = sum_of_times(results);
    fprintf(out, "\n%6s %9s %11s %10s %9s %8s", "share", "calls", "total ms", "us", "GFLOP/s", "GB/s");
    if (results->vendor) fprintf(out, " %7s us %8s  %-11s", results->vendor, "speed-up", "way");
    fputs("  call\n", out);
    for (const struct result *result = results->each; result < results->each + results->count; result++) {
        fprintf(out, "%5.1f%% %9" PRId64 " %11.3f %10.1f %9.5g %8.4g", percent(total_us(result), all_us),
                result->entry->calls, total_us(result) / 1e3, result->us,
                rate(result->cost.flops, result->us), rate(result->cost.bytes, result->us));
        if (results->vendor && isnan(result->vendor.us))
            fprintf(out, " %10s %8s  %-11s", "-", "-", "-");
        else if (results->vendor)
            fprintf(out, " %10.1f %8.2f  %-11s", result->vendor.us, result->vendor.us / result->us,
                    result->vendor.way);
        print_call(out, result);
    }
}

static double time_in_log(const struct results *results, int log)
{
    double us = 0;
    for (int64_t i = 0; i < results->count; i++)
        for (const struct log_count *in_log = results->each[i].entry->per_log; in_log && in_log->log >= log;
             in_log = in_log->next)
            if (in_log->log == log) us += results->each[i].us * (double)in_log->calls;
    return us;
}

/* With a log for each MPI rank, the slowest one sets the time of the run. */
static void print_imbalance(FILE *out, const struct results *results, int count, char *const *logs)
{
    const double all_us = sum_of_times(results);
    double most = 0;
    int slowest = 0;
    fprintf(out, "\n%6s %11s  log\n", "share", "total ms");
    for (int i = 0; i < count; i++) {
        const double us = time_in_log(results, i + 1);
        fprintf(out, "%5.1f%% %11.3f  %s\n", percent(us, all_us), us / 1e3, logs[i]);
        if (us > most) slowest = i;
        most = fmax(most, us);
    }
    if (most > 0)
        fprintf(out, "imbalance: %s takes %.2f times the mean of %d logs\n", logs[slowest],
                most * count / all_us, count);
}

static void print_totals(FILE *out, const struct results *results)
{
    double calls = 0, flops = 0, bytes = 0;
    for (const struct result *result = results->each; result < results->each + results->count; result++) {
        const double count = (double)result->entry->calls;
        calls += count;
        flops += count * result->cost.flops;
        bytes += count * result->cost.bytes;
    }
    const double us = sum_of_times(results);
    fprintf(out, "\ntotal: %.0f calls, %" PRId64 " distinct, %.3f ms, %.5g GFLOP/s, %.4g GB/s\n", calls,
            results->count, us / 1e3, rate(flops, us), rate(bytes, us));
}

struct comparison {
    int64_t distinct;
    double us, vendor_us, sum_of_logarithms;
};

static struct comparison compare_sums(const struct results *results, bool of_loops)
{
    struct comparison sums = {0};
    for (const struct result *result = results->each; result < results->each + results->count; result++) {
        if (isnan(result->vendor.us) || result->vendor.is_loop != of_loops) continue;
        sums.distinct++;
        sums.us += total_us(result);
        sums.vendor_us += total_vendor_us(result);
        sums.sum_of_logarithms += log(result->vendor.us / result->us);
    }
    return sums;
}

static void print_comparison(FILE *out, const struct results *results)
{
    const struct comparison fair = compare_sums(results, false), loops = compare_sums(results, true);
    if (fair.distinct > 0)
        fprintf(out,
                "%s: %.3f ms for %" PRId64 " of the distinct calls, overall speed-up %.2f\n"
                "saved: %.3f ms; geometric mean of those calls' speed-ups: %.2f\n",
                results->vendor, fair.vendor_us / 1e3, fair.distinct, fair.vendor_us / fair.us,
                (fair.vendor_us - fair.us) / 1e3, exp(fair.sum_of_logarithms / (double)fair.distinct));
    if (loops.distinct > 0)
        fprintf(out,
                "not in the speed-up: %" PRId64
                " of the distinct calls, for which %s has only a loop, %.3f ms against our %.3f\n",
                loops.distinct, results->vendor, loops.vendor_us / 1e3, loops.us / 1e3);
}

static void print_checks(FILE *out, const struct results *results, const struct workload *workload)
{
    double verified = 0, wrong = 0, unverified = 0;
    for (const struct result *result = results->each; result < results->each + results->count; result++) {
        if (result->entry->settings.verify)
            *(result->is_verified ? &verified : &unverified) += (double)result->entry->calls;
        if (is_wrong(result)) wrong += (double)result->entry->calls;
    }
    if (verified > 0) fprintf(out, "verified: %.0f calls right, %.0f wrong\n", verified - wrong, wrong);
    if (unverified > 0) fprintf(out, "not verified: %.0f calls\n", unverified);
    if (workload->skipped + workload->errors > 0)
        fprintf(out, "not run: %" PRId64 " skipped, %" PRId64 " with errors\n", workload->skipped,
                workload->errors);
}

static int by_falling_count(const void *left, const void *right)
{
    const struct cause *a = left, *b = right;
    return a->calls == b->calls ? strcmp(a->text, b->text) : a->calls < b->calls ? 1 : -1;
}

static void print_tally(FILE *out, const char *heading, struct tally tally)
{
    if (tally.count > 0) fprintf(out, "%s\n", heading);
    qsort(tally.causes, tally.count, sizeof *tally.causes, by_falling_count);
    for (const struct cause *cause = tally.causes; cause < tally.causes + tally.count; cause++)
        fprintf(out, "%9" PRId64 "  %s\n", cause->calls, cause->text);
}

void print_tallies(FILE *out, const struct workload *workload)
{
    print_tally(out, "skipped, by cause:", workload->skips);
    print_tally(out, "assumed:", workload->assumptions);
}

shoal_status print_summary(FILE *out, struct results *results, const struct workload *workload,
                           char *const *logs)
{
    qsort(results->each, results->count, sizeof *results->each, by_falling_time);
    if (results->count > 0) print_ranking(out, results);
    if (workload->log > 1) print_imbalance(out, results, workload->log, logs);
    if (results->count > 0) TRY(print_routines(out, results));
    print_totals(out, results);
    print_comparison(out, results);
    print_checks(out, results, workload);
    print_tallies(out, workload);
    return shoal_status_success;
}
