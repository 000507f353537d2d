#include "call/check.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/error.h"
#include "call/datatypes.h"

static shoal_status refuse(shoal_status status, const struct call *call, const struct argument *argument,
                           const char *rule)
{
    return fail(status, "%s: %s is %" PRId64 ", and must %s", function_name(call).text, argument->name,
                get_integer(call, argument), rule);
}

static shoal_status check_option(const struct call *call, const struct argument *argument)
{
    static const char *const rules[] = {[ARG_SIDE] = "be shoal_side_left or _right",
                                        [ARG_FILL] = "be shoal_fill_upper or _lower",
                                        [ARG_OPERATION] =
                                            "be shoal_operation_none, _transpose or _conjugate_transpose",
                                        [ARG_DIAGONAL] = "be shoal_diagonal_non_unit or _unit"};
    if (is_valid_option(call, argument->kind, get_integer(call, argument))) return shoal_status_success;
    const char *rule = rules[argument->kind];
    if (argument->kind == ARG_OPERATION && !is_valid_option(call, ARG_OPERATION, shoal_operation_transpose))
        rule = "be shoal_operation_none or _conjugate_transpose";
    if (argument->kind == ARG_OPERATION &&
        !is_valid_option(call, ARG_OPERATION, shoal_operation_conjugate_transpose))
        rule = "be shoal_operation_none or _transpose";
    return refuse(shoal_status_invalid_value, call, argument, rule);
}

static shoal_status check_at_least(const struct call *call, const struct argument *argument, int64_t least)
{
    const int64_t value = get_integer(call, argument);
    if (value >= least) return shoal_status_success;
    return fail(shoal_status_invalid_size, "%s: %s is %" PRId64 ", and must be at least %" PRId64,
                function_name(call).text, argument->name, value, least);
}

static int64_t least_leading_dimension(const struct call *call, const struct shape *shape)
{
    if (has_quirk(call, RANGE_OF_ROWS)) return 1;
    return shape->rows.value == 0 && describe(call)->rules == LEVEL_2 ? 1 : shape->rows.value;
}

static shoal_status check_argument(const struct call *call, const struct argument *argument,
                                   const struct shape shapes[])
{
    if (is_option(argument)) return check_option(call, argument);
    if (is_extent(argument) && call->layout == VBATCHED) return shoal_status_success;
    switch (argument->kind) {
    case ARG_SIZE:
    case ARG_BATCH_COUNT: return check_at_least(call, argument, 0);
    case ARG_LEADING:
        return check_at_least(call, argument, least_leading_dimension(call, &shapes[argument->operand]));
    case ARG_INCREMENT:
        if (get_integer(call, argument) != 0 || has_quirk(call, ANY_INCREMENT)) return shoal_status_success;
        return refuse(shoal_status_invalid_size, call, argument, "be positive or negative");
    case ARG_BLOCK:
        if (call->block == 32 || call->block == 64 || call->block == 128) return shoal_status_success;
        return refuse(shoal_status_invalid_size, call, argument, "be 32, 64 or 128");
    default: return shoal_status_success;
    }
}

/* Once this has passed, no offset and no count of tiles overflows. Doubles are exact enough to tell. */
static shoal_status check_span(const struct call *call, int index, const struct shape *shape)
{
    const struct operand *operand = &call->operands[index];
    const double rows = (double)shape->rows.value, columns = (double)shape->columns.value;
    const double problems = (double)call->batch_count, limit = 0x1p63 / (double)type_size(shape->type);
    const double span = rows + fabs((double)operand->ld.value) * (columns - 1) +
                        fabs((double)operand->stride) * (problems - 1);
    const double written = is_output(call, index) ? rows * columns * problems : 0;
    if (rows * columns == 0 || (span < limit && written < limit)) return shoal_status_success;
    return fail(shoal_status_invalid_size, "%s: %s spans more than 2^63 bytes", function_name(call).text,
                describe_operand(call, index)->name);
}

static shoal_status check_stride(const struct call *call, int operand)
{
    if (!is_output(call, operand) || call->operands[operand].stride != 0) return shoal_status_success;
    const struct argument *stride = operand_argument(call, operand, ARG_STRIDE);
    return stride ? refuse(shoal_status_invalid_size, call, stride, "keep the problems' outputs apart")
                  : shoal_status_success;
}

/* A signature has its options first and then its sizes, which is the order of the rules too. */
shoal_status check_arguments(const struct call *call)
{
    struct shape shapes[MAX_OPERANDS] = {0};
    for (int operand = 0; operand < operand_count(call); operand++)
        shapes[operand] = operand_shape(call, operand);
    if (describe(call)->rules != LEVEL_1) {
        FOR_EACH_ARGUMENT (argument, call)
            TRY(check_argument(call, argument, shapes));
    }
    if (has_quirk(call, RANGE_OF_ROWS)) {
        TRY(check_at_least(call, argument_at(call, offsetof(struct call, kl)), 1));
        TRY(check_at_least(call, argument_at(call, offsetof(struct call, ku)), call->kl.value));
    }
    if (call->layout == VBATCHED || is_empty(call)) return shoal_status_success;

    for (int operand = 0; call->batch_count > 1 && operand < operand_count(call); operand++)
        TRY(check_stride(call, operand));
    for (int operand = 0; operand < operand_count(call); operand++)
        TRY(check_span(call, operand, &shapes[operand]));
    return shoal_status_success;
}

