/* What SHOAL_LAYER and SHOAL_CHECK_NUMERICS add to a handle's calls. A log that fails never fails a call. */
#pragma once

#include <stdarg.h>

#include "plan/queue.h"

/* Null or zero where a layer is off. */
struct layers {
    struct log *trace, *bench, *profile;
    unsigned numerics; /* shoal_check_numerics_mode */
};

/* Reads the environment, and gives null if it turns nothing on. */
shoal_status create_layers(const char *prefix, struct layers **layers);
void destroy_layers(struct layers *layers);

/* The call has not been checked yet. */
void log_call(const struct layers *layers, const struct queue *queue, const struct call *call);

/* Traces a function that is not a routine. */
void log_helper(const struct layers *layers, const struct queue *queue, const char *format, va_list values);

/* run_call, between a check of the inputs and one of the outputs if the layers ask for them. */
shoal_status run_checking_numerics(const struct layers *layers, struct queue *queue, const struct call *call);
