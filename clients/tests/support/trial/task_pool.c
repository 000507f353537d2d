#include "trial/task_pool.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "backend/backend.h"
#include "harness/harness.h"
#include "random.h"

enum { MOST_FAILURES = 20 };

struct task_pool {
    bool (*task)(shoal_handle, long, void *);
    void *context;
    long count;
    atomic_long next;
    atomic_int failures;
};

/* Neighbouring tasks differ in cost with a short period, which the number of shards might share. */
static bool is_ours(long number)
{
    return in_shard((long)(random_bits(&(struct random){number}) >> 1));
}

static void *work(void *argument)
{
    struct task_pool *task_pool = argument;
    shoal_handle handle = NULL;
    void *stream = NULL;
    if (shoal_create_handle(&handle) || backend_create_stream(&stream, false) ||
        shoal_set_stream(handle, stream)) {
        fprintf(stderr, "%s\n", shoal_last_error());
        task_pool->failures = MOST_FAILURES;
    }
    for (long number; task_pool->failures < MOST_FAILURES && (number = task_pool->next++) < task_pool->count;)
        if (is_ours(number) && !task_pool->task(handle, number, task_pool->context)) task_pool->failures++;
    shoal_destroy_handle(handle);
    shoal_destroy_stream(stream);
    return NULL;
}

int run_tasks(bool (*task)(shoal_handle, long, void *), void *context, long count, int threads)
{
    struct task_pool task_pool = {.task = task, .context = context, .count = count};
    pthread_t helpers[MAX_TEST_THREADS];
    for (int i = 1; i < threads; i++)
        if (pthread_create(&helpers[i], NULL, work, &task_pool) != 0) abort();
    work(&task_pool);
    for (int i = 1; i < threads; i++)
        pthread_join(helpers[i], NULL);
    return task_pool.failures;
}
