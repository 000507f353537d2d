/* Writes a case as the shoal-bench command that runs it. case.h declares this. */
#include <inttypes.h>

#include "run/case.h"

/* The flags that shape a variable-size batch without a column in a size file. The library's logs never need
 * them, so format_bench does not write them. */
static void append_size_rules(struct line *line, const struct bench_case *bench_case)
{
    FOR_EACH_ARGUMENT (argument, &bench_case->call) {
        if (!is_extent(argument) || column_of(bench_case->sizes, argument) < SIZE_COLUMNS) continue;
        if (argument->kind == ARG_SIZE && !bench_case->sizes) continue;
        const int64_t value = get_integer(&bench_case->call, argument);
        if (value == (argument->kind == ARG_INCREMENT ? 1 : 0)) continue;
        append(line, " %s %" PRId64, argument->flag, value);
    }
    if (bench_case->distribution == SKEWED) append_text(line, " --distribution skewed");
}

void format_case(struct line *line, const struct bench_case *bench_case)
{
    const struct call_notes notes = {
        .alpha = {creal(bench_case->alpha), cimag(bench_case->alpha), .stride = bench_case->alpha_stride},
        .beta = {creal(bench_case->beta), cimag(bench_case->beta), .stride = bench_case->beta_stride},
        .pointer_mode = pointer_mode(bench_case),
        .atomics_mode = atomics_mode(bench_case),
        .has_batch_plan = bench_case->has_plan,
        .out_of_place = !bench_case->in_place,
        .sizes_file = bench_case->sizes ? bench_case->sizes->path : NULL,
    };
    format_bench(line, &bench_case->call, &notes);
    if (bench_case->call.layout == VBATCHED) append_size_rules(line, bench_case);
}
