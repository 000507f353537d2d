#include "read/cases.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "call/check.h"
#include "read/sweep.h"
#include "run/element.h"

enum { DEFAULT_SIZE = 128, DEFAULT_BLOCK = 128, DEFAULT_DIAGONALS = 32 };

struct case_builder {
    const struct request *request;
    struct function function;
    struct sweep sweep;
    struct bench_case bench_case;
    struct line note;
};

static struct line *next_note(struct case_builder *builder)
{
    if (builder->note.length > 0) append_text(&builder->note, ", ");
    return &builder->note;
}

static shoal_status read_option(const struct request *request, enum flag flag, enum argument_kind kind,
                                int64_t *value)
{
    static const char *const letters[] = {[ARG_SIDE] = "L or R",
                                          [ARG_FILL] = "U or L",
                                          [ARG_OPERATION] = "N, T or C",
                                          [ARG_DIAGONAL] = "N or U"};
    const char *text = request->text[flag] ? request->text[flag] : (const char[]){letters[kind][0], '\0'};
    const bool is_logged = request->source != COMMAND_LINE;
    *value = text[0] && !text[1] ? option_value(kind, text[0]) : 0;
    if (*value) return shoal_status_success;
    /* Logs show an invalid enum as a blank or a question mark, and old ones show every enum as a number. */
    if (is_logged && text[strspn(text, " ?")] == '\0') return shoal_status_success;
    if (is_logged && isdigit((unsigned char)text[0]) && strlen(text) <= 3)
        return read_integer(request, flag, 0, value);
    return bad_value(request, flag, letters[kind]);
}

static int64_t read_size(const struct case_builder *builder, enum flag flag)
{
    const struct call *call = &builder->bench_case.call;
    const char *const *text = builder->request->text;
    const struct size_table *sizes = builder->bench_case.sizes;
    if (flag >= FLAG_KL) return text[flag] ? swept_value(&builder->sweep, flag) : DEFAULT_DIAGONALS;
    const enum size_column column = SIZE_M + (flag - FLAG_M);
    if (sizes && sizes->has[column]) return sizes->largest[column];
    if (text[flag]) return swept_value(&builder->sweep, flag);
    if (flag == FLAG_K && call->layout == VBATCHED) return sizes ? 0 : call->n.value;
    /* Up to ROCm 6.0, the order of trsv and trmv was -m. */
    if (flag == FLAG_N && text[FLAG_M] && !HAS_ARGUMENT(call, m)) return swept_value(&builder->sweep, FLAG_M);
    return DEFAULT_SIZE;
}

static shoal_status read_batch_count(const struct case_builder *builder, int64_t *count)
{
    const struct size_table *sizes = builder->bench_case.sizes;
    const bool is_given = builder->request->text[FLAG_BATCH_COUNT];
    *count = is_given ? swept_value(&builder->sweep, FLAG_BATCH_COUNT) : sizes ? sizes->count : 1;
    if (!sizes || *count == sizes->count) return shoal_status_success;
    return fail(shoal_status_invalid_value, "--batch_count is %" PRId64 ", but %s has %" PRId64 " problems",
                *count, sizes->path, sizes->count);
}

static shoal_status tight_stride(const struct call *call, int operand, int64_t *stride)
{
    const struct shape shape = operand_shape(call, operand);
    int64_t ld = llabs(call->operands[operand].ld.value);
    if (!operand_argument(call, operand, ARG_LEADING) && !operand_argument(call, operand, ARG_INCREMENT))
        ld = shape.rows.value;
    if (!__builtin_mul_overflow(ld, stored_columns(&shape), stride)) return shoal_status_success;
    return fail(shoal_status_invalid_size, "too large: an operand would have over 2^63 elements");
}

/* Raises a leading dimension of gemm, or the stride of its C or D, to `least`, as rocblas-bench does. */
static shoal_status raise_argument(struct case_builder *builder, const struct argument *argument,
                                   int64_t least, int64_t *value)
{
    const struct call *call = &builder->bench_case.call;
    bool any_stride = false;
    TRY(read_switch(builder->request, FLAG_ANY_STRIDE, &any_stride));
    const bool is_output_stride =
        argument->kind == ARG_STRIDE &&
        (argument->operand == describe(call)->output || argument->operand == describe(call)->reused);
    if (argument->kind != ARG_LEADING && (!is_output_stride || any_stride)) return shoal_status_success;

    *value = least;
    append(next_note(builder), "%s raised to %" PRId64, argument->flag, least);
    return shoal_status_success;
}

