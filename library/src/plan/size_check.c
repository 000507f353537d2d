#include "plan/size_check.h"

#include "api/description.h"
#include "api/error.h"
#include "api/handle.h"
#include "plan/planner.h"

static void add_rule(const struct call *call, struct filing *filing, const struct argument *argument,
                     enum test test, const struct argument *bound)
{
    const struct argument *first = describe(call)->arguments;
    filing->rules[filing->rule_count++] = (struct rule){.entries = get_pointer(call, argument),
                                                        .bounds = get_pointer(call, bound),
                                                        .test = test,
                                                        .argument = (int)(argument - first),
                                                        .bound_argument = (int)(bound - first)};
}

/* The size that counts the operand's rows. A caller may pass one array for several sizes, so they are told
 * apart by values of our own. */
static const struct argument *rows_argument(const struct call *call, int operand)
{
    struct call marked = *call;
    const struct argument *first = describe(call)->arguments;
    FOR_EACH_ARGUMENT (argument, call)
        if (argument->kind == ARG_SIZE) set_integer(&marked, argument, argument - first);
    return first + operand_shape(&marked, operand).rows.value;
}

void state_rules(const struct call *call, struct filing *filing)
{
    filing->routine = (int)call->routine;
    filing->type = (int)call->type;
    FOR_EACH_ARGUMENT (argument, call) {
        if (argument->kind == ARG_SIZE) add_rule(call, filing, argument, NOT_NEGATIVE, argument);
        if (argument->kind == ARG_INCREMENT) add_rule(call, filing, argument, NOT_ZERO, argument);
        if (argument->kind == ARG_LEADING)
            add_rule(call, filing, argument, AT_LEAST, rows_argument(call, argument->operand));
    }
    if (is_in_place(call))
        add_rule(call, filing, operand_argument(call, describe(call)->output, ARG_LEADING), EQUAL_TO,
                 operand_argument(call, describe(call)->reused, ARG_LEADING));
}

shoal_status take_report(struct size_report *report)
{
    if (!report->pending) return shoal_status_success;
    report->pending = false;

    const struct call call = {
        .routine = (enum routine)report->routine, .type = (enum type)report->type, .layout = VBATCHED};
    const char *name = describe(&call)->arguments[report->argument].name;
    const char *bound = describe(&call)->arguments[report->bound_argument].name;
    const int problem = report->problem;
    char rule[96];
    switch (report->test) {
    case NOT_NEGATIVE: snprintf(rule, sizeof rule, "must not be negative"); break;
    case NOT_ZERO: snprintf(rule, sizeof rule, "must not be zero"); break;
    case AT_LEAST:
        snprintf(rule, sizeof rule, "must be at least %s[%d] = %d", bound, problem, report->bound);
        break;
    case EQUAL_TO:
        snprintf(rule, sizeof rule, "in place must equal %s[%d] = %d", bound, problem, report->bound);
        break;
    }
    return fail(report->test == EQUAL_TO ? shoal_status_invalid_value : shoal_status_invalid_size,
                "%s: problem %d: %s[%d] = %d, but %s", function_name(&call).text, problem, name, problem,
                report->value, rule);
}

shoal_status shoal_get_size_error(shoal_handle handle)
{
    TRY(check_handle(handle, __func__));
    TRY(shoal_synchronize(handle));
    return take_report(&handle->planner->reports[shoal_size_check_deferred]);
}
