#include "call/description.h"

#include <stdio.h>
#include <string.h>

/* The values of an option's enum are consecutive. */
static const struct {
    int first;
    const char *letters, *lower_case;
} options[] = {
    [ARG_SIDE] = {shoal_side_left, "LRB", "lrb"},
    [ARG_FILL] = {shoal_fill_upper, "ULF", "ulf"},
    [ARG_OPERATION] = {shoal_operation_none, "NTC", "ntc"},
    [ARG_DIAGONAL] = {shoal_diagonal_non_unit, "NU", "nu"},
};

char option_letter(enum argument_kind kind, int64_t value)
{
    for (int i = 0; options[kind].letters[i]; i++)
        if (value == options[kind].first + i) return options[kind].letters[i];
    return '?';
}

int option_value(enum argument_kind kind, char letter)
{
    for (int i = 0; options[kind].letters[i]; i++)
        if (letter == options[kind].letters[i] || letter == options[kind].lower_case[i])
            return options[kind].first + i;
    return 0;
}

bool is_valid_option(const struct call *call, enum argument_kind kind, int64_t value)
{
    if (kind != ARG_OPERATION) return value == options[kind].first || value == options[kind].first + 1;
    if (value == shoal_operation_transpose) return !has_quirk(call, NO_PLAIN_TRANSPOSE);
    if (value != shoal_operation_conjugate_transpose) return value == shoal_operation_none;
    return !is_complex(call->type) || !has_quirk(call, NO_CONJUGATE_TRANSPOSE);
}

const char *atomics_name(shoal_atomics_mode mode)
{
    return mode == shoal_atomics_allowed ? "atomics_allowed" : "atomics_not_allowed";
}

bool call_exists(const struct call *call)
{
    return describe(call)->typed_names[call->type] && !(call->is_64 && call->layout == VBATCHED);
}

struct function_name function_name(const struct call *call)
{
    struct function_name name;
    snprintf(name.text, sizeof name.text, "shoal_%s%s", describe(call)->typed_names[call->type],
             call->is_64 ? "_64" : "");
    return name;
}

const struct argument *argument_at(const struct call *call, size_t field)
{
    FOR_EACH_ARGUMENT (argument, call)
        if (argument->offset == field) return argument;
    return NULL;
}

const struct argument *operand_argument(const struct call *call, int operand, enum argument_kind kind)
{
    FOR_EACH_ARGUMENT (argument, call)
        if (argument->operand == operand && argument->kind == kind) return argument;
    return NULL;
}

void set_integer(struct call *call, const struct argument *argument, int64_t value)
{
    void *field = (char *)call + argument->offset;
    if (is_option(argument))
        *(int *)field = (int)value;
    else
        *(int64_t *)field = value;
    if (argument->kind == ARG_BLOCK) call->operands[argument->operand].ld.value = value;
}

void set_pointer(struct call *call, const struct argument *argument, const void *pointer)
{
    void *field = (char *)call + argument->offset;
    if (is_extent(argument))
        ((struct extent *)field)->each = pointer;
    else
        *(const void **)field = pointer;
}

const char *size_column(const struct argument *argument)
{
    return argument->flag + strspn(argument->flag, "-");
}
