/* What SHOAL_LAYER and SHOAL_CHECK_NUMERICS add to a handle's calls. A log that fails never fails a call. */
#pragma once

#include "api/call.h"

/* Null or zero where a layer is off. */
struct layers {
    struct log *trace, *bench, *profile;
    unsigned numerics; /* shoal_check_numerics_mode */
};

/* Reads the environment, and gives null if it turns nothing on. */
shoal_status create_layers(const char *prefix, struct layers **layers);
void destroy_layers(struct layers *layers);

/* The call has not been checked yet. */
void log_call(shoal_handle handle, const struct call *call);

/* Traces a function that is not a routine, if the handle traces. It returns success. */
shoal_status trace_helper(shoal_handle handle, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* run_call, between a check of the inputs and one of the output if the handle asks for them. */
shoal_status run_checking_numerics(shoal_handle handle, const struct call *call);

/* False while the handle's stream is being captured. */
bool may_wait(shoal_handle handle);
