#include "sampling.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "call/check.h"
#include "comparison.h"
#include "grid.h"

/* The tables' choice has been timed twice: through the tables, and as a candidate. One time stands for both,
 * or noise could make it slower than itself. */
static void use_one_time_for_choice(const struct candidates *candidates, struct sample *sample)
{
    const struct candidate chosen = choice_in_force(candidates, sample->measures);
    for (int i = 0; i < candidates->count; i++)
        if (candidates->each[i].kernel == chosen.kernel && candidates->each[i].option == chosen.option &&
            isfinite(sample->times.us[i]))
            sample->times.tables = sample->times.us[i];
}

/* Times the shape and adds it to `known`, unless it is there already or cannot be timed. */
static shoal_status measure(struct sampling *sampling, const struct bench_case *bench_case,
                            struct sample *sample, uint64_t selected)
{
    selected &= able_candidates(&sampling->candidates, sample->measures[BY_M], sample->measures[BY_N], false);
    if (!selected || sampling->timings->foreign || find_sample(&sampling->known, sample->measures))
        return shoal_status_success;
    const shoal_status status =
        time_candidates(sampling->tuner, bench_case, &sampling->candidates, selected, &sample->times);
    if (status == shoal_status_memory_error) {
        fprintf(stderr, "shoal-tune: left out a call of %s: %s\n", function_name(&bench_case->call).text,
                shoal_last_error());
        return shoal_status_success;
    }
    TRY(status);
    if (isinf(sample->times.tables) ||
        isinf(sample->times.us[fastest(&sampling->candidates, &sample->times)]))
        return shoal_status_success;
    TRY(write_timing(sampling->timings, &sampling->candidates, sample));
    use_one_time_for_choice(&sampling->candidates, sample);
    return add_sample(&sampling->known, sample);
}

static double distance(const struct sample *a, const struct sample *b)
{
    double sum = 0;
    for (enum measure measure = BY_M; measure <= BY_BATCH; measure++)
        sum += fabs(log((1.0 + (double)a->measures[measure]) / (1.0 + (double)b->measures[measure])));
    return sum;
}

static uint64_t candidates_with(const struct candidates *candidates, const struct kernel *kernel)
{
    uint64_t found = 0;
    for (int i = 0; i < candidates->count; i++)
        if (candidates->each[i].kernel == kernel) found |= UINT64_C(1) << i;
    return found;
}

uint64_t plausible_candidates(const struct sampling *sampling, const struct sample *sample)
{
    const double nearby = 1.5; /* times the least distance */
    const struct candidates *candidates = &sampling->candidates;
    const struct sample *known = sampling->known.each, *end = known + sampling->known.count;
    if (sampling->known.count == 0) return UINT64_MAX;
    double least = INFINITY;
    for (const struct sample *other = known; other < end; other++)
        least = fmin(least, distance(other, sample));

    const struct menu *menu =
        &tuning_of(sampling->tuner->context.handle)->menus[candidates->operation][candidates->type][false];
    const struct choice *choice = choose(menu, sample->measures);
    uint64_t plausible = choice ? candidates_with(candidates, kernels[choice->kernel]) : 0;
    for (const struct sample *other = known; other < end; other++) {
        if (distance(other, sample) > nearby * least) continue;
        const double bound = 2 * other->times.us[fastest(candidates, &other->times)];
        for (int i = 0; i < candidates->count; i++)
            if (other->times.us[i] < bound)
                plausible |= candidates_with(candidates, candidates->each[i].kernel);
    }
    return plausible;
}

shoal_status sample_grid(struct sampling *sampling)
{
    const struct candidates *candidates = &sampling->candidates;
    TRY(read_timings(sampling->timings, candidates, &sampling->known));
    struct grid_point points[MAX_GRID_POINTS];
    const int count =
        lay_out_grid(candidates->operation, candidates->type, sampling->tuner->shape_bytes, points);
    for (const struct grid_point *point = points; point < points + count; point++) {
        const struct bench_case bench_case = case_at(candidates->operation, candidates->type, *point);
        struct sample sample;
        measure_batch(point->m, point->n, point->k, point->batch, sample.measures);
        const double bytes =
            problem_bytes(candidates->operation, candidates->type, *point) * (double)point->batch;
        const bool is_large = bytes > 3 * sampling->tuner->shape_bytes;
        TRY(measure(sampling, &bench_case, &sample,
                    is_large ? plausible_candidates(sampling, &sample) : UINT64_MAX));
    }
    return shoal_status_success;
}

static shoal_status sample_call(struct sampling *sampling, const struct workload *workload,
                                const struct workload_entry *entry)
{
    const struct bench_case *bench_case = &entry->bench_case;
    const struct call_summary summary =
        summarize_call(queue_of(sampling->tuner->context.handle), &bench_case->call);
    if (summary.jobs != 1 || summary.operation != sampling->candidates.operation) return shoal_status_success;
    if (bench_case->call.layout == VBATCHED) {
        sampling->has_variable_call = true;
        return shoal_status_success;
    }
    struct sample sample;
    for (int i = 0; i < MEASURE_COUNT; i++)
        sample.measures[i] = summary.measures[i];
    TRY(measure(sampling, bench_case, &sample, UINT64_MAX));
    const struct sample *known = find_sample(&sampling->known, sample.measures);
    if (known) return add_sample(&sampling->of_log, known);
    report_call(workload, entry, "skipped",
                sampling->timings->foreign ? "the timings of the other device lack this shape"
                                           : "none of the chosen variants could be timed on it");
    return shoal_status_success;
}

shoal_status sample_workload(struct sampling *sampling, const struct workload *workload)
{
    TRY(read_timings(sampling->timings, &sampling->candidates, &sampling->known));
    for (const struct workload_entry *entry = workload->first; entry; entry = entry->next) {
        const struct call *call = &entry->bench_case.call;
        if (call->type == sampling->candidates.type && !is_empty(call))
            TRY(sample_call(sampling, workload, entry));
    }
    return shoal_status_success;
}

void free_sampling(struct sampling *sampling)
{
    free(sampling->known.each);
    free(sampling->of_log.each);
}
