/* cuBLAS's own log. A record has a first line, a line for each argument, and a trailer:
 *
 *   I! cuBLAS (v13.1.0) function cublasStatus_t cublasDscal_v2(cublasHandle_t, int, ...) called:
 *   i!  n: type=int; val=4
 *   i!Process=670; Thread=...
 *
 * The lines of several threads or processes may be mixed, so several records may be open. */
#include <stdlib.h>

#include "call/datatypes.h"
#include "read/formats.h"

static const char OPENING[] = "I! cuBLAS (", TRAILER[] = "i!Process=";

const char *find_cublas_line(const char *line)
{
    const char *opening = strstr(line, OPENING);
    if (opening) return opening;
    for (const char *mark = strstr(line, "i!"); mark; mark = strstr(mark + 1, "i!"))
        if (starts_with(mark, TRAILER) || strstr(mark, ": type=")) return mark;
    return NULL;
}

/* cuBLAS has our order of arguments but in these. */
static const struct {
    const char *name, *ours, *arguments[MAX_ARGUMENTS];
} OWN_ORDERS[] = {
    {"getrf_batched", "getrf_batched", {"n", "A", "lda", "ipiv", "info", "batch_count"}},
    {"getrs_batched",
     "getrs_batched",
     {"trans", "n", "nrhs", "A", "lda", "ipiv", "B", "ldb", "info", "batch_count"}},
    {"getri_batched",
     "getri_outofplace_batched",
     {"n", "A", "lda", "ipiv", "C", "ldc", "info", "batch_count"}},
};

/* GemmEx has no D, and ends with an algorithm. */
static void list_arguments(const struct call *ours, const char *names[])
{
    const bool is_gemm_ex = ours->routine == GEMM_EX;
    FOR_EACH_ARGUMENT (argument, ours) {
        if (!is_gemm_ex || argument->operand != describe(ours)->output) *names++ = argument->name;
        FOR_EACH_TYPE_FLAG (flag, argument->types_after & ~(1U << D_TYPE))
            *names++ = type_flag_name(flag);
    }
    if (is_gemm_ex) *names = "algo";
}

/* The log's own names vary, so arguments go by their places. */
static shoal_status name_arguments(struct nvidia_call *call, struct function_name *name)
{
    const char *names[MAX_LOGGED_VALUES] = {0};
    for (size_t i = 0; i < sizeof OWN_ORDERS / sizeof *OWN_ORDERS && !names[0]; i++) {
        if (strcmp(name->text + 1, OWN_ORDERS[i].name) != 0) continue;
        snprintf(name->text + 1, sizeof name->text - 1, "%s", OWN_ORDERS[i].ours);
        memcpy(names, OWN_ORDERS[i].arguments, sizeof OWN_ORDERS[i].arguments);
    }
    if (strstr(name->text, "grouped_batched"))
        return fail(shoal_status_not_implemented, "the log has no sizes for %s", call->name);
    struct call ours = {0};
    TRY(find_our_call(call, name->text, &ours));
    if (!names[0]) list_arguments(&ours, names);

    int count = 1;
    for (; names[count - 1]; count++)
        call->values[count].name = names[count - 1];
    if (call->count == count) return shoal_status_success;
    return fail(shoal_status_invalid_value, "%s takes %d arguments, but the record has %d", call->name, count,
                call->count);
}

static void follow_helper(const struct nvidia_call *call, struct logged_handle *handle)
{
    enum { TENSOR_OP_MATH = 1, TF32_MATH = 3, MATH_FLAGS = 16 };
    const int64_t mode = call->count > 1 ? call->values[1].number : 0;
    if (starts_with(call->name, "cublasSetPointerMode")) handle->device_scalars = mode == 1;
    if (starts_with(call->name, "cublasSetMathMode"))
        handle->allows_tf32 = mode % MATH_FLAGS == TENSOR_OP_MATH || mode % MATH_FLAGS == TF32_MATH;
    if (starts_with(call->name, "cublasDestroy"))
        *handle = (struct logged_handle){.address = handle->address};
}

/* `continue` for a record that computes nothing. */
static shoal_status take_record(struct log_reader *reader, struct open_record *record)
{
    struct nvidia_call *call = &record->call;
    const bool is_whole = call->count == record->expected, is_helper = is_nvidia_helper(call->name);
    if (!record->takes_handle || (is_helper && (!is_whole || record->is_mixed))) return shoal_status_continue;
    if (record->is_mixed)
        return fail(shoal_status_not_implemented, "the record's lines are mixed with another's");
    if (!is_whole) return record_is_cut_off();
    struct logged_handle *handle = find_handle(&reader->handles, call->values[0].number);
    if (!handle) return out_of_memory();
    if (is_helper) {
        follow_helper(call, handle);
        return shoal_status_continue;
    }
    struct function_name name = name_in_shoal(call->name + strlen("cublas"));
    TRY(name_arguments(call, &name));
    return add_nvidia_call(reader->workload, call, name, handle);
}

static void close_record(struct log_reader *reader, struct open_record *record)
{
    struct cublas_log *log = &reader->cublas;
    const shoal_status status = take_record(reader, record);
    reader->has_calls |= status != shoal_status_continue;
    if (status != shoal_status_success && status != shoal_status_continue)
        report_failed(reader->workload, record->call.position, status, 1);
    log->count--;
    memmove(record, record + 1, (log->records + log->count - record) * sizeof *record);
}

