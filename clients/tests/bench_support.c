#include "bench_support.h"

#include <stdlib.h>
#include <sys/wait.h>

static void delete_workload(void *workload)
{
    free_workload(workload);
    free(workload);
}

struct workload *new_workload(void)
{
    struct workload *workload = calloc(1, sizeof *workload);
    assert_non_null(workload);
    defer(delete_workload, workload);
    return workload;
}

const struct bench_case *case_of(const char *flags)
{
    struct workload *workload = new_workload();
    assert_success(add_command(workload, flags));
    return &workload->first->bench_case;
}

struct bench_run run_command(const char *format, ...)
{
    char command[1024], script[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);

    snprintf(script, sizeof script, "cd '%s' && PATH=\"$(dirname '%s'):$PATH\" && (%s) > stdout 2> stderr",
             temporary_path(""), SHOAL_BENCH, command);
    const int status = system(script);
    assert_true(WIFEXITED(status));
    return (struct bench_run){WEXITSTATUS(status), read_text(temporary_path("stdout")),
                              read_text(temporary_path("stderr"))};
}
