/* From a checked call to launches on the handle's stream. */
#pragma once

#include <stdio.h>

#include "api/call.h"

/* What a handle knows of its device: its description, its tuning table and its loaded kernels. */
struct planner;

shoal_status create_planner(int device, struct planner **planner);
void destroy_planner(struct planner *planner);

/* The scratch that the call needs. It reads no operand and no size array. */
size_t scratch_needed(shoal_handle handle, const struct call *call);

/* Queues the work of a call that has passed its checks and is not empty. */
shoal_status run_call(shoal_handle handle, const struct call *call);

/* Prints what run_call would queue: kernels, tiles, grids and the table rows that chose them. */
void explain_call(shoal_handle handle, const struct call *call, FILE *out);
