/* Shares numbered tasks out among threads, each with a handle and a stream of its own. A GPU serves threads
 * side by side, but processes only in turn. */
#pragma once

#include <shoal/shoal.h>
#include <stdbool.h>

/* Runs this shard's tasks, and returns how many failed. A task must not use cmocka's assertions. */
int run_tasks(bool (*task)(shoal_handle handle, long number, void *context), void *context, long count,
              int threads);
