#include "read/nvidia_call.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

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

enum { DIGITS = 24 };

static shoal_status take_arguments(struct request *request, const struct call *ours,
                                   const struct nvidia_call *call, char digits[MAX_ARGUMENTS][DIGITS])
{
    FOR_EACH_ARGUMENT (argument, ours) {
        const struct logged_value *value = find_value(call, argument->name);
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
                              *output = find_value(call, description->operands[description->output].name);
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
    struct function function;
    name = name_by_pivots(name, call);
    if (read_function_name(name.text, &function) != shoal_status_success || function.type == TYPE_COUNT)
        return no_such_function(call);
    const struct call ours = bare_call(&function);
    struct request request = {.text[FLAG_FUNCTION] = name.text, .source = RECORD};
    char digits[MAX_ARGUMENTS][DIGITS];
    TRY(take_arguments(&request, &ours, call, digits));
    if (handle->device_scalars && describe(&ours)->rules != LAPACK)
        request.text[FLAG_POINTER_MODE] = "device";
    assume_scalars(&request, &ours);
    TRY(add_request(workload, &request, call->position, 1));

    if (HAS_ARGUMENT(&ours, alpha) && !has_quirk(&ours, SHARED_SCALARS))
        report_assumption(workload, call->position,
                          "alpha = 1 (2 in scal) and beta = 0, since cuBLAS logs only their addresses");
    if (handle->allows_tf32 && is_single(ours.type) && describe(&ours)->rules == LEVEL_3)
        report_assumption(workload, call->position,
                          "full precision, though the handle let cuBLAS use TF32, which is faster");
    return shoal_status_success;
}
