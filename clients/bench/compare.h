/* Times the vendor's library, used as well as we know how. */
#pragma once

#include "report/result.h"
#include "run/vendor.h"

/* Keeps the fastest way in result->vendor, and reports those that fail. */
void compare_with_vendor(const struct workload *workload, struct vendor *vendor,
                         const struct operands *operands, struct result *result);
