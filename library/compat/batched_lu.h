/* cuBLAS's conventions for LU, which hipBLAS has too. */
#pragma once

#include "call/call.h"

/* Any call. Null pivots mean no pivoting. */
shoal_status invoke_with_optional_pivots(shoal_handle handle, const struct call *call);

/* What getrs stores on the host: minus the place of its first bad argument, or 0. */
int getrs_info(const struct call *call);
