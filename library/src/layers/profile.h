/* Counts the calls of all handles by their arguments. */
#pragma once

#include "layers/format.h"
#include "layers/log.h"

void count_call(struct log *log, const struct call *call, const struct call_notes *notes);

/* Writes the counts, in the order of first calls, and starts afresh. It runs when the process exits. */
void write_profiles(void);
