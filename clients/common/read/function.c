#include "read/function.h"

#include <string.h>

#include "base/error.h"
#include "layers/line.h"
#include "read/text.h"
#include "reference/reference.h"

enum { MAX_NAME = 64 };

struct call bare_call(const struct function *function)
{
    return (struct call){
        .routine = function->routine,
        .type = function->type,
        .layout = function->layout,
        .is_64 = function->is_64 && function->layout != VBATCHED,
        .batch_count = 1,
    };
}

enum flag argument_flag(const struct call *call, const struct argument *argument)
{
    static enum flag known[ROUTINE_COUNT][LAYOUT_COUNT][MAX_ARGUMENTS]; /* a long log asks for millions */
    enum flag *flag = &known[call->routine][call->layout][argument - describe(call)->arguments];
    if (!*flag) *flag = find_flag(argument->flag);
    return *flag;
}

void assume_scalars(struct request *request, const struct call *call)
{
    if (!request->text[FLAG_ALPHA] && (call->routine == SCAL || call->routine == SCAL_BY_REAL))
        request->text[FLAG_ALPHA] = "2";
}

static bool cut_prefix(char **text, const char *prefix)
{
    const bool found = starts_with(*text, prefix);
    if (found) *text += strlen(prefix);
    return found;
}

static enum layout cut_layout(char **name)
{
    if (cut_suffix(*name, "_strided_batched") || cut_prefix(name, "strided_batched_")) return STRIDED;
    if (cut_suffix(*name, "_batched") || cut_prefix(name, "batched_")) return BATCHED;
    return cut_suffix(*name, "_vbatched") ? VBATCHED : PLAIN;
}

/* With its type, as in the API, or without. A type that the routine lacks is found too, for the message. */
static bool is_named(const char *name, enum routine routine, enum type *type)
{
    const struct description *description = &descriptions[routine][PLAIN];
    for (enum type each = 0; each < TYPE_COUNT; each++) {
        const char *typed = description->typed_names[each];
        if (typed ? strcmp(name, typed) != 0
                  : name[0] != type_letter(each) || strcmp(name + 1, description->name) != 0)
            continue;
        *type = each;
        return true;
    }
    return strcmp(name, description->name) == 0;
}

static bool find_routine(const char *name, struct function *function)
{
    for (function->routine = 0; function->routine < ROUTINE_COUNT; function->routine++)
        if (is_named(name, function->routine, &function->type)) return true;
    return false;
}

static bool parse_name(const char *text, struct function *function)
{
    char copy[MAX_NAME], *name = copy;
    if (strlen(text) >= MAX_NAME) return false;
    memcpy(copy, text, strlen(text) + 1);
    if (!cut_prefix(&name, "rocblas_")) cut_prefix(&name, "shoal_");
    function->is_64 = cut_suffix(name, "_64");
    function->ex = cut_suffix(name, "_ex");
    function->layout = cut_layout(&name);

    if (function->ex) function->routine = TRSM_INV;
    function->type = TYPE_COUNT;
    if (strcmp(name, "dotu") == 0) cut_suffix(name, "u");
    function->out_of_place = strstr(name, "trmm_outofplace") && cut_suffix(name, "_outofplace");
    const bool found = function->ex ? is_named(name, TRSM, &function->type) : find_routine(name, function);
    return found && descriptions[function->routine][function->layout].name;
}

shoal_status read_function_name(const char *name, struct function *function)
{
    *function = (struct function){0};
    if (parse_name(name, function)) return shoal_status_success;
    return fail(shoal_status_not_implemented, "shoalBLAS has no function '%.80s'", name);
}

