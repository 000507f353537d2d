/* What the handles of one device share, or with CUDA those of one context. The first handle sets it up, which
 * takes milliseconds. It outlives the last one where the back end can tell whether the device was reset. */
#pragma once

#include "plan/planner.h"
#include "scratch/pool.h"

struct context {
    struct context *next;
    void *runtime_context; /* from backend_get_context */
    uint64_t id;
    int handles;
    struct pool pool;
    struct prepared_planner *planners; /* one for each tuning table that a handle has read */
    struct report_page *report_pages;
};

/* Finds or makes the current device's, and gives the handle a planner. Reads SHOAL_TUNING_FILE. */
shoal_status join_context(struct context **context, struct planner **planner);

/* The context must be current, if it still can be. */
void leave_context(struct context *context, struct planner *planner);
