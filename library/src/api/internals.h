/* What the clients and the tests may ask of a handle, beyond the public functions. */
#pragma once

#include "routines/routines.h"

struct queue *queue_of(shoal_handle handle);

static inline const struct device *device_of(shoal_handle handle)
{
    return &queue_of(handle)->planner->device;
}

static inline const struct tuning *tuning_of(shoal_handle handle)
{
    return &queue_of(handle)->planner->tuning;
}

static inline shoal_status force_kernel(shoal_handle handle, const struct kernel *kernel,
                                        enum row_option option)
{
    return prefer_kernel(queue_of(handle)->planner, kernel, option);
}

static inline shoal_status force_row(shoal_handle handle, const struct row *row)
{
    return prefer_and_load_row(queue_of(handle)->planner, row);
}

static inline const struct loaded_kernel *loaded_kernel_of(shoal_handle handle, const struct kernel *kernel)
{
    return &queue_of(handle)->planner->kernels[find_kernel(kernel->operation, kernel->type, kernel->variant)];
}

/* How often the handle has launched the kernel or its twin. */
static inline uint64_t launch_count(shoal_handle handle, const struct kernel *kernel)
{
    return loaded_kernel_of(handle, kernel)->launches;
}
