#pragma once

#include <shoal/shoal.h>

/* Leaves the message in this thread's shoal_last_error(), and returns the status. */
shoal_status fail(shoal_status status, const char *format, ...) __attribute__((format(printf, 2, 3)));

#define TRY(expression)                                  \
    do {                                                 \
        const shoal_status tried = (expression);         \
        if (tried != shoal_status_success) return tried; \
    } while (0)