static shoal_status read_type(const struct request *request, enum flag flag, enum type *type)
{
    int choice;
    if (read_choice(request, flag, "f32_r, f64_r, f32_c, f64_c, s, d, c, z", &choice) ==
        shoal_status_success) {
        *type = choice % TYPE_COUNT;
        return shoal_status_success;
    }
    static const char others[] = "h, f16_r, f16_c, bf16_r, bf16_c, f8_r, bf8_r, i8_r, i8_c, u8_r, u8_c, "
                                 "i32_r, i32_c, u32_r, u32_c";
    if (read_choice(request, flag, others, &choice) == shoal_status_success)
        return fail(shoal_status_not_implemented, "shoalBLAS has no type %s", request->text[flag]);
    return bad_value(request, flag, "s, d, c or z (or f32_r, f64_r, f32_c or f64_c)");
}

/* The operands' own types, where given, override the precision. */
static shoal_status read_types(const struct request *request, enum type *type)
{
    if (request->text[FLAG_PRECISION]) TRY(read_type(request, FLAG_PRECISION, type));
    bool is_settled = false;
    for (enum flag flag = FLAG_A_TYPE; flag <= FLAG_COMPUTE_TYPE; flag++) {
        if (!request->text[flag]) continue;
        const enum type before = *type;
        TRY(read_type(request, flag, type));
        if (is_settled && *type != before)
            return fail(shoal_status_not_implemented, "shoalBLAS does not mix types");
        is_settled = true;
    }
    return shoal_status_success;
}

static bool has_flagged_types(const struct request *request, const struct call *call)
{
    for (int i = 0; i < describe(call)->type_flag_count; i++) {
        enum type given = element_type(call, describe(call)->type_flags[i]);
        if (request->text[FLAG_A_TYPE + i] &&
            read_type(request, FLAG_A_TYPE + i, &given) != shoal_status_success)
            return false;
        if (given != element_type(call, describe(call)->type_flags[i])) return false;
    }
    return call_exists(call);
}

/* a_type is the data's, and the others choose among the routines of one name, such as cscal and csscal. */
static shoal_status read_type_flags(const struct request *request, struct function *function)
{
    const enum flag flag = request->text[FLAG_A_TYPE] ? FLAG_A_TYPE : FLAG_PRECISION;
    if (request->text[flag]) TRY(read_type(request, flag, &function->type));
    const char *name = descriptions[function->routine][PLAIN].name;
    for (; function->routine < ROUTINE_COUNT; function->routine++) {
        const struct call call = bare_call(function);
        if (strcmp(name, descriptions[call.routine][PLAIN].name) == 0 && has_flagged_types(request, &call))
            return shoal_status_success;
    }
    return fail(shoal_status_not_implemented, "%s does not mix these types", name);
}

/* Routines with one reference are kin, as ger is to geru and gerc. */
static shoal_status refuse_type(const char *name, struct call call)
{
    reference_function *own = references[call.routine];
    struct line kin;
    clear_line(&kin);
    for (call.routine = 0; call.routine < ROUTINE_COUNT; call.routine++)
        if (references[call.routine] == own && call_exists(&call))
            append(&kin, "%s%s", kin.length ? " or " : ": try ", describe(&call)->name);
    return fail(shoal_status_not_implemented, "%s has no type %s%s", name, precision_name(call.type),
                kin.text);
}

shoal_status read_function(const struct request *request, struct function *function)
{
    const char *name = request->text[FLAG_FUNCTION];
    if (!name) {
        TRY(check_words(request));
        return fail(shoal_status_invalid_value, "no function is named: -f is missing");
    }
    TRY(read_function_name(name, function));
    enum type asked = function->type;
    if (function->type == TYPE_COUNT) {
        function->type = TYPE_S;
        const bool has_type_flags = descriptions[function->routine][PLAIN].type_flag_count > 0;
        TRY(has_type_flags ? read_type_flags(request, function) : read_types(request, &function->type));
    } else if (request->text[FLAG_PRECISION]) {
        TRY(read_type(request, FLAG_PRECISION, &asked));
        if (asked != function->type)
            return bad_value(request, FLAG_PRECISION, "the type in the function's name");
    }
    const struct call call = bare_call(function);
    return call_exists(&call) ? shoal_status_success : refuse_type(name, call);
}
