/* Writing that cannot kill the program. A closed pipe and the limit on a file's size raise signals, which by
 * default are fatal, and the program's handlers are not ours to change. */
#pragma once

#include <signal.h>
#include <stdbool.h>

/* Between these two, such a write only fails, with EPIPE or EFBIG. Both keep errno. */
struct held_signals {
    sigset_t mask, pending;
};
struct held_signals hold_write_signals(void);
void release_write_signals(const struct held_signals *held, bool write_failed);

/* Prints to stderr. */
void print_message(const char *format, ...) __attribute__((format(printf, 1, 2)));
