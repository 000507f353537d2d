/* From a checked call to launches on the handle's stream. */
#pragma once

#include <stdio.h>

#include "api/call.h"
#include "tuning/tuning.h"

/* What a handle knows of its device: its description, its tuning tables and its loaded kernels. */
struct planner;

/* For the current device. It loads the kernels, which may wait for running work. Whatever the status,
 * destroy_planner follows, as it does copy_planner. */
shoal_status create_planner(const struct table_file *users_table, struct planner **planner);

/* A copy is quick to make, and is for one handle. It shares the tables of the original, which must outlive
 * it.
 */
shoal_status copy_planner(const struct planner *original, struct planner **planner);
void destroy_planner(struct planner *planner);

/* The scratch that the call needs. It reads no operand and no size array. */
size_t scratch_needed(shoal_handle handle, const struct call *call);

/* Queues the work of a call that has passed its checks and is not empty. */
shoal_status run_call(shoal_handle handle, const struct call *call);

/* Prints what run_call would queue: kernels, tiles, grids and the table rows that chose them. */
void explain_call(shoal_handle handle, const struct call *call, FILE *out);

/* The call's alpha or beta as a kernel takes it. A null one is 0. */
struct scalar scalar_argument(shoal_handle handle, const struct call *call, const void *scalar,
                              shoal_stride stride);

/* Queues a utility kernel that strides over `items`, a block to each. */
shoal_status launch_utility(shoal_handle handle, const char *name, enum type type, int64_t items,
                            const void *arguments);

/* The rest is for the tests and the tuner. */

const struct device *device_of(shoal_handle handle);
const struct tuning *tuning_of(shoal_handle handle);

/* How the tables see a call. Of a variable-size call they know only the operation. */
struct call_summary {
    int jobs;
    enum operation operation; /* this and the rest are those of the last job */
    int64_t measures[MEASURE_COUNT];
    int64_t pieces, lanes_per_piece;
};
struct call_summary summarize_call(shoal_handle handle, const struct call *call);

/* From now on the kernel serves all the work of its operation and type that it can, in place of any that was
 * forced before. Null returns to the tables. One that fails can_run() gives invalid_value. */
shoal_status force_kernel(shoal_handle handle, const struct kernel *kernel, enum row_option option);

/* Likewise, within the limits of a row. */
shoal_status force_row(shoal_handle handle, const struct row *row);

/* How often the handle has launched the kernel. */
uint64_t launch_count(shoal_handle handle, const struct kernel *kernel);
