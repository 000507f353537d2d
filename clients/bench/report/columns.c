#include <inttypes.h>

#include "call/datatypes.h"
#include "report/result.h"

/* The header and the values come from one walk over the columns, made twice. */
struct row {
    FILE *out;
    bool is_header;
    const char *separator;
};

/* Whether the caller is to print the value. */
static bool open_column(struct row *row, const char *name)
{
    fprintf(row->out, "%s%s", row->separator, row->is_header ? name : "");
    row->separator = ",";
    return !row->is_header;
}

static void print_text(struct row *row, const char *name, const char *text)
{
    if (open_column(row, name)) fputs(text, row->out);
}

static void print_count(struct row *row, const char *name, int64_t count)
{
    if (open_column(row, name)) fprintf(row->out, " %" PRId64, count);
}

static void print_figure(struct row *row, const char *name, double figure)
{
    if (open_column(row, name)) fprintf(row->out, " %g", figure);
}

const char *bench_name(const struct bench_case *bench_case)
{
    static const char *const ex_names[LAYOUT_COUNT] = {"trsm_ex", "trsm_batched_ex",
                                                       "trsm_strided_batched_ex"};
    return bench_case->named_ex ? ex_names[bench_case->call.layout] : describe(&bench_case->call)->name;
}

static void print_argument(struct row *row, const struct bench_case *bench_case, const struct call *call,
                           const struct argument *argument)
{
    if (!open_column(row, argument->column)) return;
    const double complex scalar = is_beta(argument) ? bench_case->beta : bench_case->alpha;
    if (is_option(argument))
        fputc(option_letter(argument->kind, get_integer(call, argument)), row->out);
    else if (argument->kind != ARG_SCALAR)
        fprintf(row->out, "%" PRId64, get_integer(call, argument));
    else if (is_complex(element_type(call, argument->element)))
        fprintf(row->out, "(%g: %g)", creal(scalar), cimag(scalar));
    else
        fprintf(row->out, "%g", creal(scalar));
}

static void print_arguments(struct row *row, const struct bench_case *bench_case)
{
    struct call call = largest_problem(bench_case);
    call.layout = bench_case->call.layout;
    call.batch_count = bench_case->call.batch_count;
    if (bench_case->named_ex) {
        call.operands[1] = call.operands[describe(&call)->reused];
        call.routine = TRSM;
    }
    const struct description *description = describe(&call);
    for (int i = 0; i < description->column_count; i++)
        print_argument(row, bench_case, &call, description->arguments[description->columns[i]]);
    if (has_quirk(&call, IN_PLACE_BY_DEFAULT) && call.layout == PLAIN)
        print_text(row, "outofplace", bench_case->in_place ? "0" : "1");
}

static void print_measurements(struct row *row, const struct result *result)
{
    const struct settings *settings = &result->entry->settings;
    const struct reference reference = routine_reference(&result->entry->bench_case.call);
    print_count(row, "cold_iters", settings->timing.warm_ups);
    print_count(row, "hot_iters", settings->timing.iterations);
    print_figure(row, "rocblas-Gflops", rate(result->cost.flops, result->us));
    if (reference.counts_bytes)
        print_figure(row, "rocblas-GB/s", rate(result->cost.rocblas_bytes, result->us));
    print_figure(row, "us", result->us);
    if (!settings->verify) return;

    const struct verdict *verdict = &result->verdict;
    print_figure(row, "CPU-Gflops", rate(result->cost.flops, verdict->host_us));
    print_figure(row, "CPU-us", verdict->host_us);
    print_figure(row, "norm_error_1", verdict->worst.largest);
    if (!reference.has_one_error_column) print_figure(row, "norm_error_2", verdict->worst.mean);
}

static void print_row(struct row row, const struct result *result, struct column_choice choice)
{
    const struct bench_case *bench_case = &result->entry->bench_case;
    if (choice.function) print_text(&row, "function", bench_name(bench_case));
    const struct call *call = &bench_case->call;
    FOR_EACH_TYPE_FLAG (flag, choice.types ? ~0U : 0) {
        const bool is_own = is_narrow(call->type) || has_quirk(call, TYPES_ARE_ARGUMENTS);
        print_text(&row, type_flag_name(flag),
                   precision_name(is_own ? flagged_type(call, flag) : call->type));
    }
    print_arguments(&row, bench_case);
    print_measurements(&row, result);
    if (choice.vendor) {
        print_figure(&row, "vendor-us", result->vendor.us);
        print_figure(&row, "speedup", result->vendor.us / result->us);
        print_text(&row, "vendor-way", result->vendor.way);
    }
    fputc('\n', row.out);
}

void print_columns(FILE *out, const struct result *result, struct column_choice choice)
{
    print_row((struct row){out, true, ""}, result, choice);
    print_row((struct row){out, false, ""}, result, choice);
}
