/* The ways in which the vendor's users would do a case's work, one after another. */
#pragma once

#include "run/timing.h"
#include "run/vendor_steps.h"

/* Makes the first way ready. not_implemented if the vendor has none. `calls` must stay where it is, and be
 * released also after a failure. */
shoal_status prepare_vendor_calls(struct vendor_calls *calls, struct vendor *vendor,
                                  const struct operands *operands);

/* Makes the next ready in its place, passing over those that split the batch into more than `most_parts`.
 * not_implemented if there is no other. */
shoal_status next_vendor_way(struct vendor_calls *calls, int64_t most_parts);

void release_vendor_calls(struct vendor_calls *calls);

const char *way_name(enum vendor_way way);

/* Whether the way splits a batch into parts that have under two problems on average. */
bool is_loop(const struct vendor_calls *calls);

/* The steps alone, to be timed. They leave pivots and results in buffers of their own. */
struct work vendor_steps(struct vendor_calls *calls);
/* The steps, and then copies that put those where our call leaves them, to be verified. */
struct work vendor_work(struct vendor_calls *calls);
