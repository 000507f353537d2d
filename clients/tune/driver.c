#include "driver.h"

#include <math.h>

#include "base/error.h"
#include "call/check.h"
#include "classes.h"
#include "fit.h"
#include "merge.h"
#include "new_table.h"
#include "sampling.h"

/* What has been found for one operation, in all types. */
struct section {
    struct fit fits[TYPE_COUNT];
    struct row classes[TYPE_COUNT][MAX_VARIABLE_ROWS];
    int class_counts[TYPE_COUNT];
    int shapes, shapes_without_row;
    /* Sums of logarithms of ratios: our time over the best, and that of the tables in force over ours. */
    double loss, gain;
};

/* Adds, for each shape's largest batch that fills the device, a copy with 16 times the problems and the same
 * times. Such batches are too large to time, and without a sample they would get the kernel of some other
 * shape with as many columns. */
static shoal_status assume_deeper_batches(struct samples *samples)
{
    enum { FILLING_BATCH = 256, DEEPER = 16 };
    const int measured = samples->count;
    for (int i = 0; i < measured; i++) {
        struct sample sample = samples->each[i];
        int64_t *own = sample.measures;
        bool deepest = own[BY_BATCH] >= FILLING_BATCH && own[BY_BATCH] <= INT32_MAX;
        for (int j = 0; j < measured && deepest; j++) {
            const int64_t *other = samples->each[j].measures;
            deepest = other[BY_M] != own[BY_M] || other[BY_N] != own[BY_N] || other[BY_K] != own[BY_K] ||
                      other[BY_BATCH] <= own[BY_BATCH];
        }
        if (!deepest) continue;
        measure_batch(own[BY_M], own[BY_N], own[BY_K], DEEPER * own[BY_BATCH], own);
        TRY(add_sample(samples, &sample));
    }
    return shoal_status_success;
}

static shoal_status fit_type(const struct candidates *candidates, struct samples *samples, bool local,
                             struct section *section)
{
    struct fit *fit = &section->fits[candidates->type];
    const int measured = samples->count;
    if (!local) TRY(assume_deeper_batches(samples));
    TRY(fit_rows(candidates, samples->each, samples->count, local, fit));
    for (const struct sample *sample = samples->each; sample < samples->each + measured; sample++) {
        const double us = fitted_time(fit, sample);
        section->loss += log(us / best_time(sample));
        section->gain += log(sample->times.tables / us);
        section->shapes++;
        section->shapes_without_row += !has_row(fit, sample);
    }
    return shoal_status_success;
}

static shoal_status tune_type(struct sampling *sampling, const struct workload *workload,
                              struct section *section)
{
    const enum type type = sampling->candidates.type;
    TRY(workload ? sample_workload(sampling, workload) : sample_grid(sampling));
    TRY(fit_type(&sampling->candidates, workload ? &sampling->of_log : &sampling->known, workload != NULL,
                 section));
    if (sampling->has_variable_call && !sampling->timings->foreign && sampling->candidates.count > 0)
        return tune_classes(sampling->tuner, &sampling->candidates, section->classes[type],
                            &section->class_counts[type]);
    return shoal_status_success;
}

static shoal_status write_section(const struct section *section, const char *name, struct new_table *table)
{
    if (section->shapes > 0) {
        fprintf(table->out, "\n# %s, %d shape%s: on average %.1f%% slower than each shape's best variant\n",
                name, section->shapes, section->shapes == 1 ? "" : "s",
                100 * expm1(section->loss / section->shapes));
        fprintf(stderr, "%s: %.2f times as fast as with the tables that were in force\n", name,
                exp(section->gain / section->shapes));
    }
    if (section->shapes_without_row > 0)
        fprintf(stderr, "%s: no row for %d of the shapes, which keep the tables in force\n", name,
                section->shapes_without_row);
    struct row rows[TYPE_COUNT * MAX_FITTED_ROWS];
    const int count = merge_types(section->fits, rows);
    for (int i = 0; i < count; i++)
        TRY(write_row(table, &rows[i]));
    for (enum type type = 0; type < TYPE_COUNT; type++)
        for (int i = 0; i < section->class_counts[type]; i++)
            TRY(write_row(table, &section->classes[type][i]));
    return shoal_status_success;
}

static shoal_status tune_operation(struct tuner *tuner, struct driver *driver, int operation,
                                   struct new_table *table, bool *has_times)
{
    struct section section = {0};
    for (enum type type = 0; type < TYPE_COUNT; type++) {
        struct sampling sampling = {.tuner = tuner, .timings = &driver->timings};
        gather_candidates(tuner, (enum operation)operation, type, &sampling.candidates);
        if (driver->timings.foreign) sampling.candidates.in_force = NULL;
        if (!is_chosen(driver, operation, type)) continue;
        const shoal_status status = tune_type(&sampling, driver->workload, &section);
        free_sampling(&sampling);
        TRY(status);
        *has_times |= section.shapes + section.class_counts[type] > 0;
    }
    TRY(write_section(&section, operations[operation].name, table));
    /* The grid cannot tell what mix of sizes callers send, so it keeps the size classes that it finds. */
    if (!driver->workload && section.shapes > 0)
        TRY(copy_size_classes(table, tuning_of(tuner->context.handle), operation, driver->types));
    fflush(table->out);
    return shoal_status_success;
}

/* Why no time will be taken of the call as it stands, or null. */
static const char *reason_to_skip(const struct tuner *tuner, const struct driver *driver,
                                  const struct call *call)
{
    if (is_empty(call)) return "this call has no work";
    const struct call_summary summary = summarize_call(queue_of(tuner->context.handle), call);
    if (summary.jobs > 1) return "this call is several operations, which the grid tunes";
    if (!is_tunable(summary.operation)) return "only one variant can serve this call";
    if (!is_chosen(driver, summary.operation, call->type))
        return "--operation or --type leaves this call out";
    if (call->layout != VBATCHED) return NULL;
    if (driver->timings.foreign) return "the timings of another device hold no variable sizes";
    struct candidates candidates;
    gather_candidates(tuner, summary.operation, call->type, &candidates);
    return candidates.count == 0
               ? "no variant that --variant matches can serve this call"
               : "its own sizes are not timed; the size classes of its operation are, on drawn sizes";
}

static shoal_status write_table(struct tuner *tuner, struct driver *driver, struct new_table *table)
{
    fprintf(table->out, TABLE_HEADER "\n# Written by shoal-tune for: %s\n", driver->timings.device);
    bool has_times = false;
    for (int operation = 0; operation < OPERATION_COUNT; operation++)
        if (is_tunable(operation)) TRY(tune_operation(tuner, driver, operation, table, &has_times));
    if (has_times) return copy_remaining_rows(table, &tuning_of(tuner->context.handle)->tables[USER_TABLE]);
    return fail(shoal_status_invalid_value,
                "nothing to time: no call meets a variant of the chosen operations and types");
}

shoal_status run_driver(struct tuner *tuner, struct driver *driver, FILE *out)
{
    for (const struct workload_entry *entry = driver->workload ? driver->workload->first : NULL; entry;
         entry = entry->next) {
        const char *reason = reason_to_skip(tuner, driver, &entry->bench_case.call);
        if (reason) report_call(driver->workload, entry, "skipped", reason);
    }
    if (driver->timings.foreign)
        fprintf(stderr, "shoal-tune: %s is from another device, so its times are fitted and none is added\n",
                driver->timings.path);
    struct new_table table = {.out = out};
    const shoal_status status = write_table(tuner, driver, &table);
    free_new_table(&table);
    return status;
}
