/* Threads that have a handle each share nothing that they could race on. ThreadSanitizer watches this suite.
 */
#include <pthread.h>

#include "backend/backend.h"
#include "harness/harness.h"
#include "harness/process.h"
#include "trial/trial.h"

enum { THREADS = 8 };

struct worker {
    pthread_t thread;
    int number, calls;
    bool passed;
};

static bool call_a_share_of_the_entry_points(shoal_handle handle, struct worker *worker)
{
    struct random random = {worker->number};
    int index = 0;
    FOR_EACH_ENTRY_POINT (call) {
        if (index++ % THREADS != worker->number) continue;
        struct trial trial =
            batch_trial(call.routine, call.type, call.layout, (struct problem_size){9, 5, 3}, 3);
        vary_trial(&trial, &random);
        if (!run_trial(handle, &trial)) return false;
        worker->calls++;
    }
    return true;
}

static void *work(void *argument)
{
    struct worker *worker = argument;
    shoal_handle handle = NULL;
    void *stream = NULL;
    worker->passed = shoal_create_handle(&handle) == shoal_status_success &&
                     backend_create_stream(&stream, false) == shoal_status_success &&
                     shoal_set_stream(handle, stream) == shoal_status_success &&
                     call_a_share_of_the_entry_points(handle, worker);
    shoal_destroy_handle(handle);
    shoal_destroy_stream(stream);
    return NULL;
}

TEST(threads, eight_compute_at_once_with_every_layer_on)
{
    const char *bench_log = temporary_path("bench.log");
    set_variable("SHOAL_LAYER", "7");
    set_variable("SHOAL_CHECK_NUMERICS", "4");
    set_variable("SHOAL_LOG_PATH", temporary_path("other.log"));
    set_variable("SHOAL_LOG_BENCH_PATH", bench_log);
    struct worker workers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (struct worker){.number = i};
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
    int calls = 0, passed = 0;
    for (int i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_join(workers[i].thread, NULL), 0);
        calls += workers[i].calls;
        passed += workers[i].passed;
    }
    assert_int_equal(passed, THREADS);
    assert_int_equal(occurrences(read_text(bench_log), "shoal-bench "), calls);
}
