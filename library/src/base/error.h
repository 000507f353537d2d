#pragma once

#include <shoal/shoal.h>

/* Leaves the message in this thread's shoal_last_error(), and returns the status. */
shoal_status fail(shoal_status status, const char *format, ...) __attribute__((cold, format(printf, 2, 3)));

#define TRY(expression)                                  \
    do {                                                 \
        const shoal_status tried = (expression);         \
        if (tried != shoal_status_success) return tried; \
    } while (0)

/* invalid_pointer if it is null, with a message that names the function and its argument. */
shoal_status check_pointer(const void *pointer, const char *function, const char *name);
#define REQUIRE(pointer) TRY(check_pointer(pointer, __func__, #pointer))
