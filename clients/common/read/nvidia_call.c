#include "read/nvidia_call.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

#include "call/datatypes.h"
#include "call/vendor_types.h"
#include "read/text.h"

static bool has_address(const void *handle, const void *address)
{
    return ((const struct logged_handle *)handle)->address == *(const int64_t *)address;
}

struct logged_handle *find_handle(struct hash_set *handles, int64_t address)
{
    const uint64_t hash = hash_word(0, address);
    struct logged_handle *handle = find_in_set(handles, hash, has_address, &address);
    if (handle) return handle;
    handle = malloc(sizeof *handle);
    if (handle) *handle = (struct logged_handle){.address = address};
    if (handle && add_to_set(handles, hash, handle)) return handle;
    free(handle);
    return NULL;
}

struct logged_value read_logged_number(const char *text)
{
    const bool is_address = starts_with(text, "0x");
    char *end;
    errno = 0;
    const int64_t number = is_address ? (int64_t)strtoull(text, &end, 16) : strtoll(text, &end, 10);
    const bool is_whole = end != text && !errno && (!*end || isblank((unsigned char)*end));
    return (struct logged_value){.kind = !is_whole    ? UNREADABLE
                                         : is_address ? AN_ADDRESS
                                                      : AN_INTEGER,
                                 .number = number};
}

const struct logged_value *find_value(const struct nvidia_call *call, const char *name)
{
    for (const struct logged_value *value = call->values; value < call->values + call->count; value++)
        if (value->name && (value->name == name || strcasecmp(value->name, name) == 0)) return value;
    return NULL;
}

bool is_nvidia_helper(const char *name)
{
    static const char *const verbs[] = {"Set", "Get", "Create", "Destroy", "Logger", "_bufferSize"};
    for (size_t i = 0; i < sizeof verbs / sizeof *verbs; i++) {
        const char *verb = strstr(name, verbs[i]);
        if (verb && !islower((unsigned char)verb[strlen(verbs[i])])) return true;
    }
    return false;
}

struct function_name name_in_shoal(const char *name)
{
    struct function_name ours = {0};
    size_t length = 0;
    for (const char *next = name; *next && length + 2 < sizeof ours.text; next++) {
        if (starts_with(next, "_v2")) {
            next += strlen("_v2") - 1;
            continue;
        }
        if (next > name && isupper((unsigned char)*next)) ours.text[length++] = '_';
        ours.text[length++] = (char)tolower((unsigned char)*next);
    }
    return ours;
}

shoal_status no_such_function(const struct nvidia_call *call)
{
    return fail(shoal_status_not_implemented, "shoalBLAS has no function for %s", call->name);
}

shoal_status find_our_call(const struct nvidia_call *call, const char *name, struct call *ours)
{
    struct function function;
    if (read_function_name(name, &function) != shoal_status_success) return no_such_function(call);
    const bool is_typed = function.type != TYPE_COUNT;
    if (!is_typed) function.type = TYPE_S;
    *ours = bare_call(&function);
    return is_typed || has_quirk(ours, TYPES_ARE_ARGUMENTS) ? shoal_status_success : no_such_function(call);
}

shoal_status record_is_cut_off(void)
{
    return fail(shoal_status_not_implemented, "the record is cut off, or ends the file with no newline");
}

static const char *option_text(enum argument_kind kind, int64_t value)
{
    static const char *const letters[][3] = {[ARG_SIDE] = {"L", "R", "?"},
                                             [ARG_FILL] = {"L", "U", "?"},
                                             [ARG_OPERATION] = {"N", "T", "C"},
                                             [ARG_DIAGONAL] = {"N", "U", "?"}};
    return value >= 0 && value < 3 ? letters[kind][value] : "?";
}

static bool is_null(const struct logged_value *value)
{
    return value && value->kind == AN_ADDRESS && value->number == 0;
}

static void take_pointer(struct request *request, const struct argument *argument,
                         const struct logged_value *value)
{
    if (is_null(value) && argument->kind == ARG_DATA) request->null_operands |= 1U << argument->operand;
    if (is_null(value) && argument->kind == ARG_SCALAR)
        request->text[is_beta(argument) ? FLAG_BETA : FLAG_ALPHA] = "nan";
}

