/* What the names of AMD's targets mean. A name is a processor and then modes, as in "gfx90a:sramecc+:xnack-".
 */
#pragma once

#include <stdbool.h>

/* Whether one of the targets, which blanks separate, runs on the card. */
bool has_code_for(const char *targets, const char *card);

/* Of a processor: see enum feature. */
unsigned amd_features(const char *processor);
