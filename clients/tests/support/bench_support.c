#include "bench_support.h"

#include <stdlib.h>
#include <sys/wait.h>

#include "call/datatypes.h"

static void delete_workload(void *workload)
{
    free_workload(workload);
}

struct workload *new_workload(void)
{
    struct workload *workload = new_memory(sizeof *workload);
    defer(delete_workload, workload);
    return workload;
}

const struct bench_case *case_of(const char *flags)
{
    struct workload *workload = new_workload();
    assert_success(add_command(workload, flags));
    return &workload->first->bench_case;
}

static void delete_device_context(void *context)
{
    close_device_context(context);
}

struct device_context *new_device_context(void)
{
    struct device_context *context = new_memory(sizeof *context);
    assert_success(open_device_context(context, 0));
    defer(delete_device_context, context);
    return context;
}

static void delete_operands(void *operands)
{
    release_operands(operands);
}

struct operands *new_operands(struct device_context *context, const char *flags,
                              enum initialization initialization)
{
    const struct bench_case *bench_case = case_of(flags);
    struct operands *operands = new_memory(sizeof *operands);
    assert_success(set_up_operands(operands, context, bench_case, initialization));
    defer(delete_operands, operands);
    return operands;
}

struct bench_run run_command(const char *format, ...)
{
    char command[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);

    const int status = system(text_of("cd '%s' && PATH=\"$(dirname '%s'):$PATH\" && (%s) > stdout 2> stderr",
                                      temporary_path(""), SHOAL_BENCH, command));
    assert_true(WIFEXITED(status));
    return (struct bench_run){WEXITSTATUS(status), read_text(temporary_path("stdout")),
                              read_text(temporary_path("stderr"))};
}

const char *function_flags(const struct call *call)
{
    const char *flags = text_of("-f %s", describe(call)->typed_names[call->type]);
    FOR_EACH_TYPE_FLAG (flag, has_quirk(call, TYPES_ARE_ARGUMENTS) ? describe(call)->type_flags : 0)
        flags = text_of("%s --%s %s", flags, type_flag_name(flag), precision_name(flagged_type(call, flag)));
    return flags;
}
