/* Runs a workload's cases, each once. */
#pragma once

#include "report/result.h"
#include "run/vendor.h"

/* Prints each result on stdout as it comes, and counts in the workload the cases that did not run. The vendor
 * may be null. The caller frees results->each. */
shoal_status measure_workload(struct workload *workload, struct device_context *context,
                              struct vendor *vendor, struct column_choice columns, struct results *results);

/* Prints each case's plan, and runs nothing. */
shoal_status explain_workload(const struct workload *workload, struct device_context *context);