/* A leading dimension, increment or stride. */
static shoal_status read_distance(struct case_builder *builder, const struct argument *argument,
                                  int64_t *value)
{
    const struct call *call = &builder->bench_case.call;
    const enum flag flag = argument_flag(call, argument);
    int64_t tight = 1;
    if (argument->kind == ARG_LEADING)
        tight = call->layout == VBATCHED ? 0 : tight_ld(call, argument->operand);
    if (argument->kind == ARG_STRIDE) TRY(tight_stride(call, argument->operand, &tight));
    *value = tight;
    TRY(read_integer(builder->request, flag, INT64_MIN, value));
    const bool is_raised = *value < tight && call->layout != VBATCHED && builder->request->source != RECORD &&
                           routine_reference(call).raises_short_distances;
    return is_raised ? raise_argument(builder, argument, tight, value) : shoal_status_success;
}

static shoal_status read_argument(struct case_builder *builder, const struct argument *argument)
{
    struct call *call = &builder->bench_case.call;
    int64_t value = call->block;
    if (is_option(argument))
        TRY(read_option(builder->request, argument_flag(call, argument), argument->kind, &value));
    else if (argument->kind == ARG_SIZE)
        value = read_size(builder, argument_flag(call, argument));
    else if (argument->kind == ARG_BATCH_COUNT)
        TRY(read_batch_count(builder, &value));
    else if (argument->kind != ARG_BLOCK)
        TRY(read_distance(builder, argument, &value));

    if (argument->kind != ARG_STRIDE && llabs(value) > INT32_MAX) {
        if (call->layout == VBATCHED)
            return bad_value(builder->request, argument_flag(call, argument),
                             "below 2^31 in a variable-size batch");
        call->is_64 = true;
    }
    set_integer(call, argument, value);
    return shoal_status_success;
}

static shoal_status read_scalar_flags(const struct case_builder *builder, enum flag flag,
                                      enum flag stride_flag, double complex *value, int64_t *stride)
{
    const struct call *call = &builder->bench_case.call;
    double re = creal(*value), im = 0;
    TRY(read_real(builder->request, flag, &re));
    TRY(read_real(builder->request, flag + 1, &im));
    TRY(read_integer(builder->request, stride_flag, INT64_MIN, stride));
    if (!has_scalar_strides(call)) *stride = 0;

    const enum type type = flag == FLAG_ALPHA ? alpha_type(call) : beta_type(call);
    *value = isnan(re) && type == TYPE_INT32 ? re : rounded_to(type, __builtin_complex(re, im));
    if (isfinite(re + im) && (isinf(cabs(*value)) || (type == TYPE_INT32 && fabs(re - creal(*value)) >= 1)))
        return fail(shoal_status_invalid_value, "%s is too large for the type", flag_name(flag));
    return shoal_status_success;
}

static shoal_status read_scalars(struct case_builder *builder)
{
    struct bench_case *bench_case = &builder->bench_case;
    if (has_quirk(&bench_case->call, SHARED_SCALARS)) { /* a rotation, and not the one that changes nothing */
        bench_case->alpha = 0.6;
        bench_case->beta = 0.8;
    }
    FOR_EACH_ARGUMENT (argument, &bench_case->call) {
        if (argument->kind != ARG_SCALAR) continue;
        if (!is_beta(argument))
            TRY(read_scalar_flags(builder, FLAG_ALPHA, FLAG_ALPHA_STRIDE, &bench_case->alpha,
                                  &bench_case->alpha_stride));
        else
            TRY(read_scalar_flags(builder, FLAG_BETA, FLAG_BETA_STRIDE, &bench_case->beta,
                                  &bench_case->beta_stride));
    }
    const bool has_strides = bench_case->alpha_stride || bench_case->beta_stride;
    int on_device = has_strides || (bench_case->call.layout != PLAIN &&
                                    has_quirk(&bench_case->call, BATCH_NEEDS_DEVICE_MODE));
    TRY(read_choice(builder->request, FLAG_POINTER_MODE, "host, device", &on_device));
    bench_case->device_scalars = on_device;
    if (has_strides && !on_device)
        return bad_value(builder->request, FLAG_POINTER_MODE, "device where scalars have a stride");
    return shoal_status_success;
}

/* Whether the request gives that argument of the output. */
static bool output_has(const struct case_builder *builder, enum argument_kind kind)
{
    const struct call *call = &builder->bench_case.call;
    const struct argument *argument = operand_argument(call, describe(call)->output, kind);
    return argument && builder->request->text[argument_flag(call, argument)];
}

