/* Threads that have a handle each share nothing that they could race on. ThreadSanitizer watches this suite.
 */
#include "harness/harness.h"
#include "harness/process.h"
#include "trial/task_pool.h"
#include "trial/trial.h"

enum { THREADS = 8 };

static bool call_entry_point(shoal_handle handle, long number, void *entry_points)
{
    const struct call *call = (const struct call *)entry_points + number;
    struct trial trial =
        batch_trial(call->routine, call->type, call->layout, (struct problem_size){9, 5, 3}, 3);
    vary_trial(&trial, &(struct random){number});
    return run_trial(handle, &trial);
}

TEST(threads, eight_compute_at_once_with_every_layer_on)
{
    const char *bench_log = temporary_path("bench.log");
    set_variable("SHOAL_LAYER", "7");
    set_variable("SHOAL_CHECK_NUMERICS", "4");
    set_variable("SHOAL_LOG_PATH", temporary_path("other.log"));
    set_variable("SHOAL_LOG_BENCH_PATH", bench_log);
    static struct call entry_points[ROUTINE_COUNT * LAYOUT_COUNT * TYPE_COUNT];
    int count = 0;
    FOR_EACH_ENTRY_POINT (call)
        entry_points[count++] = call;
    assert_true(count >= ROUTINE_COUNT);
    assert_int_equal(run_tasks(call_entry_point, entry_points, count, THREADS), 0);
    assert_int_equal(occurrences(read_text(bench_log), "shoal-bench "), count);
}
