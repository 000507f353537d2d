#pragma once

#include "call/description.h"

/* Logs, checks and runs the call. Every routine's entry points end here. */
shoal_status execute(shoal_handle handle, const struct call *call);

/* For an _ex function. The call has the first of its routines. */
shoal_status execute_in_types(shoal_handle handle, const struct call *call,
                              const shoal_datatype types[TYPE_FLAG_COUNT]);