/* Whether the size file gives the output other leading dimensions than the input that it may reuse. */
static bool sizes_tell_output_apart(const struct bench_case *bench_case)
{
    const struct call *call = &bench_case->call;
    const struct size_table *sizes = bench_case->sizes;
    if (!sizes) return false;
    const enum size_column output =
        column_of(sizes, operand_argument(call, describe(call)->output, ARG_LEADING));
    const enum size_column input =
        find_size_column(size_column(operand_argument(call, describe(call)->reused, ARG_LEADING)));
    for (int64_t i = 0; output < SIZE_COLUMNS && i < sizes->count; i++)
        if (sizes->problems[i].values[input] != sizes->problems[i].values[output]) return true;
    return false;
}

/* Decides whether the call is in place. If so, the output takes the input's leading dimension and stride,
 * except in a record where they differ: the library refused that call, and must refuse it again. */
static shoal_status read_aliasing(struct case_builder *builder)
{
    const struct request *request = builder->request;
    struct call *call = &builder->bench_case.call;
    if (describe(call)->reused < 0) return shoal_status_success;
    struct operand *input = &call->operands[describe(call)->reused],
                   *output = &call->operands[describe(call)->output];

    bool apart = builder->function.out_of_place, together = builder->function.is_trsm_ex;
    TRY(read_switch(request, FLAG_OUTOFPLACE, &apart));
    TRY(read_switch(request, FLAG_INPLACE, &together));
    if (request->text[FLAG_OUTOFPLACE] && request->text[FLAG_INPLACE] && apart == together)
        return fail(shoal_status_invalid_value, "--inplace contradicts --outofplace");
    /* rocBLAS's logs do not say whether a call was in place, but it was not if the two are laid out
     * differently. */
    const bool differ = (output_has(builder, ARG_LEADING) && input->ld.value != output->ld.value) ||
                        (output_has(builder, ARG_STRIDE) && input->stride != output->stride);
    if (request->source != COMMAND_LINE && !request->tells_aliasing && !together)
        apart |= differ || sizes_tell_output_apart(&builder->bench_case);

    builder->bench_case.in_place = !apart && (together || has_quirk(call, IN_PLACE_BY_DEFAULT));
    if (builder->bench_case.in_place && (request->source != RECORD || !differ)) *output = *input;
    return shoal_status_success;
}

/* A log shows a null scalar as nan, and a trace a null operand as 0. */
static shoal_status check_logged_pointers(const struct case_builder *builder)
{
    const struct bench_case *bench_case = &builder->bench_case;
    double complex storage[MAX_ARGUMENTS];
    struct call call = stand_in_call(bench_case, storage);
    if (!bench_case->device_scalars && isnan(creal(bench_case->alpha))) call.alpha = NULL;
    if (!bench_case->device_scalars && isnan(creal(bench_case->beta))) call.beta = NULL;
    for (int i = 0; i < MAX_OPERANDS; i++)
        if (builder->request->null_operands >> i & 1) call.operands[i].data = NULL;
    const shoal_status status = check_call(&call, pointer_mode(bench_case));
    return status == shoal_status_invalid_pointer ? status : shoal_status_success;
}

static void note_unused_columns(struct case_builder *builder)
{
    const struct bench_case *bench_case = &builder->bench_case;
    const struct size_table *sizes = bench_case->sizes;
    bool is_used[SIZE_COLUMNS + 1] = {0};
    FOR_EACH_ARGUMENT (argument, &bench_case->call)
        if (is_extent(argument)) is_used[find_size_column(size_column(argument))] = true;
    /* In place, the output has the input's leading dimension. */
    if (bench_case->in_place) {
        const struct call *call = &bench_case->call;
        const enum size_column output =
            column_of(sizes, operand_argument(call, describe(call)->output, ARG_LEADING));
        if (output < SIZE_COLUMNS) is_used[output] = !sizes_tell_output_apart(bench_case);
    }

    for (enum size_column column = 0; column < SIZE_COLUMNS; column++)
        if (sizes->has[column] && !is_used[column])
            append(next_note(builder), "this call does not use column %s of %s", SIZE_COLUMN_NAMES[column],
                   sizes->path);
    if (*sizes->unknown_columns)
        append(next_note(builder), "%s has columns that are not used: %s", sizes->path,
               sizes->unknown_columns);
}

