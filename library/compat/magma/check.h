/* MAGMA's checks and parameter numbers. */
#pragma once

#include "magma/entries.h"

/* The first bad parameter, which it reports, or 0. Any arrays of sizes must be on the host. */
int magma_refusal(const struct call *call, const struct magma_call *magma);

/* Does the work unless the call is refused, reports any failure, and returns MAGMA's code. */
typedef shoal_status magma_work(const struct call *call, const struct magma_call *magma);
int magma_check_and_run(const struct call *call, const struct magma_call *magma, magma_work *run);
