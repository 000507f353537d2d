#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "call/datatypes.h"
#include "report/result.h"

static const char *const ARGUMENT_COLUMNS[] = {"side", "uplo", "transA", "transB", "diag", "M", "N", "K"};
enum { ARGUMENT_COLUMN_COUNT = sizeof ARGUMENT_COLUMNS / sizeof *ARGUMENT_COLUMNS };

/* Nothing, where the routine has no such argument. */
static void print_argument(FILE *out, const struct call *call, const char *column)
{
    fputc(',', out);
    FOR_EACH_ARGUMENT (argument, call) {
        const char *own =
            argument->offset == offsetof(struct call, k) ? "K" : argument->column; /* nrhs too */
        if (!own || strcmp(own, column) != 0) continue;
        if (is_option(argument))
            fputc(option_letter(argument->kind, get_integer(call, argument)), out);
        else
            fprintf(out, "%" PRId64, get_integer(call, argument));
    }
}

static void print_figure(FILE *out, double figure)
{
    fputc(',', out);
    if (!isnan(figure)) fprintf(out, "%g", figure);
}

/* A spreadsheet would run a cell that starts like a formula. Only a path can start so, and ./ before it is
 * harmless. */
static void print_text(FILE *out, const char *text)
{
    fputs(*text && strchr("=+-@ \t\r\n", *text) ? ",\"./" : ",\"", out);
    for (; *text; text++) {
        if (*text == '"') fputc('"', out);
        fputc(*text, out);
    }
    fputc('"', out);
}

static void print_row(FILE *out, const struct result *result, const char *vendor, double all_us)
{
    const struct workload_entry *entry = result->entry;
    const struct call largest = largest_problem(&entry->bench_case);
    fprintf(out, "%s,%s", bench_name(&entry->bench_case), precision_name(largest.type));
    for (int i = 0; i < ARGUMENT_COLUMN_COUNT; i++)
        print_argument(out, &largest, ARGUMENT_COLUMNS[i]);
    fprintf(out, ",%" PRId64 ",%" PRId64, entry->bench_case.call.batch_count, entry->calls);

    print_figure(out, result->us);
    print_figure(out, total_us(result) / all_us);
    print_figure(out, rate(result->cost.flops, result->us));
    print_figure(out, rate(result->cost.bytes, result->us));
    fprintf(out, ",%s", isnan(result->vendor.us) ? "" : vendor);
    print_figure(out, result->vendor.us);
    print_figure(out, result->vendor.us / result->us);
    fprintf(out, ",%s", !result->is_verified ? "" : is_wrong(result) ? "wrong" : "right");
    print_figure(out, result->verdict.worst.largest);

    struct line command;
    format_case(&command, &entry->bench_case);
    print_text(out, entry->first.file ? entry->first.file : "");
    fputc(',', out);
    if (entry->first.file) fprintf(out, "%ld", entry->first.line);
    print_text(out, command.text);
    fprintf(out, ",%s,%s\n", result->vendor.way, result->vendor.functions);
}

void print_table(FILE *out, const struct results *results)
{
    fputs("function,precision", out);
    for (int i = 0; i < ARGUMENT_COLUMN_COUNT; i++)
        fprintf(out, ",%s", ARGUMENT_COLUMNS[i]);
    fputs(",batch_count,calls,us,share,gflops,gbytes_per_s,vendor,vendor_us,speedup,result,residual,file,"
          "line,command,vendor_way,vendor_functions\n",
          out);
    const double all_us = sum_of_times(results);
    for (int64_t i = 0; i < results->count; i++)
        print_row(out, &results->each[i], results->vendor, all_us);
}
