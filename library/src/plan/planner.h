#pragma once

#include "kernels/filing.h"
#include "plan/plan.h"

enum { REPORTS_PER_HANDLE = 2 }; /* one for each shoal_size_check */

struct loaded_kernel {
    const struct kernel *kernel;
    int resident; /* blocks that a processor holds at once; 0 until the kernel is loaded */
    uint64_t launches;
};

struct planner {
    struct device device;
    struct tuning tuning;
    bool is_copy, has_forced;
    int count_pieces, file_pieces, add_slices[TYPE_COUNT]; /* in `kernels` */
    struct size_report *reports;                           /* in pinned memory */
    void *sizes_checked;                                   /* an event */
    struct loaded_kernel kernels[];                        /* in the order of the registry */
};

/* The blocks of the kernel that the device holds at once. */
static inline int full_grid(const struct planner *planner, const struct loaded_kernel *kernel)
{
    return planner->device.processors * kernel->resident;
}
