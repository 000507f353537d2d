#include "reading.h"

#include <stdlib.h>
#include <string.h>

struct reading read_file(const char *path)
{
    struct workload *workload = new_workload();
    char *calls, *messages;
    size_t lengths[2];
    workload->echo = open_memstream(&calls, &lengths[0]);
    workload->messages = open_memstream(&messages, &lengths[1]);
    const shoal_status status = read_log(workload, path);
    fclose(workload->echo);
    fclose(workload->messages);
    defer(free, calls);
    defer(free, messages);
    return (struct reading){status, workload, calls, messages};
}

struct reading read_log_text(const char *text)
{
    return read_file(file_of("log", text));
}

void assert_reads_as(const char *text, const char *flags)
{
    const struct reading reading = read_log_text(text);
    const char *expected = text_of("shoal-bench %s\n", flags);
    if (strcmp(reading.calls, expected) != 0 || reading.workload->errors)
        fail_msg("%s\nreads as\n%s%sand not as\n%s", text, reading.calls, reading.messages, expected);
    assert_success(reading.status);
}
