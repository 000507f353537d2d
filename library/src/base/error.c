#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char last_error[1024];

shoal_status fail(shoal_status status, const char *format, ...)
{
    char message[sizeof last_error]; /* an argument may be the last error itself */
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    memcpy(last_error, message, strlen(message) + 1);
    return status;
}

shoal_status check_pointer(const void *pointer, const char *function, const char *name)
{
    return pointer ? shoal_status_success
                   : fail(shoal_status_invalid_pointer, "%s: %s is null", function, name);
}

const char *shoal_last_error(void)
{
    return last_error;
}

const char *shoal_status_to_string(shoal_status status)
{
#define NAME(status) \
    case status: return #status
    switch (status) {
        NAME(shoal_status_success);
        NAME(shoal_status_invalid_handle);
        NAME(shoal_status_not_implemented);
        NAME(shoal_status_invalid_pointer);
        NAME(shoal_status_invalid_size);
        NAME(shoal_status_memory_error);
        NAME(shoal_status_internal_error);
        NAME(shoal_status_perf_degraded);
        NAME(shoal_status_size_query_mismatch);
        NAME(shoal_status_size_increased);
        NAME(shoal_status_size_unchanged);
        NAME(shoal_status_invalid_value);
        NAME(shoal_status_continue);
        NAME(shoal_status_check_numerics_fail);
        NAME(shoal_status_excluded_from_build);
        NAME(shoal_status_arch_mismatch);
    }
    return "<undefined status value>";
}
