#include "plan_support.h"

#include <stdlib.h>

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
    fail_msg("no portable %s kernel of kind %d", operations[operation].name, kind);
}

void use_table(const char *text)
{
    set_variable("SHOAL_TUNING_FILE", file_of("table.txt", text));
}

const char *explanation_of(const struct operands *operands)
{
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    assert_non_null(out);
    explain_call(queue_of(operands->context->handle), &operands->call, out);
    fclose(out);
    defer(free, text);
    return text;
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