static bool holds(const char *text, size_t length, const char *part)
{
    return memmem(text, length, part, strlen(part));
}

static enum value_kind declared_kind(const char *type, size_t length)
{
    if (memchr(type, '*', length) || holds(type, length, "Handle_t") || holds(type, length, "Stream_t"))
        return AN_ADDRESS;
    return starts_with(skip_blanks(type), "cu") ? AN_ENUM : AN_INTEGER;
}

static shoal_status open_record(struct log_reader *reader, const char *text, uint64_t margin)
{
    const char *function = strstr(text, " function "), *types = function ? strchr(function, '(') : NULL;
    const char *end = types ? strchr(types, ')') : NULL, *name = types;
    if (!end) return record_is_cut_off();
    while (name[-1] != ' ')
        name--;
    if (!starts_with(name, "cublas")) return shoal_status_continue;

    struct cublas_log *log = &reader->cublas;
    if (log->count == MAX_OPEN_RECORDS) close_record(reader, log->records);
    struct open_record *record = &log->records[log->count++];
    *record = (struct open_record){.call.position = reader->position,
                                   .takes_handle = starts_with(types, "(cublasHandle_t"),
                                   .margin = margin};
    snprintf(record->call.name, sizeof record->call.name, "%.*s", (int)(types - name), name);
    for (const char *type = types + 1; type < end && record->expected < MAX_LOGGED_VALUES;) {
        const size_t length = strcspn(type, ",)");
        record->kinds[record->expected++] = declared_kind(type, length);
        type += length + 1;
    }
    if (record->expected == 0) {
        log->awaited_trailers++;
        close_record(reader, record);
    }
    return shoal_status_continue;
}

/* 12, CUBLAS_OP_T(1), POINTER (IN HEX:0x0x7f00) or POINTER (IN HEX:0x(nil)). */
static struct logged_value read_value(const char *text)
{
    static const char pointer[] = "POINTER (IN HEX:0x";
    const bool is_pointer = starts_with(text, pointer);
    const char *number = is_pointer ? text + strlen(pointer) : text + strcspn(text, "( \t");
    if (!is_pointer && *number++ != '(') return read_logged_number(text);
    if (is_pointer && starts_with(number, "(nil))")) return (struct logged_value){.kind = AN_ADDRESS};
    char *end;
    const int64_t value = (int64_t)strtoull(number, &end, is_pointer ? 16 : 10);
    return (struct logged_value){.kind = *end != ')'  ? UNREADABLE
                                         : is_pointer ? AN_ADDRESS
                                                      : AN_ENUM,
                                 .number = value};
}

static bool fits(const struct open_record *record, enum value_kind kind, uint64_t name)
{
    for (int i = 0; i < record->call.count; i++)
        if (record->names[i] == name) return false;
    return record->kinds[record->call.count] == kind;
}

/* The latest that has the line's margin and that it fits, or else the latest that it fits, or the latest. */
static struct open_record *find_owner(struct cublas_log *log, enum value_kind kind, uint64_t name,
                                      uint64_t margin)
{
    struct open_record *latest = &log->records[log->count - 1], *owner = latest;
    int best = 0;
    for (struct open_record *record = log->records; record <= latest; record++) {
        const int score = fits(record, kind, name) ? 1 + (margin && record->margin == margin) : 0;
        if (score >= best) owner = record;
        if (score >= best) best = score;
    }
    /* One record within another can be told apart, but two that take turns only by their margins. */
    for (struct open_record *later = owner + 1; later <= latest; later++)
        if (later->margin == owner->margin || owner->margin != margin)
            later->is_mixed = owner->is_mixed = true;
    return owner;
}

static void take_argument(struct log_reader *reader, const char *text, uint64_t margin)
{
    struct cublas_log *log = &reader->cublas;
    const char *label = strstr(text, "; val=");
    if (!label || log->count == 0) return;
    const struct logged_value value = read_value(label + strlen("; val="));
    /* An integer at the very end of the file may have lost digits. */
    if (reader->lines.unended && (value.kind == AN_INTEGER || value.kind == UNREADABLE)) return;

    const uint64_t name = hash_bytes(text, strcspn(text, ":"));
    struct open_record *record = find_owner(log, value.kind, name, margin);
    record->names[record->call.count] = name;
    record->call.values[record->call.count++] = value;
    if (record->call.count < record->expected) return;
    log->awaited_trailers++;
    close_record(reader, record);
}

/* 0 for none. A record may start on the line where another was cut off. */
static uint64_t hash_margin(const char *line, const char *start)
{
    const char *mark = strstr(line, "i!");
    const size_t length = (mark && mark < start ? mark : start) - line;
    return length ? hash_bytes(line, length) : 0;
}

shoal_status read_cublas_line(struct log_reader *reader, const char *start)
{
    struct cublas_log *log = &reader->cublas;
    const uint64_t margin = hash_margin(reader->lines.text, start);
    if (starts_with(start, OPENING)) return open_record(reader, start, margin);
    if (!starts_with(start, TRAILER))
        take_argument(reader, start, margin);
    else if (log->awaited_trailers > 0)
        log->awaited_trailers--;
    else if (log->count > 0)
        close_record(reader, &log->records[log->count - 1]);
    return shoal_status_continue;
}

void end_cublas_log(struct log_reader *reader)
{
    while (reader->cublas.count > 0)
        close_record(reader, reader->cublas.records);
}
