#include "campaign.h"

#include <math.h>

#include "api/check.h"
#include "api/error.h"
#include "classes.h"
#include "fit.h"
#include "study.h"

/* One operation's part of the table. */
struct section {
    struct fit fits[TYPE_COUNT];
    struct row classes[TYPE_COUNT][MAX_VARIABLE_ROWS];
    int class_counts[TYPE_COUNT];
    int shapes;
    double loss, gain; /* sums of logarithms: against each shape's best, and against the tables in force */
};

/* Batches that are too large to time are taken to behave like the largest of their shape, if that was enough
 * to fill a device. Otherwise they would get the kernel of some other shape with as many columns. */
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

static shoal_status fit_type(const struct field *field, struct samples *samples, bool local,
                             struct section *section)
{
    struct fit *fit = &section->fits[field->type];
    const int measured = samples->count;
    if (!local) TRY(assume_deeper_batches(samples));
    TRY(fit_rows(field, samples->each, samples->count, local, fit));
    for (const struct sample *sample = samples->each; sample < samples->each + measured; sample++) {
        const double us = fitted_time(fit, sample);
        section->loss += log(us / sample->times.us[fastest(field, &sample->times)]);
        section->gain += log(sample->times.tables / us);
        section->shapes++;
    }
    return shoal_status_success;
}

static shoal_status tune_type(struct study *study, const struct workload *workload, struct section *section)
{
    const enum type type = study->field.type;
    TRY(workload ? study_workload(study, workload) : study_grid(study));
    TRY(fit_type(&study->field, workload ? &study->of_log : &study->known, workload != NULL, section));
    if (study->has_variable_call && !study->timings->foreign)
        return tune_classes(study->tuner, &study->field, section->classes[type],
                            &section->class_counts[type]);
    return shoal_status_success;
}

static void print_line(const struct row *row, FILE *table)
{
    print_row(row, table);
    fputc('\n', table);
}

/* The grid cannot tell what mix of sizes callers send, so it keeps the size classes of the first table that
 * is meant for this device. */
static void carry_over_classes(const struct tuning *tuning, const struct campaign *campaign, int operation,
                               FILE *table)
{
    bool found = false;
    for (int source = USER_TABLE; source <= DEVICE_TABLE && !found; source++)
        for (int i = 0; i < tuning->tables[source].count; i++) {
            struct row row = tuning->tables[source].rows[i];
            row.types &= campaign->types;
            if (!row.variable || (int)row.operation != operation || !row.types) continue;
            print_line(&row, table);
            found = true;
        }
}

static bool print_section(const struct section *section, const char *name, FILE *table)
{
    bool any = section->shapes > 0;
    if (any) {
        fprintf(table, "\n# %s, %d shape%s: on average %.1f%% slower than each shape's best variant\n", name,
                section->shapes, section->shapes == 1 ? "" : "s",
                100 * expm1(section->loss / section->shapes));
        fprintf(stderr, "%s: %.2f times as fast as with the tables that were in force\n", name,
                exp(section->gain / section->shapes));
    }
    struct row rows[TYPE_COUNT * MAX_FITTED_ROWS];
    const int count = merge_types(section->fits, rows);
    for (int i = 0; i < count; i++)
        print_line(&rows[i], table);
    for (enum type type = 0; type < TYPE_COUNT; type++)
        for (int i = 0; i < section->class_counts[type]; i++) {
            print_line(&section->classes[type][i], table);
            any = true;
        }
    return any;
}

static shoal_status tune_operation(struct tuner *tuner, const struct campaign *campaign, int operation,
                                   FILE *table, bool *has_rows)
{
    struct section section = {0};
    for (enum type type = 0; type < TYPE_COUNT; type++) {
        struct study study = {.tuner = tuner, .timings = &campaign->timings};
        gather_field(tuner, (enum operation)operation, type, &study.field);
        if (!is_chosen(campaign, operation, type) || study.field.count == 0) continue;
        const shoal_status status = tune_type(&study, campaign->workload, &section);
        free_study(&study);
        TRY(status);
    }
    if (!print_section(&section, operation_names[operation], table)) return shoal_status_success;
    *has_rows = true;
    if (!campaign->workload) carry_over_classes(tuning_of(tuner->rig.handle), campaign, operation, table);
    fflush(table);
    return shoal_status_success;
}

/* A row can only answer for a call that is one job. */
static void report_composite_calls(const struct tuner *tuner, const struct workload *workload)
{
    for (const struct tally *tally = workload->first; tally; tally = tally->next) {
        const struct call *call = &tally->bench_case.call;
        if (is_empty(call)) continue;
        const struct call_summary summary = summarize_call(tuner->rig.handle, call);
        if (summary.jobs > 1)
            report(workload, tally->first, "skipped",
                   "this call is several operations, which the grid tunes");
        else if (!is_tunable(summary.operation))
            report(workload, tally->first, "skipped", "only one variant can serve this call");
    }
}

shoal_status run_campaign(struct tuner *tuner, const struct campaign *campaign, FILE *table)
{
    if (campaign->workload) report_composite_calls(tuner, campaign->workload);
    if (campaign->timings.foreign)
        fprintf(stderr, "shoal-tune: %s is from another device, so its times are fitted and none is added\n",
                campaign->timings.path);
    fprintf(table, TABLE_HEADER "\n# Written by shoal-tune for: %s\n", campaign->timings.device);
    bool has_rows = false;
    for (int operation = 0; operation < OPERATION_COUNT; operation++)
        if (is_tunable(operation)) TRY(tune_operation(tuner, campaign, operation, table, &has_rows));
    if (has_rows) return shoal_status_success;
    return fail(shoal_status_invalid_value,
                "nothing to time: no call meets a variant of the chosen operations and types");
}
