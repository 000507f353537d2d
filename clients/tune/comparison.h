/* Times the candidates on one case, and checks the result of each. */
#pragma once

#include "candidates.h"

/* `selected` has a bit for each candidate that is to take part. A wrong result is reported and counted. */
shoal_status time_candidates(struct tuner *tuner, const struct bench_case *bench_case,
                             const struct candidates *candidates, uint64_t selected, struct times *times);
