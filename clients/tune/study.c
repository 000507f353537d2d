#include "study.h"

#include <math.h>
#include <stdlib.h>

#include "api/check.h"
#include "api/error.h"
#include "grid.h"

/* The tables' choice has run twice, once as a candidate. Noise must not make it slower than itself. */
static void use_one_time_for_choice(const struct field *field, struct sample *sample)
{
    const struct candidate chosen = choice_in_force(field, sample->measures);
    for (int i = 0; i < field->count; i++)
        if (field->candidates[i].kernel == chosen.kernel && field->candidates[i].option == chosen.option &&
            isfinite(sample->times.us[i]))
            sample->times.tables = sample->times.us[i];
}

/* Leaves out a shape that is known, and a case that does not fit the device. */
static shoal_status measure(struct study *study, const struct bench_case *bench_case, struct sample *sample,
                            uint64_t entered)
{
    entered &= able_candidates(&study->field, sample->measures[BY_M], false);
    if (!entered || study->timings->foreign || find_sample(&study->known, sample->measures))
        return shoal_status_success;
    const shoal_status status =
        hold_contest(study->tuner, bench_case, &study->field, entered, &sample->times);
    if (status == shoal_status_memory_error) {
        fprintf(stderr, "shoal-tune: left out a call of %s: %s\n", function_name(&bench_case->call).text,
                shoal_last_error());
        return shoal_status_success;
    }
    TRY(status);
    if (isinf(sample->times.tables) || isinf(sample->times.us[fastest(&study->field, &sample->times)]))
        return shoal_status_success;
    TRY(write_timing(study->timings, &study->field, sample));
    use_one_time_for_choice(&study->field, sample);
    return add_sample(&study->known, sample);
}

static double distance(const struct sample *a, const struct sample *b)
{
    double sum = 0;
    for (enum measure measure = BY_M; measure <= BY_BATCH; measure++)
        sum += fabs(log((1.0 + (double)a->measures[measure]) / (1.0 + (double)b->measures[measure])));
    return sum;
}

static uint64_t candidates_with(const struct field *field, const struct kernel *kernel)
{
    uint64_t candidates = 0;
    for (int i = 0; i < field->count; i++)
        if (field->candidates[i].kernel == kernel) candidates |= UINT64_C(1) << i;
    return candidates;
}

uint64_t plausible_candidates(const struct study *study, const struct sample *sample)
{
    const double nearby = 1.5; /* times the least distance */
    const struct field *field = &study->field;
    const struct sample *known = study->known.each, *end = known + study->known.count;
    if (study->known.count == 0) return UINT64_MAX;
    double least = INFINITY;
    for (const struct sample *other = known; other < end; other++)
        least = fmin(least, distance(other, sample));

    const struct menu *menu =
        &tuning_of(study->tuner->rig.handle)->menus[field->operation][field->type][false];
    const struct choice *choice = choose(menu, sample->measures);
    uint64_t plausible = choice ? candidates_with(field, kernels[choice->kernel]) : 0;
    for (const struct sample *other = known; other < end; other++) {
        if (distance(other, sample) > nearby * least) continue;
        const double bound = 2 * other->times.us[fastest(field, &other->times)];
        for (int i = 0; i < field->count; i++)
            if (other->times.us[i] < bound) plausible |= candidates_with(field, field->candidates[i].kernel);
    }
    return plausible;
}

shoal_status study_grid(struct study *study)
{
    const struct field *field = &study->field;
    TRY(read_timings(study->timings, field, &study->known));
    struct grid_point points[MAX_GRID_POINTS];
    const int count = lay_out_grid(field->operation, field->type, study->tuner->shape_bytes, points);
    for (const struct grid_point *point = points; point < points + count; point++) {
        const struct bench_case bench_case = case_at(field->operation, field->type, *point);
        struct sample sample;
        measure_batch(point->m, point->n, point->k, point->batch, sample.measures);
        const double bytes = problem_bytes(field->operation, field->type, *point) * (double)point->batch;
        const bool is_large = bytes > 3 * study->tuner->shape_bytes;
        TRY(measure(study, &bench_case, &sample,
                    is_large ? plausible_candidates(study, &sample) : UINT64_MAX));
    }
    return shoal_status_success;
}

static shoal_status study_call(struct study *study, const struct workload *workload,
                               const struct tally *tally)
{
    const struct bench_case *bench_case = &tally->bench_case;
    const struct call_summary summary = summarize_call(study->tuner->rig.handle, &bench_case->call);
    if (summary.jobs != 1 || summary.operation != study->field.operation) return shoal_status_success;
    if (bench_case->call.layout == VBATCHED) {
        study->has_variable_call = true;
        return shoal_status_success;
    }
    struct sample sample;
    for (int i = 0; i < MEASURE_COUNT; i++)
        sample.measures[i] = summary.measures[i];
    TRY(measure(study, bench_case, &sample, UINT64_MAX));
    const struct sample *known = find_sample(&study->known, sample.measures);
    if (known) return add_sample(&study->of_log, known);
    report_call(workload, tally, "skipped",
                study->timings->foreign ? "the timings of the other device lack this shape"
                                        : "none of the chosen variants could be timed on it");
    return shoal_status_success;
}

shoal_status study_workload(struct study *study, const struct workload *workload)
{
    TRY(read_timings(study->timings, &study->field, &study->known));
    for (const struct tally *tally = workload->first; tally; tally = tally->next) {
        const struct call *call = &tally->bench_case.call;
        if (call->type == study->field.type && !is_empty(call)) TRY(study_call(study, workload, tally));
    }
    return shoal_status_success;
}

void free_study(struct study *study)
{
    free(study->known.each);
    free(study->of_log.each);
}
