/* What the suites of <magma_v2.h> share. */
#pragma once

#include <shoal/compat/magma/magma_v2.h>

#include <stdio.h>

#include "compat_support.h"

static inline void destroy_queue(void *queue)
{
    magma_queue_destroy(queue);
}

static inline magma_queue_t new_queue(void)
{
    magma_queue_t queue;
    magma_queue_create(0, &queue);
    assert_non_null(queue);
    defer(destroy_queue, queue);
    return queue;
}

static inline void check_refusal(const char *function, int parameter)
{
    char expected[160];
    snprintf(expected, sizeof expected, "On entry to %s, parameter %d had an illegal value (info = -%d)\n",
             function, parameter, parameter);
    assert_string_equal(caught_stderr(), parameter ? expected : "");
}

/* A parameter of 0 means silence. */
#define assert_refused(parameter, function, ...) \
    (catch_stderr(), function(__VA_ARGS__), check_refusal(#function, parameter))
