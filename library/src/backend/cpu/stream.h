#pragma once

#include "backend/cpu/queue.h"

/* Runs the task at once, unless the stream is held or captured: then it keeps a copy. */
shoal_status cpu_submit(void *stream, enum cpu_action action, task_function *run, const void *task,
                        size_t task_bytes);

/* Waits for every stream, as freeing memory does. */
shoal_status cpu_finish_all(void);
