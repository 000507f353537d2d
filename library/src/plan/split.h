/* Split-K and stream-K, for a launch of fixed sizes whose pieces are scheduled. */
#pragma once

#include "plan/plan.h"

/* At most 1 if its sums are best left whole. */
int64_t useful_slices(const struct plan *plan, const struct launch *launch);

/* The launch of the slices, and one that adds them up. */
shoal_status add_split_launches(struct plan *plan, struct launch *launch, int64_t slices);

/* Makes it stream-K, where that is faster: see kernels/schedule/stream_k.h. */
void even_out_last_wave(struct plan *plan, struct launch *launch);
