#include "comparison.h"

#include <math.h>

#include "base/error.h"
#include "fingerprint.h"
#include "run/verify.h"
#include "scratch/scratch.h"

struct comparison {
    struct tuner *tuner;
    struct operands operands;
    struct fingerprint fingerprint;
    double best_us;
    struct call_summary best; /* of the candidate with that time */
};

/* Judges the result that the last call left. A check on the host costs many times more than the timing, so a
 * result that agrees with one that has passed it need not repeat it. */
static shoal_status check_result(struct comparison *comparison, bool *right)
{
    TRY(take_fingerprint(&comparison->fingerprint, right));
    if (*right) return shoal_status_success;
    struct verdict verdict;
    TRY(verify_work(&comparison->operands, LIBRARY_CALL, &verdict));
    *right = verdict.first_wrong < 0;
    if (*right) trust_fingerprint(&comparison->fingerprint);
    return shoal_status_success;
}

static void report_wrong(struct comparison *comparison, struct candidate candidate)
{
    struct line line = {0};
    format_case(&line, &comparison->operands.bench_case);
    fprintf(stderr, "shoal-tune: wrong result from %s %s: %s\n",
            candidate.kernel ? candidate.kernel->name : "the tables' choice", option_names[candidate.option],
            line.text);
    comparison->tuner->wrong_results++;
}

static struct call_summary summary_of(const struct comparison *comparison)
{
    return summarize_call(queue_of(comparison->tuner->context.handle), &comparison->operands.call);
}

/* Allocates the scratch beforehand, or that would count in the time of a candidate's only run. */
static shoal_status ready_scratch(const struct comparison *comparison)
{
    struct queue *queue = queue_of(comparison->tuner->context.handle);
    void *scratch;
    TRY(acquire_scratch(&queue->scratch, queue->stream, summary_of(comparison).scratch_bytes, &scratch));
    return release_scratch(&queue->scratch, queue->stream);
}

/* Every run finds the caches cold. Only a kernel that may be the fastest runs more than once. */
static shoal_status time_forced(struct comparison *comparison, struct candidate candidate, double *us)
{
    enum { REPEATS = 3, JITTER_US = 2 };
    TRY(ready_scratch(comparison));
    TRY(time_work(&comparison->operands, LIBRARY_CALL, &(struct timing){0, 1, true}, us));

    bool right;
    TRY(check_result(comparison, &right));
    if (!right) {
        report_wrong(comparison, candidate);
        *us = INFINITY;
        return shoal_status_success;
    }
    if (*us < 1.2 * comparison->best_us + JITTER_US)
        TRY(time_work(&comparison->operands, LIBRARY_CALL, &(struct timing){0, REPEATS, true}, us));
    if (*us < comparison->best_us) {
        comparison->best_us = *us;
        comparison->best = summary_of(comparison);
    }
    return shoal_status_success;
}

/* Whether the forced candidate's plan is so much worse than the best one's that it is not worth running. It
 * leaves the device almost idle, or cuts the work into far smaller pieces. A few such runs would take longer
 * than the rest of the grid. */
static bool is_far_from_best(const struct comparison *comparison)
{
    enum { BRIEF_US = 15, FAR = 32, LANES_PER_PROCESSOR = 64, PIECES_PER_PROCESSOR = 256 };
    if (comparison->best_us < BRIEF_US || isinf(comparison->best_us)) return false;
    const struct call_summary own = summary_of(comparison), *best = &comparison->best;
    const int64_t processors = comparison->tuner->context.device.processors,
                  lanes = own.pieces * own.lanes_per_piece;
    return (lanes < LANES_PER_PROCESSOR * processors && FAR * lanes < best->pieces * best->lanes_per_piece) ||
           (own.pieces > PIECES_PER_PROCESSOR * processors && own.pieces > FAR * best->pieces);
}

static shoal_status time_each(struct comparison *comparison, const struct candidates *candidates,
                              uint64_t selected, struct times *times)
{
    shoal_handle handle = comparison->tuner->context.handle;
    TRY(time_forced(comparison, (struct candidate){NULL, NO_OPTION}, &times->tables));
    for (int i = 0; i < MAX_CANDIDATES; i++)
        times->us[i] = INFINITY;
    int64_t pieces = 0;
    for (int i = 0; i < candidates->count; i++) {
        const struct candidate candidate = candidates->each[i];
        if (!(selected >> i & 1)) continue;
        struct row row = candidates->size_class ? *candidates->size_class
                                                : unlimited_row(candidate.kernel, NO_OPTION, false);
        row.variant = candidate.kernel->variant;
        row.option = candidate.option;
        TRY(force_row(handle, &row));
        /* An option that makes no more pieces has no effect here. The launch is then that of the same kernel
         * without it, which is the previous candidate. */
        const int64_t last_pieces = pieces;
        pieces = summary_of(comparison).pieces;
        if (candidate.option != NO_OPTION && pieces > 0 && pieces == last_pieces)
            times->us[i] = times->us[i - 1];
        else if (comparison->tuner->exhaustive || !is_far_from_best(comparison))
            TRY(time_forced(comparison, candidate, &times->us[i]));
    }
    return shoal_status_success;
}

shoal_status time_candidates(struct tuner *tuner, const struct bench_case *bench_case,
                             const struct candidates *candidates, uint64_t selected, struct times *times)
{
    struct comparison comparison = {.tuner = tuner, .best_us = INFINITY};
    TRY(set_up_operands(&comparison.operands, &tuner->context, bench_case, HPL));
    shoal_status status = open_fingerprint(&comparison.fingerprint, &comparison.operands);
    if (status == shoal_status_success) status = time_each(&comparison, candidates, selected, times);
    close_fingerprint(&comparison.fingerprint);
    release_operands(&comparison.operands);
    force_kernel(tuner->context.handle, NULL, NO_OPTION);
    return status;
}
