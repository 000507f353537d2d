/* A call on host arrays is staged: its operands are copied to the device, and its outputs back. */
#pragma once

#include "call/call.h"

/* `staged` starts as a copy of the call, and is pointed at the device. The caller's arrays stay as they are.
 */
shoal_status stage_compute(const struct call *call, struct call *staged);
shoal_status stage_fetch(const struct call *call, const struct call *staged);

/* Fills the outputs with NaN, or -1. The interface has no status, and stale numbers would pass for an answer.
 */
void stage_spoil(const struct call *call);

/* Frees this thread's handle and buffer. */
void stage_close(void);
