#include "compare.h"

#include <math.h>
#include <string.h>

/* A vendor's loop over a large batch is repeated only until it has made this many calls. */
enum { ENOUGH_VENDOR_CALLS = 20000 };

/* No call takes less, so a way with too many cannot win, and is not tried. */
static const double LEAST_US_OF_A_CALL = 1;

/* Whether one run, or the start of one, shows the way to be far behind. A long loop may take a hundred times
 * the best, so ever more of its steps are tried. */
static shoal_status find_if_hopeless(struct vendor_calls *calls, double best_us, bool *is_hopeless)
{
    enum { LATENCY_US = 30 }; /* which one run pays, and a chain hides */
    const int64_t all = calls->count;
    shoal_status status = shoal_status_success;
    *is_hopeless = false;
    for (int64_t steps = 16; status == shoal_status_success && !*is_hopeless; steps *= 4) {
        double us = 0;
        calls->count = steps < all ? steps : all;
        status = time_work(calls->operands, vendor_steps(calls), &(struct timing){1, 1, SERIES}, &us);
        *is_hopeless = us > 2 * best_us + LATENCY_US;
        if (steps >= all) break;
    }
    calls->count = all;
    return status;
}

/* A hopeless way gets an infinite time. */
static shoal_status time_way(struct vendor_calls *calls, struct timing timing, double best_us, double *us)
{
    bool is_hopeless = false;
    if (isfinite(best_us)) TRY(find_if_hopeless(calls, best_us, &is_hopeless));
    *us = INFINITY;
    if (is_hopeless) return shoal_status_success;
    const int64_t enough = 1 + ENOUGH_VENDOR_CALLS / (calls->count + 1);
    if (calls->count > 1 && timing.iterations > enough) timing.iterations = enough;
    /* Always one warm-up: vendors load a kernel at its first use, and that must not be timed. */
    if (timing.warm_ups == 0 || timing.warm_ups > enough) timing.warm_ups = 1;
    return time_work(calls->operands, vendor_steps(calls), &timing, us);
}

static void report_failure(const struct workload *workload, const struct result *result,
                           const struct vendor_calls *calls)
{
    char message[512];
    snprintf(message, sizeof message, "%s (%s): %s", calls->functions, way_name(calls->way),
             shoal_last_error());
    report(workload, result->entry->first, "not compared", message);
}

void compare_with_vendor(const struct workload *workload, struct vendor *vendor,
                         const struct operands *operands, struct result *result)
{
    struct vendor_calls calls;
    struct vendor_time best = {.us = INFINITY};
    bool has_batched_way = false;
    shoal_status status = prepare_vendor_calls(&calls, vendor, operands);
    if (status != shoal_status_success)
        report(workload, result->entry->first, "not compared", shoal_last_error());
    while (status == shoal_status_success) {
        double us;
        if (time_way(&calls, result->entry->settings.timing, best.us, &us) != shoal_status_success) {
            report_failure(workload, result, &calls);
        } else {
            has_batched_way |= !is_loop(&calls);
            if (us < best.us) {
                best = (struct vendor_time){.us = us, .way = way_name(calls.way), .is_loop = is_loop(&calls)};
                snprintf(best.functions, sizeof best.functions, "%s", calls.functions);
            }
        }
        status = next_vendor_way(&calls, (int64_t)fmin(1 + best.us / LEAST_US_OF_A_CALL, 0x1p62));
    }
    release_vendor_calls(&calls);

    /* A loop that beats the vendor's own batched form is a fair baseline. */
    if (best.is_loop) best.way = has_batched_way ? "faster loop" : way_name(LOOP);
    best.is_loop &= !has_batched_way;
    if (isfinite(best.us)) result->vendor = best;
}