static bool is_used(const struct call *call, int operand, struct scaling scaling)
{
    const struct access access = operand_access(call, operand, scaling);
    return access.reads || access.writes;
}

static bool is_required(const struct call *call, const struct argument *argument, shoal_pointer_mode mode,
                        struct scaling scaling)
{
    if (argument->kind == ARG_SCALAR)
        return is_beta(argument) || call->layout == VBATCHED || product_length(call).value > 0;
    if (argument->kind != ARG_DATA) return is_extent(argument) && call->layout == VBATCHED;
    /* An alpha on the device may turn out to be 0, and then the factors go unread. */
    if (call->alpha && mode == shoal_pointer_mode_device && !is_output(call, argument->operand)) return false;
    return is_used(call, argument->operand, scaling);
}

static shoal_status check_alignment(const struct call *call, int index, shoal_pointer_mode mode)
{
    const struct operand_description *operand = describe_operand(call, index);
    enum type type = element_type(call, operand->element);
    if (is_complex(type) && is_in_host_memory(call, index, mode)) type = real_type(type); /* as C has it */
    const size_t alignment = is_indirect(call, index) ? sizeof(void *) : type_size(type);
    const void *data = call->operands[index].data;
    if (((uintptr_t)data & (alignment - 1)) == 0) return shoal_status_success;
    return fail(shoal_status_invalid_pointer, "%s: %s is %p, and must be aligned to %zu bytes",
                function_name(call).text, operand->name, data, alignment);
}

static shoal_status check_in_place(const struct call *call)
{
    if (!is_in_place(call)) return shoal_status_success;
    const int input = describe(call)->reused, output = describe(call)->output;
    if (call->operands[input].ld.value == call->operands[output].ld.value) return shoal_status_success;
    return fail(status_of_unequal_ld(call),
                "%s: %s is %" PRId64 ", and must equal %s, %" PRId64 ", to work in place",
                function_name(call).text, operand_argument(call, output, ARG_LEADING)->name,
                call->operands[output].ld.value, operand_argument(call, input, ARG_LEADING)->name,
                call->operands[input].ld.value);
}

static shoal_status check_output_as_input(const struct call *call, int input, shoal_operation operation)
{
    const struct operand *in = &call->operands[input], *out = &call->operands[describe(call)->output];
    if (!in->data || in->data != out->data ||
        (operation == shoal_operation_none && in->ld.value == out->ld.value))
        return shoal_status_success;
    return fail(
        shoal_status_invalid_size,
        "%s: %s is also the output, so it must not be transposed, and must have the same leading dimension",
        function_name(call).text, describe_operand(call, input)->name);
}

shoal_status check_call(const struct call *call, shoal_pointer_mode mode)
{
    TRY(check_arguments(call));
    if (has_quirk(call, OUTPUT_MAY_BE_AN_INPUT)) {
        TRY(check_output_as_input(call, 0, call->trans_a));
        TRY(check_output_as_input(call, 1, call->trans_b));
    }
    const int result = result_operand(call);
    if (result >= 0 && (call->batch_count > 0 || has_quirk(call, RESULT_ALWAYS_NEEDED)) &&
        !call->operands[result].data)
        return check_pointer(NULL, function_name(call).text, describe_operand(call, result)->name);
    if (is_empty(call)) return shoal_status_success;

    if (call->layout != PLAIN && mode == shoal_pointer_mode_host && has_quirk(call, BATCH_NEEDS_DEVICE_MODE))
        return fail(shoal_status_not_implemented, "%s: a batch needs shoal_pointer_mode_device",
                    function_name(call).text);

    const struct scaling scaling = known_scaling(call, mode);
    FOR_EACH_ARGUMENT (argument, call)
        if (is_required(call, argument, mode, scaling) && !get_pointer(call, argument))
            return check_pointer(NULL, function_name(call).text, argument->name);
    TRY(check_in_place(call));
    for (int operand = 0; operand < operand_count(call); operand++)
        if (is_used(call, operand, scaling)) TRY(check_alignment(call, operand, mode));

    /* A variable-size call that changes nothing still has its entries checked. */
    const bool has_entries = call->layout == VBATCHED && call->operands[describe(call)->output].data;
    return writes_anything(call, scaling) || has_entries ? shoal_status_continue : shoal_status_success;
}

shoal_status refuse_types(const struct call *call, const shoal_datatype types[TYPE_FLAG_COUNT],
                          unsigned given)
{
    char list[TYPE_FLAG_COUNT * sizeof ", -2147483648"] = "", *end = list;
    FOR_EACH_TYPE_FLAG (flag, given) {
        const char *name = datatype_name(types[flag]);
        const size_t room = (size_t)(list + sizeof list - end);
        end += name ? snprintf(end, room, ", %s", name) : snprintf(end, room, ", %d", (int)types[flag]);
    }
    return fail(shoal_status_not_implemented, "%s does not mix the types %s", describe(call)->name, list + 2);
}
