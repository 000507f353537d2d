#include "base/output.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>

static const int write_signals[] = {SIGPIPE, SIGXFSZ};
enum { SIGNAL_COUNT = sizeof write_signals / sizeof *write_signals };

struct held_signals hold_write_signals(void)
{
    struct held_signals held;
    sigset_t both;
    sigemptyset(&both);
    for (int i = 0; i < SIGNAL_COUNT; i++)
        sigaddset(&both, write_signals[i]);
    pthread_sigmask(SIG_BLOCK, &both, &held.mask);
    /* Only a signal that the program itself blocks can be waiting for it. */
    sigandset(&held.pending, &both, &held.mask);
    if (!sigisemptyset(&held.pending)) sigpending(&held.pending);
    return held;
}

void release_write_signals(const struct held_signals *held, bool write_failed)
{
    const int error = errno;
    for (int i = 0; write_failed && i < SIGNAL_COUNT; i++) {
        sigset_t ours;
        sigemptyset(&ours);
        sigaddset(&ours, write_signals[i]);
        if (!sigismember(&held->pending, write_signals[i])) sigtimedwait(&ours, NULL, &(struct timespec){0});
    }
    pthread_sigmask(SIG_SETMASK, &held->mask, NULL);
    errno = error;
}

void print_message(const char *format, ...)
{
    const struct held_signals held = hold_write_signals();
    va_list values;
    va_start(values, format);
    const bool failed = vfprintf(stderr, format, values) < 0;
    va_end(values);
    release_write_signals(&held, failed);
}
