#include "plan/size_check.h"

#include <stdatomic.h>
#include <stdio.h>

#include "base/error.h"

_Static_assert(MAX_EXTENTS + 1 <= MAX_RULES, "each array has a rule, and so does work in place");

static void add_rule(const struct call *call, struct sorting *sorting, const struct argument *argument,
                     enum test test, const struct argument *bound)
{
    sorting->rules[sorting->rule_count++] = (struct rule){
        get_pointer(call, argument), get_pointer(call, bound), test, argument->name, bound->name};
}

void state_rules(const struct call *call, struct sorting *sorting)
{
    sorting->routine = (int)call->routine;
    sorting->type = (int)call->type;
    if (describe(call)->rules == LEVEL_1) return;
    FOR_EACH_ARGUMENT (argument, call) {
        if (argument->kind == ARG_SIZE) add_rule(call, sorting, argument, NOT_NEGATIVE, argument);
        if (argument->kind == ARG_INCREMENT && !has_quirk(call, ANY_INCREMENT))
            add_rule(call, sorting, argument, NOT_ZERO, argument);
        if (argument->kind == ARG_LEADING)
            add_rule(call, sorting, argument, AT_LEAST, rows_argument(call, argument->operand));
    }
    const int output = describe(call)->output;
    for (int input = 0; input < output; input++)
        if ((input == describe(call)->reused || has_quirk(call, OUTPUT_MAY_BE_AN_INPUT)) &&
            call->operands[input].data == call->operands[output].data)
            add_rule(call, sorting, operand_argument(call, output, ARG_LEADING), EQUAL_TO,
                     operand_argument(call, input, ARG_LEADING));
}

bool meets_rules(const struct call *call)
{
    struct sorting sorting = {0};
    state_rules(call, &sorting);
    for (const struct rule *rule = sorting.rules; rule < sorting.rules + sorting.rule_count; rule++)
        for (int64_t i = 0; i < call->batch_count; i++)
            if (!passes(rule->test, rule->entries[i], rule->bounds[i], is_empty_problem(call, i)))
                return false;
    return true;
}

uint64_t next_census(void)
{
    static atomic_ullong last;
    return ++last;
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
    return fail(rule->test == EQUAL_TO ? status_of_unequal_ld(&call) : shoal_status_invalid_size,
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
