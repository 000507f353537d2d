/* Tensor maps, for the kernels that need SM_90A. */
#pragma once

#include "kernels/abi/mapped_job.h"
#include "kernels/abi/registry.h"

/* `mapped` is aligned to 64 bytes. The maps change no bits, only how the operands are fetched. */
void make_mapped(const struct kernel *kernel, const struct job *job, struct mapped_job *mapped);
