/* A batch plan's life. Destroying it only ends the caller's use: its memory stays for as long as a handle or
 * a graph holds it, and is freed by a later call here. */
#include <stdlib.h>

#include "api/handle.h"
#include "plan/batch_plan.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static shoal_batch_plan plans;

static void lock_plans(void)
{
    pthread_mutex_lock(&lock);
}

static void unlock_plans(void)
{
    pthread_mutex_unlock(&lock);
}

__attribute__((constructor)) static void prepare_for_forks(void)
{
    pthread_atfork(lock_plans, unlock_plans, unlock_plans);
}

/* It does not touch a plan that it has not found. */
static shoal_status check_plan(shoal_batch_plan plan, const char *function)
{
    for (shoal_batch_plan each = plans; each; each = each->next)
        if (each == plan && !plan->is_destroyed) return shoal_status_success;
    return fail(shoal_status_invalid_pointer, "%s: plan is %s", function,
                plan ? "destroyed, or not from shoal_create_batch_plan" : "null");
}

static void free_batch_plan(shoal_batch_plan plan)
{
    void *callers_context = backend_get_context();
    const bool switched = callers_context != plan->runtime_context &&
                          backend_set_context(plan->runtime_context) == shoal_status_success;
    forget_studies(plan);
    if (switched) backend_set_context(callers_context);
    pthread_mutex_destroy(&plan->lock);
    free(plan);
}

static shoal_batch_plan take_unused_plan(void)
{
    lock_plans();
    shoal_batch_plan *link = &plans;
    while (*link && !((*link)->is_destroyed && (*link)->holders == 0))
        link = &(*link)->next;
    shoal_batch_plan plan = *link;
    if (plan) *link = plan->next;
    unlock_plans();
    return plan;
}

void free_unused_batch_plans(void)
{
    for (shoal_batch_plan plan; (plan = take_unused_plan());)
        free_batch_plan(plan);
}

shoal_status shoal_create_batch_plan(shoal_handle handle, shoal_batch_plan *plan)
{
    REQUIRE_HANDLE(handle);
    REQUIRE(plan);
    free_unused_batch_plans();
    *plan = calloc(1, sizeof **plan);
    if (!*plan) return fail(shoal_status_memory_error, "%s: out of host memory", __func__);
    (*plan)->runtime_context = handle->context->runtime_context;
    pthread_mutex_init(&(*plan)->lock, NULL);
    lock_plans();
    (*plan)->next = plans;
    plans = *plan;
    unlock_plans();
    return shoal_status_success;
}

shoal_status shoal_destroy_batch_plan(shoal_batch_plan plan)
{
    lock_plans();
    const shoal_status status = check_plan(plan, __func__);
    if (status == shoal_status_success) plan->is_destroyed = true;
    unlock_plans();
    free_unused_batch_plans();
    return status;
}

static shoal_status hold_plan(shoal_handle handle, shoal_batch_plan plan, const char *function)
{
    TRY(check_plan(plan, function));
    if (plan->runtime_context != handle->context->runtime_context)
        return fail(shoal_status_invalid_value, "%s: the plan belongs to another device or context",
                    function);
    plan->holders++;
    return shoal_status_success;
}

shoal_status shoal_set_batch_plan(shoal_handle handle, shoal_batch_plan plan)
{
    REQUIRE_HANDLE(handle);
    lock_plans();
    const shoal_status status = plan ? hold_plan(handle, plan, __func__) : shoal_status_success;
    unlock_plans();
    TRY(status);
    if (handle->queue.batch_plan) handle->queue.batch_plan->holders--;
    handle->queue.batch_plan = plan;
    return trace_helper(handle, "%s,%d", __func__, plan != NULL);
}

shoal_status shoal_get_batch_plan(shoal_handle handle, shoal_batch_plan *plan)
{
    REQUIRE_HANDLE(handle);
    REQUIRE(plan);
    *plan = plan_in_use(&handle->queue);
    return trace_helper(handle, "%s,%d", __func__, *plan != NULL);
}
