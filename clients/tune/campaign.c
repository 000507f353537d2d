#include "campaign.h"

#include <math.h>
#include <stdlib.h>

#include "api/check.h"
#include "api/error.h"
#include "classes.h"
#include "fit.h"
#include "grid.h"

/* What is known so far of one operation and type. */
struct study {
    struct tuner *tuner;
    struct field field;
    struct sample *samples;
    int count;
    bool has_variable_sizes;
};

/* A case that does not fit the device is left out. */
static shoal_status study_case(struct study *study, const struct bench_case *bench_case)
{
    const struct call_summary summary = summarize_call(study->tuner->rig.handle, &bench_case->call);
    if (summary.jobs != 1 || summary.operation != study->field.operation) return shoal_status_success;
    const bool variable = bench_case->call.layout == VBATCHED;
    study->has_variable_sizes |= variable;
    if (variable && !study->tuner->listing) return shoal_status_success;

    struct sample *sample = &study->samples[study->count];
    for (int measure = 0; measure < MEASURE_COUNT; measure++)
        sample->measures[measure] = summary.measures[measure];
    const uint64_t able = able_candidates(&study->field, summary.measures[BY_M], variable);
    if (!able) return shoal_status_success;

    const shoal_status status = hold_contest(study->tuner, bench_case, &study->field, able, &sample->times);
    if (status == shoal_status_memory_error) {
        fprintf(stderr, "shoal-tune: left out a call of %s: %s\n", function_name(&bench_case->call).text,
                shoal_last_error());
        return shoal_status_success;
    }
    if (!variable) study->count++;
    return status;
}

static shoal_status study_grid(struct study *study)
{
    const struct field *field = &study->field;
    struct grid_point points[MAX_GRID_POINTS];
    const int count = lay_out_grid(field->operation, field->type, study->tuner->shape_bytes, points);
    for (int i = 0; i < count; i++) {
        const struct bench_case bench_case = case_at(field->operation, field->type, points[i]);
        TRY(study_case(study, &bench_case));
    }
    study->has_variable_sizes = field->operation != OP_TRTRI;
    return shoal_status_success;
}

static shoal_status study_workload(struct study *study, const struct workload *workload)
{
    for (const struct tally *tally = workload->first; tally; tally = tally->next) {
        const struct call *call = &tally->bench_case.call;
        if (call->type == study->field.type && !is_empty(call)) TRY(study_case(study, &tally->bench_case));
    }
    return shoal_status_success;
}

static void print_rows(const struct row *rows, int count, FILE *table)
{
    for (int i = 0; i < count; i++) {
        print_row(&rows[i], table);
        fputc('\n', table);
    }
}

static shoal_status write_fixed_rows(const struct study *study, bool local, FILE *table)
{
    struct fit fit;
    TRY(fit_rows(&study->field, study->samples, study->count, local, &fit));
    double loss = 0, gain = 0;
    for (const struct sample *sample = study->samples; sample < study->samples + study->count; sample++) {
        const double us = fitted_time(&fit, sample);
        loss += log(us / sample->times.us[fastest(&study->field, &sample->times)]) / study->count;
        gain += log(sample->times.tables / us) / study->count;
    }
    const char letter = type_letter(study->field.type), *name = operation_names[study->field.operation];
    fprintf(table, "# %c%s, %d shape%s: on average %.1f%% slower than each shape's best variant\n", letter,
            name, study->count, study->count == 1 ? "" : "s", 100 * expm1(loss));
    print_rows(fit.rows, fit.count, table);
    fprintf(stderr, "%c%s: %.2f times as fast as with the tables in force\n", letter, name, exp(gain));
    return shoal_status_success;
}

static shoal_status write_study(struct study *study, const struct workload *workload, FILE *table)
{
    TRY(workload ? study_workload(study, workload) : study_grid(study));
    struct row classes[MAX_VARIABLE_ROWS];
    int class_count = 0;
    if (study->has_variable_sizes) TRY(tune_classes(study->tuner, &study->field, classes, &class_count));

    if (study->count > 0 || class_count > 0) fputc('\n', table);
    if (study->count > 0) TRY(write_fixed_rows(study, workload != NULL, table));
    print_rows(classes, class_count, table);
    fflush(table);
    return shoal_status_success;
}

/* A row can only answer for a call that is one job. */
static void report_composite_calls(const struct tuner *tuner, const struct workload *workload)
{
    for (const struct tally *tally = workload->first; tally; tally = tally->next) {
        const struct call *call = &tally->bench_case.call;
        if (!is_empty(call) && summarize_call(tuner->rig.handle, call).jobs > 1)
            report(workload, tally->first, "skipped",
                   "this call is several operations, which the grid tunes");
    }
}

shoal_status run_campaign(struct tuner *tuner, const struct campaign *campaign, FILE *table)
{
    const struct workload *workload = campaign->workload;
    if (workload) report_composite_calls(tuner, workload);
    struct sample *samples =
        calloc((workload ? (size_t)workload->distinct : MAX_GRID_POINTS) + 1, sizeof *samples);
    if (!samples) return out_of_memory();

    const struct device *device = &tuner->rig.device;
    fprintf(table, TABLE_HEADER "\n# Written by shoal-tune on: %s (%s, %d processors)\n", device->name,
            device->architecture, device->processors);
    shoal_status status = shoal_status_success;
    bool timed_any = false;
    for (int operation = 0; operation < OPERATION_COUNT; operation++)
        for (enum type type = 0; type < TYPE_COUNT && status == shoal_status_success; type++) {
            if (!is_chosen(campaign, operation, type)) continue;
            struct study study = {.tuner = tuner, .samples = samples};
            gather_field(tuner, (enum operation)operation, type, &study.field);
            if (study.field.count > 0) status = write_study(&study, workload, table);
            timed_any |= study.count > 0 || study.has_variable_sizes;
        }
    free(samples);
    if (status != shoal_status_success || timed_any) return status;
    return fail(shoal_status_invalid_value,
                "nothing to time: no call meets a variant of the chosen operations and types");
}
