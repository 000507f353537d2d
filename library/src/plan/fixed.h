/* The steps of a launch whose sizes the host knows. */
#pragma once

#include "plan/plan.h"

bool has_triangular_output(const struct launch *launch);

/* Whether only the tiles of that triangle have ids: see unfold_tile in kernels/schedule/piece.h. */
bool has_folded_tiles(const struct launch *launch);

/* See is_simple in struct schedule. */
bool is_simple_job(const struct job *job);

/* Counts the tiles, and sizes the grid. */
void schedule_pieces(struct plan *plan, struct launch *launch);

/* The blocks claim their tile ids, and may wait for earlier ones. */
void add_flags(struct plan *plan, struct launch *launch);
