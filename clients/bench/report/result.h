/* What was measured of one distinct case. */
#pragma once

#include "read/workload.h"
#include "run/cost.h"
#include "run/verify.h"

/* Of the vendor's fastest way. */
struct vendor_time {
    double us; /* NaN where the vendor was not timed */
    const char *way;
    bool is_loop; /* the vendor has no other way, so the speed-up would flatter us */
    char functions[96];
};

struct result {
    const struct workload_entry *entry;
    struct cost cost;
    double us; /* of one call */
    struct vendor_time vendor;
    struct verdict verdict; /* if is_verified */
    bool is_verified;
};

struct results {
    struct result *each;
    int64_t count;
    const char *vendor; /* its name, or null without --compare */
};

static inline double total_us(const struct result *result)
{
    return result->us * (double)result->entry->calls;
}

static inline double total_vendor_us(const struct result *result)
{
    return result->vendor.us * (double)result->entry->calls;
}

static inline double percent(double part, double whole)
{
    return whole > 0 ? 100 * part / whole : 0;
}

/* In units of 10^9 a second. */
static inline double rate(double amount, double us)
{
    return us > 0 ? amount / us / 1e3 : 0;
}

static inline bool is_wrong(const struct result *result)
{
    return result->is_verified && !result->verdict.worst.within_rounding;
}

/* A header line and a value line, as rocblas-bench prints them. */
struct column_choice {
    bool function, types, vendor;
};
void print_columns(FILE *out, const struct result *result, struct column_choice choice);

/* One tidy table: a row for each result, and the same columns for every routine. */
void print_table(FILE *out, const struct results *results);

/* Ranks the results by their share of the time, which reorders them. With several logs, it compares those
 * too. */
shoal_status print_summary(FILE *out, struct results *results, const struct workload *workload,
                           char *const *logs);

/* A row for each routine, of at least one result. */
shoal_status print_routines(FILE *out, const struct results *results);

/* The calls that were skipped, by cause, and those that were replayed on an assumption. */
void print_tallies(FILE *out, const struct workload *workload);

double sum_of_times(const struct results *results);

/* The name that -f takes. */
const char *bench_name(const struct bench_case *bench_case);
