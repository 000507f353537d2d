#include "read/function.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/error.h"
#include "call/check.h"
#include "call/datatypes.h"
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
    enum flag *flag = &known[call->routine][call->layout][argument_index(call, argument)];
    if (!*flag) *flag = find_flag(argument->flag);
    return *flag;
}

void assume_scalars(struct request *request, const struct call *call)
{
    if (!request->text[FLAG_ALPHA] && references[call->routine] == references[SCAL])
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
    if (strcmp(name, description->name) == 0) return true;
    for (enum type each = 0; each < TYPE_COUNT && !(description->quirks & TYPES_ARE_ARGUMENTS); each++) {
        const char *typed = description->typed_names[each];
        if (typed ? strcmp(name, typed) != 0
                  : name[0] != type_letter(each) || strcmp(name + 1, description->name) != 0)
            continue;
        *type = each;
        return true;
    }
    return false;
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
    const bool is_ex = cut_suffix(name, "_ex");
    function->layout = cut_layout(&name);

    function->type = TYPE_COUNT;
    function->is_trsm_ex = is_ex && is_named(name, TRSM, &function->type);
    if (function->is_trsm_ex) function->routine = TRSM_INV;
    if (strcmp(name, "dotu") == 0) cut_suffix(name, "u");
    function->out_of_place = strstr(name, "trmm_outofplace") && cut_suffix(name, "_outofplace");
    if (is_ex) memcpy(name + strlen(name), "_ex", sizeof "_ex");
    const bool found = function->is_trsm_ex || find_routine(name, function);
    return found && descriptions[function->routine][function->layout].name;
}

shoal_status read_function_name(const char *name, struct function *function)
{
    *function = (struct function){0};
    if (parse_name(name, function)) return shoal_status_success;
    return fail(shoal_status_not_implemented, "shoalBLAS has no function '%.80s'", name);
}

static shoal_datatype find_datatype(const char *text)
{
    static const char letters[] = "sdczh"; /* in the order of enum type */
    const char *letter = text[0] && !text[1] ? strchr(letters, tolower((unsigned char)text[0])) : NULL;
    if (letter) return datatype_of((enum type)(letter - letters));
    shoal_datatype each = shoal_datatype_f16_r;
    while (each < shoal_datatype_invalid &&
           (!datatype_name(each) || strcasecmp(text, datatype_name(each)) != 0))
        each++;
    return each;
}

bool is_datatype(const char *text)
{
    return strchr(text, '_') && find_datatype(text) != shoal_datatype_invalid;
}

static shoal_status read_datatype(const struct request *request, enum flag flag, shoal_datatype *datatype)
{
    *datatype = find_datatype(request->text[flag]);
    return *datatype != shoal_datatype_invalid
               ? shoal_status_success
               : bad_value(request, flag, "s, d, c, z or h (or a name such as f32_r, f64_c or bf16_r)");
}

static shoal_status read_type(const struct request *request, enum flag flag, enum type *type)
{
    shoal_datatype datatype;
    TRY(read_datatype(request, flag, &datatype));
    for (enum type each = 0; each < TYPE_COUNT; each++) {
        if (datatype_of(each) != datatype) continue;
        *type = each;
        return shoal_status_success;
    }
    return fail(shoal_status_not_implemented, "shoalBLAS has no type %s", request->text[flag]);
}

/* The flags choose among the routines of one name, such as cscal and csscal. In an _ex function -r stands for
 * each that is missing, as in rocblas-bench, and elsewhere for a_type, which is the data's. */
static shoal_status read_type_flags(const struct request *request, struct function *function)
{
    struct call call = bare_call(function);
    const bool is_ex = has_quirk(&call, TYPES_ARE_ARGUMENTS);
    shoal_datatype types[TYPE_FLAG_COUNT] = {shoal_datatype_f32_r};
    unsigned given = is_ex ? 0 : 1 << A_TYPE;
    FOR_EACH_TYPE_FLAG (flag, is_ex ? describe(&call)->type_flags : ~0U) {
        const enum flag own = FLAG_A_TYPE + flag,
                        source = request->text[own] || !(is_ex || flag == A_TYPE) ? own : FLAG_PRECISION;
        if (!request->text[source]) continue;
        TRY(read_datatype(request, source, &types[flag]));
        given |= 1U << flag;
    }
    if (!choose_types(&call, types, given)) return refuse_types(&call, types, given);
    function->routine = call.routine;
    function->type = call.type;
    return shoal_status_success;
}

/* The operands' own types, where given, override the precision. But a wider type beside a narrow precision is
 * that of the sums or the output. */
static shoal_status read_types(const struct request *request, struct function *function)
{
    if (descriptions[function->routine][PLAIN].type_flags) return read_type_flags(request, function);
    if (request->text[FLAG_PRECISION]) TRY(read_type(request, FLAG_PRECISION, &function->type));
    bool is_settled = is_narrow(function->type) && !request->text[FLAG_A_TYPE];
    for (enum flag flag = FLAG_A_TYPE; flag <= FLAG_COMPUTE_TYPE; flag++) {
        if (!request->text[flag]) continue;
        const enum type before = function->type;
        TRY(read_type(request, flag, &function->type));
        if (is_settled && function->type != before) return read_type_flags(request, function);
        is_settled = true;
    }
    return shoal_status_success;
}

/* Routines with one reference are kin, as ger is to geru and gerc. */
static shoal_status refuse_type(const char *name, struct call call)
{
    reference_function *own = references[call.routine];
    struct line kin;
    clear_line(&kin);
    for (call.routine = 0; call.routine < ROUTINE_COUNT; call.routine++)
        if (references[call.routine] == own && call_exists(&call) && !describe(&call)->type_flags)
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
        TRY(read_types(request, function));
    } else if (request->text[FLAG_PRECISION]) {
        TRY(read_type(request, FLAG_PRECISION, &asked));
        if (asked != function->type)
            return bad_value(request, FLAG_PRECISION, "the type in the function's name");
    }
    const struct call call = bare_call(function);
    return call_exists(&call) ? shoal_status_success : refuse_type(name, call);
}
