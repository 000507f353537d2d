/* Lines of the trace layer: a function's name, its arguments in order, and the atomics mode. */
#include <ctype.h>
#include <string.h>

#include "base/error.h"
#include "call/datatypes.h"
#include "read/formats.h"
#include "read/trace_fields.h"

static bool is_name_character(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

/* A program's own output may run straight into the name, so anything may precede it but an underscore:
 * my_rocblas_gemm is not a call. */
static bool starts_name(const char *line, const char *place)
{
    return (starts_with(place, "rocblas_") || starts_with(place, "shoal_")) &&
           (place == line || place[-1] != '_');
}

/* rocBLAS traces scal_batched with no prefix. */
static const char *find_bare_scal(const char *line)
{
    static const char *const names[] = {"csscal", "zdscal", "sscal", "dscal", "cscal", "zscal"};
    const char *ending = strstr(line, "scal_batched,");
    if (!ending) ending = strstr(line, "scal_batched_64,");
    if (!ending || strchr(ending, ',')[1] == ' ') return NULL;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const ptrdiff_t place = ending - line + (ptrdiff_t)strlen("scal") - (ptrdiff_t)strlen(names[i]);
        if (place >= 0 && starts_with(line + place, names[i]))
            return place == 0 || line[place - 1] != '_' ? line + place : NULL;
    }
    return NULL;
}

/* What follows the library's prefix, in a line that has a traced name. */
static const char *find_traced_name(const char *line, const char **start)
{
    for (const char *comma = strchr(line, ','); comma; comma = strchr(comma + 1, ',')) {
        if (comma[1] == ' ' && comma[2] != ',') continue; /* prose */
        for (*start = comma; *start > line && is_name_character((*start)[-1]);)
            if (starts_name(line, --*start)) return strchr(*start, '_') + 1;
    }
    return *start = find_bare_scal(line);
}

/* Tells a call from a program's own line such as rocblas_version,4.4: it has several arguments, or a name
 * that we know. */
static bool names_routine(const char *start)
{
    const char *first = strchr(start, ',');
    if (first != strrchr(start, ',')) return true;
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)(first - start), start);
    struct function function;
    return read_function_name(name, &function) == shoal_status_success;
}

const char *find_trace_call(const char *line)
{
    static const char *const helpers[] = {"create_", "destroy_", "set_",   "get_",    "start_",
                                          "stop_",   "is_",      "query_", "status_", "initialize"};
    const char *start, *name = find_traced_name(line, &start);
    if (!name || memchr(line, '{', start - line)) return NULL;
    for (size_t i = 0; i < sizeof helpers / sizeof *helpers; i++)
        if (starts_with(name, helpers[i])) return NULL;
    return names_routine(start) ? start : NULL;
}

/* Keeps track of the pointer mode. A trace does not name the handle, so this is exact only if one is used at
 * a time. */
void follow_trace(struct log_reader *reader, const char *line)
{
    const char *start, *name = find_traced_name(line, &start);
    if (name && (starts_with(name, "set_pointer_mode,") || starts_with(name, "create_handle,")))
        reader->device_scalars = starts_with(name, "set_pointer_mode,1");
}

static bool is_null(const char *pointer)
{
    return strcmp(pointer, "0") == 0 || strcmp(pointer, "0x0") == 0 || strcmp(pointer, "(nil)") == 0;
}

static void take_scalar(struct request *request, enum flag flag, char *field)
{
    char *comma = strchr(field, ',');
    if (starts_with(field, "0x")) {
        request->text[FLAG_POINTER_MODE] = "device"; /* old releases trace the address */
    } else if (field[0] == '(' && comma && cut_suffix(field, ")")) {
        *comma = '\0';
        request->text[flag] = field + 1;
        request->text[flag + 1] = comma + 1;
    } else {
        request->text[flag] = field;
    }
}

