/* cuSOLVER's own log, with a line for each call:
 *
 *   [date time][cusolverDn][pid][Api][cusolverDnDpotrs] handle=0x1f00 uplo=0 n=16 nrhs=3 A=0x7f00 lda=16 ...
 */
#include <strings.h>

#include "read/formats.h"

static const char MARK[] = "[Api][", PREFIX[] = "cusolverDn";

const char *find_cusolver_line(const char *line)
{
    const char *mark = strstr(line, MARK);
    return mark && starts_with(mark + strlen(MARK), PREFIX) ? mark + strlen(MARK) : NULL;
}

static const char *our_name(const char *name)
{
    static const char *const names[][2] = {
        {"Aarray", "A"}, {"devIpiv", "ipiv"}, {"batchSize", "batch_count"}};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strcasecmp(name, names[i][0]) == 0) return names[i][1];
    return name;
}

/* Rewrites the text in place. *type becomes the data type of a generic function. */
static void read_fields(char *text, struct nvidia_call *call, const char **type)
{
    for (char *field; call->count < MAX_LOGGED_VALUES && (field = strsep(&text, " \t"));) {
        const char *name = strsep(&field, "=");
        if (!field) continue;
        if (strcmp(name, "dataTypeA") == 0) *type = field;
        call->values[call->count] = read_logged_number(field);
        call->values[call->count++].name = our_name(name);
    }
}

/* Xpotrf, and Potrf before it, take their type as an argument. */
static shoal_status find_name(const struct nvidia_call *call, const char *type, struct function_name *name)
{
    static const char *const types[STANDARD_TYPE_COUNT] = {"CUDA_R_32F", "CUDA_R_64F", "CUDA_C_32F",
                                                           "CUDA_C_64F"};
    const char *own = call->name + strlen(PREFIX);
    const bool is_generic = type || own[0] == 'X';
    *name = name_in_shoal(own + (own[0] == 'X'));
    if (strcmp(name->text, "trtri") == 0)
        return fail(shoal_status_not_implemented, "the log has no sizes for %s", call->name);
    struct function function;
    if (read_function_name(name->text, &function) != shoal_status_success ||
        descriptions[function.routine][PLAIN].rules != LAPACK)
        return no_such_function(call);
    if (!is_generic) return shoal_status_success;
    if (!type || !find_value(call, "A")) return record_is_cut_off();
    for (enum type each = 0; each < STANDARD_TYPE_COUNT; each++) {
        if (strcmp(type, types[each]) != 0) continue;
        const struct function_name untyped = *name;
        snprintf(name->text, sizeof name->text, "%c%.40s", type_letter(each), untyped.text);
        return shoal_status_success;
    }
    return fail(shoal_status_not_implemented, "shoalBLAS has no type %.40s", type);
}

/* Dpotrf does its work by calling Xpotrf, which is logged too. */
static bool is_inner_call(const struct nvidia_call *call, struct function_name name, bool is_generic,
                          struct logged_handle *handle)
{
    const struct logged_value *matrix = find_value(call, "A");
    const uint64_t hash = hash_word(hash_text(name.text), matrix ? matrix->number : 0);
    const bool is_inner = is_generic && handle->last_call == hash;
    handle->last_call = is_generic ? 0 : hash;
    return is_inner;
}

shoal_status read_cusolver_line(struct log_reader *reader, const char *start)
{
    TRY(gather(reader, start));
    char *text = reader->call;
    struct nvidia_call call = {.position = reader->position};
    snprintf(call.name, sizeof call.name, "%.60s", strsep(&text, "]"));
    if (is_nvidia_helper(call.name)) return shoal_status_continue;
    if (!text) return record_is_cut_off();

    const char *type = NULL;
    read_fields(text, &call, &type);
    /* At the very end of the file, the last number may have lost digits. */
    if (reader->lines.unended && call.count > 0) call.count--;
    struct function_name name;
    TRY(find_name(&call, type, &name));
    const struct logged_value *address = find_value(&call, "handle");
    struct logged_handle *handle = find_handle(&reader->handles, address ? address->number : 0);
    if (!handle) return out_of_memory();
    if (is_inner_call(&call, name, type, handle)) return shoal_status_continue;
    return add_nvidia_call(reader->workload, &call, name, handle);
}
