#pragma once

#include "call/call.h"

/* Logs, checks and runs the call. Every routine's entry points end here. */
shoal_status execute(shoal_handle handle, const struct call *call);
