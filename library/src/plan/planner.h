/* What a handle knows of its device: its description, its tuning tables and its loaded kernels. */
#pragma once

#include "kernels/abi/size_classes.h"
#include "tuning/tuning.h"

enum { REPORTS_PER_HANDLE = 2 }; /* one for each shoal_size_check */

struct loaded_kernel {
    const struct kernel *kernel;
    int resident; /* blocks that a processor holds at once; 0 until the kernel is loaded */
    bool has_twin;
    uint64_t launches, compact_launches; /* the first counts both */
};

struct planner {
    struct device device;
    struct tuning tuning;
    bool is_copy, has_forced;
    int clear_words, count_pieces, scatter_pieces, split_k_reduce[TYPE_COUNT]; /* in `kernels` */
    struct size_report *reports;                                               /* in pinned memory */
    void *sizes_checked;                                                       /* an event */
    struct loaded_kernel kernels[]; /* in the order of the registry */
};

/* For the current device. It loads the kernels, which may wait for running work. Whatever the status,
 * destroy_planner follows, as it does copy_planner. */
shoal_status create_planner(const struct table_file *users_table, struct planner **created);

/* A copy is quick to make, and is for one handle. The original, whose tables it shares, must outlive it. */
shoal_status copy_planner(const struct planner *original, struct planner **planner);
void destroy_planner(struct planner *planner);

/* For the tests and the tuner. From now on the kernel serves all the work of its operation and type that it
 * can, in place of any that was preferred before. Null returns to the tables. One that fails can_run() gives
 * invalid_value. */
shoal_status prefer_kernel(struct planner *planner, const struct kernel *kernel, enum row_option option);

/* Likewise, within the limits of a row. */
shoal_status prefer_and_load_row(struct planner *planner, const struct row *row);

/* The blocks of the kernel that the device holds at once. */
static inline int full_grid(const struct planner *planner, const struct loaded_kernel *kernel)
{
    return planner->device.processors * kernel->resident;
}