static void take_arguments(struct request *request, const struct call *call, const struct fields *fields)
{
    const struct description *description = describe(call);
    const char *pointers[MAX_OPERANDS] = {0};
    int taken = 0;
    FOR_EACH_ARGUMENT (argument, call) {
        char *field = is_traced(call, argument) ? fields->field[taken++] : NULL;
        if (!field) continue;
        if (argument->kind == ARG_DATA) {
            pointers[argument->operand] = field;
            request->null_operands |= (unsigned)is_null(field) << argument->operand;
        } else if (argument->kind == ARG_SCALAR) {
            /* rocBLAS traces the addresses of rot's c and s in both pointer modes. */
            if (!has_quirk(call, SHARED_SCALARS) || !starts_with(field, "0x"))
                take_scalar(request, is_beta(argument) ? FLAG_BETA : FLAG_ALPHA, field);
        } else if (call->layout != VBATCHED || strcmp(field, "*") != 0) {
            request->text[argument_flag(call, argument)] = field;
        }
    }
    const char *output = pointers[description->output];
    if (description->reused >= 0 && output && pointers[description->reused])
        request->text[strcmp(pointers[description->reused], output) == 0 ? FLAG_INPLACE : FLAG_OUTOFPLACE] =
            "1";
}

/* Removes the fields that follow the arguments. False if the atomics mode is not among them. */
static bool take_atomics(struct request *request, struct fields *fields)
{
    const char *last = fields->count ? fields->field[fields->count - 1] : "";
    if (strcmp(last, "atomics_allowed") == 0)
        request->text[FLAG_ATOMICS_ALLOWED] = "1";
    else if (strcmp(last, "atomics_not_allowed") != 0)
        return false;
    fields->count--;
    return true;
}

/* Removes the datatypes and the hints of an _ex function, and finds the routine of those types. */
static shoal_status take_datatypes(struct request *request, struct fields *fields, struct function *function)
{
    const char *name = request->text[FLAG_FUNCTION];
    const struct call first = bare_call(function);
    if (!has_quirk(&first, TYPES_ARE_ARGUMENTS))
        return fail(shoal_status_not_implemented, "%s names no type", name);
    int place = 0;
    FOR_EACH_TYPE_FLAG (flag, describe(&first)->type_flags) {
        while (place < fields->count && !is_datatype(fields->field[place]))
            place++;
        if (place == fields->count) return fail(shoal_status_invalid_value, "%s has too few types", name);
        request->text[FLAG_A_TYPE + flag] = fields->field[place];
        remove_field(fields, place);
    }
    if (has_quirk(&first, ENDS_WITH_HINTS)) fields->count = place;
    return read_function(request, function);
}

shoal_status read_trace_call(struct log_reader *reader, const char *start)
{
    TRY(gather(reader, start));
    struct request request = {.source = RECORD};
    char *text = trim(reader->call), *sizes = strstr(text, ",sizes=");
    const char *name = request.text[FLAG_FUNCTION] = strsep(&text, ",");
    if (sizes) {
        *sizes = '\0';
        request.text[FLAG_SIZES] = sizes + strlen(",sizes=");
    }
    if (reader->device_scalars) request.text[FLAG_POINTER_MODE] = "device";

    struct function function;
    TRY(read_function_name(name, &function));
    struct fields fields = {0};
    split_fields(text, &fields);
    const bool is_ours = starts_with(name, "shoal_"), has_end = take_atomics(&request, &fields);
    if (function.type == TYPE_COUNT) TRY(take_datatypes(&request, &fields, &function));
    const struct call call = bare_call(&function);
    const char *assumption = is_ours ? NULL : mend_rocblas_fields(&function, &fields);
    if (fields.count != traced_argument_count(&call))
        return fail(shoal_status_invalid_value, "%s takes %d arguments, but the line has %d", name,
                    traced_argument_count(&call), fields.count);
    if (is_ours && !has_end) return fail(shoal_status_invalid_value, "the line ends before its atomics mode");
    take_arguments(&request, &call, &fields);
    /* Another layer has the true count, and this call would not be seen to repeat that one. */
    if (reader->workload->repeats && call.layout != PLAIN && !request.text[FLAG_BATCH_COUNT])
        return fail(shoal_status_not_implemented, "its batch count was not logged");
    assume_scalars(&request, &call);
    TRY(add_request(reader->workload, &request, reader->position, 1));
    report_assumption(reader->workload, reader->position, assumption);
    return shoal_status_success;
}
