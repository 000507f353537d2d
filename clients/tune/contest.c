#include "contest.h"

#include <fnmatch.h>
#include <math.h>

#include "api/error.h"
#include "api/scratch.h"
#include "fingerprint.h"
#include "run/verify.h"

struct contest {
    struct tuner *tuner;
    struct operands operands;
    struct fingerprint fingerprint;
    double best_us;
    struct call_summary leader; /* of the candidate with that time */
};

void gather_field(const struct tuner *tuner, enum operation operation, enum type type, struct field *field)
{
    *field = (struct field){.operation = operation,
                            .type = type,
                            .in_force = &tuning_of(tuner->rig.handle)->menus[operation][type][false]};
    for (int i = 0; i < kernel_count; i++) {
        const struct kernel *kernel = kernels[i];
        if (kernel->operation != operation || kernel->type != type) continue;
        if (fnmatch(tuner->variants, kernel->variant, FNM_EXTMATCH) != 0) continue;
        for (enum row_option option = 0; option < OPTION_COUNT && field->count < MAX_CANDIDATES; option++)
            if (can_run(&tuner->rig.device, kernel, option))
                field->candidates[field->count++] = (struct candidate){kernel, option};
    }
}

struct candidate choice_in_force(const struct field *field, const int64_t measures[MEASURE_COUNT])
{
    const struct choice *choice = field->in_force ? choose(field->in_force, measures) : NULL;
    return choice ? (struct candidate){kernels[choice->kernel], choice->row->option} : (struct candidate){0};
}

uint64_t able_candidates(const struct field *field, int64_t rows, bool variable)
{
    uint64_t able = 0;
    for (int i = 0; i < field->count; i++) {
        const struct candidate *candidate = &field->candidates[i];
        const int max_m = candidate->kernel->max_m;
        if ((max_m == 0 || rows <= max_m) && takes_option(field->operation, variable, candidate->option))
            able |= UINT64_C(1) << i;
    }
    return able;
}

int fastest(const struct field *field, const struct times *times)
{
    int best = 0;
    for (int i = 1; i < field->count; i++)
        if (times->us[i] < times->us[best]) best = i;
    return best;
}

/* Judges the result that the last call left. A check on the host costs many times more than the timing, so a
 * result that agrees with one that has passed it need not repeat it. */
static shoal_status check_result(struct contest *contest, bool *right)
{
    TRY(take_fingerprint(&contest->fingerprint, right));
    if (*right) return shoal_status_success;
    struct verdict verdict;
    TRY(verify_work(&contest->operands, LIBRARY_CALL, &verdict));
    *right = verdict.first_wrong < 0;
    if (*right) trust_fingerprint(&contest->fingerprint);
    return shoal_status_success;
}

static void report_wrong(struct contest *contest, struct candidate candidate)
{
    struct line line = {0};
    format_case(&line, &contest->operands.bench_case);
    fprintf(stderr, "shoal-tune: wrong result from %s %s: %s\n",
            candidate.kernel ? candidate.kernel->name : "the tables' choice", option_names[candidate.option],
            line.text);
    contest->tuner->wrong_results++;
}

static struct call_summary summary_of(const struct contest *contest)
{
    return summarize_call(contest->tuner->rig.handle, &contest->operands.call);
}

/* Growing the scratch would spoil the time of a candidate's only run. */
static shoal_status ready_scratch(const struct contest *contest)
{
    shoal_handle handle = contest->tuner->rig.handle;
    void *scratch;
    TRY(acquire_scratch(handle, scratch_needed(handle, &contest->operands.call), &scratch));
    return release_scratch(handle);
}

/* Every run finds the caches cold. Only a kernel that may be the fastest runs more than once. */
static shoal_status time_forced(struct contest *contest, struct candidate candidate, double *us)
{
    enum { REPEATS = 3, JITTER_US = 2 };
    TRY(ready_scratch(contest));
    TRY(time_work(&contest->operands, LIBRARY_CALL, &(struct timing){0, 1, true}, us));

    bool right;
    TRY(check_result(contest, &right));
    if (!right) {
        report_wrong(contest, candidate);
        *us = INFINITY;
        return shoal_status_success;
    }
    if (*us < 1.2 * contest->best_us + JITTER_US)
        TRY(time_work(&contest->operands, LIBRARY_CALL, &(struct timing){0, REPEATS, true}, us));
    if (*us < contest->best_us) {
        contest->best_us = *us;
        contest->leader = summary_of(contest);
    }
    return shoal_status_success;
}

/* A few hopeless runs would take longer than all the rest of the grid: those that leave the device almost
 * idle where the leader does not, and those that flood it with far smaller pieces. */
static bool is_hopeless(const struct contest *contest)
{
    enum { BRIEF_US = 15, FAR = 32, LANES_PER_PROCESSOR = 64, PIECES_PER_PROCESSOR = 256 };
    if (contest->best_us < BRIEF_US || isinf(contest->best_us)) return false;
    const struct call_summary own = summary_of(contest), *leader = &contest->leader;
    const int64_t processors = contest->tuner->rig.device.processors,
                  lanes = own.pieces * own.lanes_per_piece;
    return (lanes < LANES_PER_PROCESSOR * processors &&
            FAR * lanes < leader->pieces * leader->lanes_per_piece) ||
           (own.pieces > PIECES_PER_PROCESSOR * processors && own.pieces > FAR * leader->pieces);
}

static shoal_status time_field(struct contest *contest, const struct field *field, uint64_t entered,
                               struct times *times)
{
    shoal_handle handle = contest->tuner->rig.handle;
    TRY(time_forced(contest, (struct candidate){NULL, NO_OPTION}, &times->tables));
    for (int i = 0; i < MAX_CANDIDATES; i++)
        times->us[i] = INFINITY;
    int64_t pieces = 0;
    for (int i = 0; i < field->count; i++) {
        const struct candidate candidate = field->candidates[i];
        if (!(entered >> i & 1)) continue;
        struct row row =
            field->size_class ? *field->size_class : unlimited_row(candidate.kernel, NO_OPTION, false);
        row.variant = candidate.kernel->variant;
        row.option = candidate.option;
        TRY(force_row(handle, &row));
        /* An option that makes no more pieces has had no effect, so the launch is the last candidate's. */
        const int64_t last_pieces = pieces;
        pieces = summary_of(contest).pieces;
        if (candidate.option != NO_OPTION && pieces > 0 && pieces == last_pieces)
            times->us[i] = times->us[i - 1];
        else if (contest->tuner->exhaustive || !is_hopeless(contest))
            TRY(time_forced(contest, candidate, &times->us[i]));
    }
    return shoal_status_success;
}

shoal_status hold_contest(struct tuner *tuner, const struct bench_case *bench_case, const struct field *field,
                          uint64_t entered, struct times *times)
{
    struct contest contest = {.tuner = tuner, .best_us = INFINITY};
    TRY(set_up_operands(&contest.operands, &tuner->rig, bench_case, HPL));
    shoal_status status = open_fingerprint(&contest.fingerprint, &contest.operands);
    if (status == shoal_status_success) status = time_field(&contest, field, entered, times);
    close_fingerprint(&contest.fingerprint);
    release_operands(&contest.operands);
    force_kernel(tuner->rig.handle, NULL, NO_OPTION);
    return status;
}
