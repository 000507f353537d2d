#include "layers/format.h"

#include <inttypes.h>
#include <math.h>

#include "call/datatypes.h"

static struct scalar noted_scalar(const struct call_notes *notes, const struct argument *argument)
{
    return is_beta(argument) ? notes->beta : notes->alpha;
}

static void append_part(struct line *line, const struct call *call, double part)
{
    append_real(line, part, is_single(call->type));
}

/* Of a variable-size call's arrays, only the sizes have a value to show: their largest. */
static bool has_value(const struct call *call, const struct argument *argument)
{
    if (call->layout != VBATCHED || !is_extent(argument)) return true;
    return argument->kind == ARG_SIZE && get_integer(call, argument) != UNKNOWN_SIZE;
}

static void append_integer(struct line *line, const struct call *call, const struct argument *argument)
{
    const int64_t value = get_integer(call, argument);
    if (is_option(argument))
        append_text(line, (char[]){option_letter(argument->kind, value), '\0'});
    else
        append(line, "%" PRId64, value);
}

static void append_flag(struct line *line, const char *flag)
{
    append_text(line, " ");
    append_text(line, flag);
    append_text(line, " ");
}

static void append_scalar_flags(struct line *line, const struct call *call, const char *flag,
                                struct scalar scalar)
{
    append_flag(line, flag);
    append_part(line, call, scalar.re);
    if (scalar.im == 0) return;
    append(line, " %si ", flag);
    append_part(line, call, scalar.im);
}

/* The flags that rocblas-bench lacks come after its own. */
static void append_settings(struct line *line, const struct call *call, const struct call_notes *notes)
{
    FOR_EACH_ARGUMENT (argument, call)
        if (argument->kind == ARG_SCALAR && noted_scalar(notes, argument).stride)
            append(line, " %s_stride %" PRId64, argument->flag, noted_scalar(notes, argument).stride);
    if (notes->pointer_mode == shoal_pointer_mode_device) append_text(line, " --pointer_mode device");
    if (describe(call)->reused >= 0 && notes->out_of_place)
        append_text(line, " --outofplace");
    else if (describe(call)->reused >= 0 && !has_quirk(call, IN_PLACE_BY_DEFAULT))
        append_text(line, " --inplace");
    if (notes->sizes_file) {
        append_text(line, " --sizes ");
        append_shell_word(line, notes->sizes_file);
    }
    if (notes->has_batch_plan && call->layout == VBATCHED) append_text(line, " --plan");
    if (notes->atomics_mode == shoal_atomics_allowed) append_text(line, " --atomics_allowed");
}

void format_bench(struct line *line, const struct call *call, const struct call_notes *notes)
{
    clear_line(line);
    const struct description *description = describe(call);
    append(line, "shoal-bench%s -f %s", call->is_64 ? " --api 1" : "", description->name);
    if (!description->type_flags) append(line, " -r %s", precision_name(call->type));
    FOR_EACH_TYPE_FLAG (flag, description->type_flags)
        append(line, " --%s %s", type_flag_name(flag), precision_name(flagged_type(call, flag)));
    FOR_EACH_ARGUMENT (argument, call) {
        const bool in_file = notes->sizes_file && is_extent(argument);
        if (argument->kind == ARG_SCALAR && argument->flag) {
            append_scalar_flags(line, call, argument->flag, noted_scalar(notes, argument));
        } else if (argument->flag && has_value(call, argument) && !in_file) {
            append_flag(line, argument->flag);
            append_integer(line, call, argument);
        }
    }
    append_settings(line, call, notes);
}

static void append_traced_scalar(struct line *line, const struct call *call, enum type type,
                                 struct scalar scalar)
{
    const bool unknown = isnan(scalar.re) && scalar.im == 0;
    if (!is_complex(type) || unknown) {
        append_part(line, call, scalar.re);
        return;
    }
    append_text(line, "(");
    append_part(line, call, scalar.re);
    append_text(line, ",");
    append_part(line, call, scalar.im);
    append_text(line, ")");
}

static void append_traced_argument(struct line *line, const struct call *call, const struct call_notes *notes,
                                   const struct argument *argument)
{
    append_text(line, ",");
    if (argument->kind == ARG_SCALAR)
        append_traced_scalar(line, call, element_type(call, argument->element),
                             noted_scalar(notes, argument));
    else if (argument->kind == ARG_DATA)
        append(line, "%#" PRIxPTR, (uintptr_t)get_pointer(call, argument));
    else if (has_value(call, argument))
        append_integer(line, call, argument);
    else
        append(line, argument->kind == ARG_SIZE ? "?" : "*");
}

void format_trace(struct line *line, const struct call *call, const struct call_notes *notes)
{
    clear_line(line);
    append_text(line, function_name(call).text);
    FOR_EACH_ARGUMENT (argument, call) {
        if (is_traced(call, argument)) append_traced_argument(line, call, notes, argument);
        FOR_EACH_TYPE_FLAG (flag, argument->types_after)
            append(line, ",%s", precision_name(flagged_type(call, flag)));
    }
    if (has_quirk(call, ENDS_WITH_HINTS)) append_text(line, ",0,0,0");
    append(line, ",%s", atomics_name(notes->atomics_mode));
    if (notes->sizes_file) append(line, ",sizes=%s", notes->sizes_file);
}

int scalar_class(const struct call_notes *notes, const struct argument *argument)
{
    const struct scalar scalar = noted_scalar(notes, argument);
    return scalar.im == 0 && (scalar.re == 0 || fabs(scalar.re) == 1) ? (int)scalar.re : 2;
}

static void append_profile_entry(struct line *line, const struct call *call, const struct call_notes *notes,
                                 const struct argument *argument)
{
    const char *key = argument->key;
    if (argument->kind == ARG_SCALAR) {
        if (notes->pointer_mode == shoal_pointer_mode_host)
            append(line, ", %s: %d.0", key, scalar_class(notes, argument));
    } else if (is_option(argument)) {
        append(line, ", %s: '%c'", key, option_letter(argument->kind, get_integer(call, argument)));
    } else if (has_value(call, argument)) {
        append(line, ", %s: %" PRId64, key, get_integer(call, argument));
    } else if (argument->kind == ARG_SIZE) {
        append(line, ", %s: '?'", key);
    }
}

void format_profile(struct line *line, const struct call *call, const struct call_notes *notes,
                    uint64_t count)
{
    clear_line(line);
    append(line, "- { shoal_function: \"%s\", atomics_mode: %s", function_name(call).text,
           atomics_name(notes->atomics_mode));
    FOR_EACH_TYPE_FLAG (flag, has_quirk(call, TYPES_ARE_ARGUMENTS) ? describe(call)->type_flags : 0)
        append(line, ", %s: \"%s\"", type_flag_name(flag), precision_name(flagged_type(call, flag)));
    FOR_EACH_ARGUMENT (argument, call)
        if (argument->key) append_profile_entry(line, call, notes, argument);
    if (notes->sizes_file) {
        append_text(line, ", sizes: ");
        append_yaml_string(line, notes->sizes_file);
    }
    append(line, ", call_count: %" PRIu64 " }", count);
}
