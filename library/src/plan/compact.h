#pragma once

#include "kernels/abi/compact_job.h"
#include "kernels/abi/registry.h"

/* States a scheduled job for the kernel's twin. False if it has none, or the job needs the general kernel. */
bool make_compact(const struct kernel *kernel, const struct job *job, int blocks,
                  struct compact_job *compact);

/* Likewise for a kernel that does its own scheduling. Of a sliced job it states the first slice. */
bool state_compactly(const struct kernel *kernel, const struct job *job, struct compact_job *compact);
