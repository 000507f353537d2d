/* Work that has been held back. A wait runs no more of it than a GPU would have had to finish, so a missing
 * dependency gives a wrong result every time. */
#pragma once

#include "backend/cpu/device.h"

typedef shoal_status task_function(const void *task);

/* Where a command stands. The default stream takes turns with its device's blocking streams. */
struct position {
    const void *stream; /* null for the default one */
    int device;
    bool blocking;
    long awaited; /* the serial of a command on any stream that must come first, or 0 */
};

struct command {
    struct command *next;
    long serial;
    struct position position;
    enum cpu_action action;
    task_function *run; /* null for a mere mark */
    size_t task_bytes;
    _Alignas(16) char task[];
};

shoal_status cpu_make_command(enum cpu_action action, task_function *run, const void *task, size_t task_bytes,
                              struct command **command);

bool cpu_queue_is_held(void);

/* Takes the command over, and returns its serial. */
long cpu_enqueue(struct command *command);

bool cpu_is_queued(long serial);

/* Runs whatever precedes the position, or with null everything. It returns the first failure. */
shoal_status cpu_drain(const struct position *position);
