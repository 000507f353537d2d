#pragma once

#include "base/error.h"

static inline shoal_status out_of_memory(void)
{
    fail(shoal_status_memory_error, "the host is out of memory");
    return shoal_status_memory_error;
}
