#include "plan/size_check.h"

#include "api/description.h"
#include "api/error.h"
#include "api/handle.h"
#include "plan/planner.h"

static void add_rule(const struct call *call, struct filing *filing, const struct argument *argument,
                     enum test test, const struct argument *bound)
{
    filing->rules[filing->rule_count++] = (struct rule){get_pointer(call, argument), get_pointer(call, bound),
                                                        test, argument->name, bound->name};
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

bool meets_rules(const struct call *call)
{
    struct filing filing = {0};
    state_rules(call, &filing);
    for (const struct rule *rule = filing.rules; rule < filing.rules + filing.rule_count; rule++)
        for (int64_t i = 0; i < call->batch_count; i++)
            if (!PASSES(rule->test, rule->entries[i], rule->bounds[i], has_no_output(call, i))) return false;
    return true;
}

static shoal_status fail_with(const struct size_report *report)
{
    static const char *const demands[] = {[NOT_NEGATIVE] = "must not be negative",
                                          [NOT_ZERO] = "must not be zero",
                                          [AT_LEAST] = "must be at least",
                                          [EQUAL_TO] = "in place must equal"};
    const struct rule *rule = &report->rule;
    char bound[64] = "";
    if (rule->test == AT_LEAST || rule->test == EQUAL_TO)
        snprintf(bound, sizeof bound, " %s[%d] = %d", rule->bound_name, report->problem, report->bound);
    const struct call call = {
        .routine = (enum routine)report->routine, .type = (enum type)report->type, .layout = VBATCHED};
    return fail(rule->test == EQUAL_TO ? shoal_status_invalid_value : shoal_status_invalid_size,
                "%s: problem %d: %s[%d] = %d, but %s%s", function_name(&call).text, report->problem,
                rule->name, report->problem, report->value, demands[rule->test], bound);
}

shoal_status take_report(struct size_report *report)
{
    if (__atomic_load_n(&report->pending, __ATOMIC_ACQUIRE) != report->owner) return shoal_status_success;
    const shoal_status status = fail_with(report);
    report->pending = 0;
    return status;
}

shoal_status shoal_get_size_error(shoal_handle handle)
{
    TRY(check_handle(handle, __func__));
    TRY(shoal_synchronize(handle));
    return take_report(&handle->planner->reports[shoal_size_check_deferred]);
}