static shoal_status complete_case(struct case_builder *builder)
{
    struct bench_case *bench_case = &builder->bench_case;
    FOR_EACH_ARGUMENT (argument, &bench_case->call) /* laswp's come after the distances that they decide */
        if (argument->kind == ARG_SIZE) TRY(read_argument(builder, argument));
    FOR_EACH_ARGUMENT (argument, &bench_case->call)
        if (!is_pointer(argument) && argument->kind != ARG_SIZE) TRY(read_argument(builder, argument));
    TRY(read_aliasing(builder));

    const bool has_nan = isnan(creal(bench_case->alpha)) || isnan(creal(bench_case->beta));
    if (has_nan || builder->request->null_operands) TRY(check_logged_pointers(builder));
    /* A nan that the library accepts is a scalar that went unused, or one on the device. 1 is timed in its
     * place. */
    if (isnan(creal(bench_case->alpha))) bench_case->alpha = 1;
    if (isnan(creal(bench_case->beta))) bench_case->beta = 1;
    bench_case->scalar_is_unknown = has_nan;
    if (has_nan) append_text(next_note(builder), "1 takes the place of a scalar that is nan");
    if (bench_case->sizes) note_unused_columns(builder);
    return shoal_status_success;
}

static shoal_status read_size_source(struct case_builder *builder, const struct case_reader *reader)
{
    const struct request *request = builder->request;
    struct bench_case *bench_case = &builder->bench_case;
    int distribution = UNIFORM;
    TRY(read_choice(request, FLAG_DISTRIBUTION, "uniform, skewed", &distribution));
    if (bench_case->call.layout != VBATCHED)
        return request->text[FLAG_SIZES]
                   ? bad_value(request, FLAG_FUNCTION, "a _vbatched function to take --sizes")
                   : shoal_status_success;

    if (!request->text[FLAG_SIZES]) {
        bench_case->distribution = distribution;
        const bool is_unknown = request->source == RECORD && !request->text[FLAG_M] && !request->text[FLAG_N];
        return is_unknown ? fail(shoal_status_not_implemented, "its sizes were not logged")
                          : shoal_status_success;
    }
    TRY(load_sizes(reader->size_files, reader->outputs, request->text[FLAG_SIZES], reader->log,
                   &bench_case->sizes));
    const struct size_table *sizes = bench_case->sizes;
    if (!sizes->has[SIZE_N] || (!sizes->has[SIZE_M] && HAS_ARGUMENT(&bench_case->call, m)))
        return fail(shoal_status_invalid_value, "%s has no column %s", sizes->path,
                    sizes->has[SIZE_N] ? "m" : "n");
    return shoal_status_success;
}

/* Reads the parts of the case that stay the same along a sweep. */
static shoal_status start_case(struct case_builder *builder, const struct case_reader *reader)
{
    const struct request *request = builder->request;
    struct bench_case *bench_case = &builder->bench_case;
    TRY(read_function(request, &builder->function));
    TRY(check_words(request));

    int api = 0; /* the odd ones are _64 */
    TRY(read_choice(request, FLAG_API, "0, 1, 2, 3, C, C_64, FORTRAN, FORTRAN_64", &api));
    builder->function.is_64 |= api % 2;
    *bench_case = (struct bench_case){
        .call = bare_call(&builder->function), .alpha = 1, .named_ex = builder->function.is_trsm_ex};
    if (HAS_ARGUMENT(&bench_case->call, block)) {
        bench_case->call.block = DEFAULT_BLOCK;
        TRY(read_integer(request, FLAG_BLOCK, -INT32_MAX, &bench_case->call.block));
    }
    TRY(read_switch(request, FLAG_ATOMICS_ALLOWED, &bench_case->atomics_allowed));
    if (bench_case->call.layout == VBATCHED) TRY(read_switch(request, FLAG_PLAN, &bench_case->has_plan));
    TRY(read_scalars(builder));
    TRY(read_sweep(request, &builder->sweep));
    return read_size_source(builder, reader);
}

shoal_status read_cases(const struct request *request, const struct case_reader *reader)
{
    struct case_builder builder; /* its note is too large to clear for each line of a log */
    builder.request = request;
    TRY(start_case(&builder, reader));
    const struct bench_case common = builder.bench_case;
    do {
        builder.bench_case = common;
        clear_line(&builder.note);
        TRY(complete_case(&builder));
        TRY(reader->take(reader->context, &builder.bench_case, builder.note.text));
    } while (advance_sweep(&builder.sweep));
    return shoal_status_success;
}
