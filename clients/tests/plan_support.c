#include "plan_support.h"

#include <stdlib.h>

#include "read/workload.h"

const struct kernel *portable_kernel(enum operation operation, enum kernel_kind kind)
{
    for (int i = 0; i < kernel_count; i++) {
        const struct kernel *kernel = kernels[i];
        if (kernel->operation != operation || kernel->type != TYPE_D) continue;
        if (kernel->needs || kernel->shared_bytes > 64 * 1024) continue;
        if (kind == CHAINING_KERNEL ? kernel->chains && !kernel->max_m
                                    : (kernel->max_m > 0) == (kind == LIMITED_KERNEL))
            return kernel;
    }
    fail_msg("no portable %s kernel of kind %d", operation_names[operation], kind);
}

static void *lasting(void *memory)
{
    assert_non_null(memory);
    defer(free, memory);
    return memory;
}

const char *text_of(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    assert_true(length >= 0);
    return lasting(text);
}

void use_table(const char *text)
{
    set_variable("SHOAL_TUNING_FILE", file_of("table.txt", text));
}

static void release_rig(void *rig)
{
    close_rig(rig);
}

struct rig *new_rig(void)
{
    struct rig *rig = lasting(malloc(sizeof *rig));
    assert_success(open_rig(rig, 0));
    defer(release_rig, rig);
    return rig;
}

static void release_workload(void *workload)
{
    free_workload(workload);
}

static void release_case(void *operands)
{
    release_operands(operands);
}

struct operands *operands_of(struct rig *rig, const char *bench_flags)
{
    struct workload *workload = lasting(calloc(1, sizeof *workload));
    defer(release_workload, workload);
    assert_success(add_command(workload, bench_flags));
    struct operands *operands = lasting(malloc(sizeof *operands));
    assert_success(set_up_operands(operands, rig, &workload->first->bench_case, HPL));
    defer(release_case, operands);
    return operands;
}

const char *explanation_of(const struct operands *operands)
{
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    assert_non_null(out);
    explain_call(operands->rig->handle, &operands->call, out);
    fclose(out);
    return lasting(text);
}

void assert_right(const struct operands *operands, struct work work)
{
    struct verdict verdict;
    assert_success(verify_work(operands, work, &verdict));
    if (verdict.first_wrong < 0) return;
    struct line line = {0};
    format_case(&line, &operands->bench_case);
    fail_msg("problem %lld is wrong in %s", (long long)verdict.first_wrong, line.text);
}