static shoal_status take_datatypes(struct request *request, struct call *ours, const struct nvidia_call *call)
{
    int datatypes[TYPE_FLAG_COUNT] = {0};
    FOR_EACH_TYPE_FLAG (flag, describe(ours)->type_flags) {
        const struct logged_value *value = find_value(call, type_flag_name(flag));
        if (value) datatypes[flag] = value->kind == AN_ENUM ? (int)value->number : -1;
    }
    if (!set_ex_types(ours, datatypes))
        return fail(shoal_status_not_implemented, "shoalBLAS does not mix the types of this %s", call->name);
    FOR_EACH_TYPE_FLAG (flag, describe(ours)->type_flags)
        request->text[FLAG_A_TYPE + flag] = precision_name(flagged_type(ours, flag));
    return shoal_status_success;
}

/* In GemmEx, D is C. */
static const struct logged_value *value_of(const struct call *ours, const struct argument *argument,
                                           const struct nvidia_call *call)
{
    const struct description *description = describe(ours);
    if (has_quirk(ours, ENDS_WITH_HINTS) && argument->operand == description->output)
        argument = operand_argument(ours, description->reused, argument->kind);
    return find_value(call, argument->name);
}

enum { DIGITS = 24 };

static shoal_status take_arguments(struct request *request, const struct call *ours,
                                   const struct nvidia_call *call, char digits[MAX_ARGUMENTS][DIGITS])
{
    FOR_EACH_ARGUMENT (argument, ours) {
        const struct logged_value *value = value_of(ours, argument, call);
        if (!value && argument->offset == offsetof(struct call, m))
            value = find_value(call, "n"); /* it is square */
        if (is_pointer(argument)) take_pointer(request, argument, value);
        if (is_pointer(argument) || (!value && argument->kind == ARG_STRIDE)) continue;
        if (!value) return record_is_cut_off();
        if (value->kind != AN_INTEGER && value->kind != AN_ENUM)
            return fail(shoal_status_invalid_value, "%s of %s is not a whole number", argument->name,
                        call->name);
        snprintf(*digits, DIGITS, "%" PRId64, value->number);
        request->text[argument_flag(ours, argument)] =
            is_option(argument) ? option_text(argument->kind, value->number) : *digits;
        digits++;
    }
    const struct description *description = describe(ours);
    if (description->reused < 0) return shoal_status_success;
    const struct logged_value *input = find_value(call, description->operands[description->reused].name),
                              *output =
                                  value_of(ours, operand_argument(ours, description->output, ARG_DATA), call);
    request->text[input && output && input->number == output->number ? FLAG_INPLACE : FLAG_OUTOFPLACE] = "1";
    return shoal_status_success;
}

/* NVIDIA's LU routines do not pivot if the pivots are null. */
static struct function_name name_by_pivots(struct function_name name, const struct nvidia_call *call)
{
    enum { STEM = sizeof "dgetrf" - 1 };
    if (!starts_with(name.text + 1, "getr") || !is_null(find_value(call, "ipiv"))) return name;
    struct function_name without;
    snprintf(without.text, sizeof without.text, "%.*s_npvt%.32s", STEM, name.text, name.text + STEM);
    return without;
}

shoal_status add_nvidia_call(struct workload *workload, const struct nvidia_call *call,
                             struct function_name name, const struct logged_handle *handle)
{
    struct call ours = {0};
    name = name_by_pivots(name, call);
    TRY(find_our_call(call, name.text, &ours));
    struct request request = {.text[FLAG_FUNCTION] = name.text, .source = RECORD};
    char digits[MAX_ARGUMENTS][DIGITS];
    if (has_quirk(&ours, TYPES_ARE_ARGUMENTS)) TRY(take_datatypes(&request, &ours, call));
    TRY(take_arguments(&request, &ours, call, digits));
    if (handle->device_scalars && describe(&ours)->rules != LAPACK)
        request.text[FLAG_POINTER_MODE] = "device";
    assume_scalars(&request, &ours);
    TRY(add_request(workload, &request, call->position, 1));

    if (HAS_ARGUMENT(&ours, alpha) && !has_quirk(&ours, SHARED_SCALARS))
        report_assumption(workload, call->position,
                          "alpha = 1 (2 in scal) and beta = 0, since cuBLAS logs only their addresses");
    if (handle->allows_tf32 && real_type(ours.type) == TYPE_S && describe(&ours)->rules == LEVEL_3)
        report_assumption(workload, call->position,
                          "full precision, though the handle let cuBLAS use TF32, which is faster");
    return shoal_status_success;
}
