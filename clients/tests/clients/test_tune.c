/* shoal-tune: its fit, its check of results, and the tables that it writes. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "fingerprint.h"
#include "fit.h"
#include "grid.h"
#include "plan_support.h"
#include "sampling.h"

enum { SMALL, UNCHAINED, IN_CHAIN, SAMPLE_COUNT = 8 * 5 };

static struct candidates three_candidates(void)
{
    const struct kernel *large = portable_kernel(OP_TRSM, CHAINING_KERNEL);
    return (struct candidates){.operation = OP_TRSM,
                               .type = TYPE_D,
                               .count = 3,
                               .each = {{portable_kernel(OP_TRSM, LIMITED_KERNEL), NO_OPTION},
                                        {large, NO_OPTION},
                                        {large, CHAINED}}};
}

static struct times times_of(double small, double unchained, double in_chain)
{
    struct times times = {40, {small, unchained, in_chain}};
    for (int i = IN_CHAIN + 1; i < MAX_CANDIDATES; i++)
        times.us[i] = INFINITY;
    return times;
}

/* The small kernel wins where it can run. Elsewhere a chain wins up to 1000 columns. All has 2% of noise. */
static void invent_samples(const struct candidates *candidates, struct sample *samples)
{
    const int max_m = candidates->each[SMALL].kernel->max_m;
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        const int64_t m = (int64_t)max_m << i % 8 >> 1, batch = (int64_t)pow(10, floor(i / 8.0));
        measure_batch(m, 4, m, batch, samples[i].measures);
        const double us[] = {m <= max_m ? 5 : INFINITY, 20, 4 * batch <= 1000 ? 10 : 30};
        samples[i].times = times_of(us[SMALL], us[UNCHAINED], us[IN_CHAIN]);
        for (int candidate = 0; candidate < 3; candidate++)
            samples[i].times.us[candidate] *= 1 + 0.04 * random_fraction(3 * i + candidate);
    }
}

TEST(tune, finds_the_rule_behind_noisy_times)
{
    const struct candidates candidates = three_candidates();
    struct sample samples[SAMPLE_COUNT];
    invent_samples(&candidates, samples);
    struct fit fit;
    assert_success(fit_rows(&candidates, samples, SAMPLE_COUNT, false, &fit));

    assert_int_equal(fit.count, 3);
    assert_int_equal(fit.choices[0], SMALL);
    assert_int_equal(fit.choices[1], IN_CHAIN);
    assert_int_equal(fit.rows[1].limits[BY_COLUMNS].most, 1024);
    assert_int_equal(fit.choices[2], UNCHAINED);
    assert_true(is_unlimited(fit.rows[2].limits));
}

TEST(tune, a_row_without_an_option_stops_near_the_longest_that_was_timed)
{
    const struct candidates candidates = three_candidates();
    struct sample samples[] = {{.times = times_of(INFINITY, 100, 900)},
                               {.times = times_of(INFINITY, 900, 100)}};
    measure_batch(100, 1, 100, 50, samples[0].measures);
    measure_batch(100, 999, 100, 50, samples[1].measures);
    samples[0].times.tables = samples[1].times.tables = 1000;
    struct fit fit;
    assert_success(fit_rows(&candidates, samples, 2, false, &fit));
    assert_int_equal(fit.choices[0], UNCHAINED);
    assert_int_equal(fit.rows[0].limits[BY_M].most, 256);
}

TEST(tune, a_kernel_of_one_column_gets_many_columns_only_up_to_the_orders_that_were_timed)
{
    struct candidates candidates = three_candidates();
    candidates.each[UNCHAINED].kernel = kernels[find_kernel(OP_TRSM, TYPE_D, "fma_64x64")];
    candidates.each[IN_CHAIN].kernel = kernels[find_kernel(OP_TRSM, TYPE_D, "column_64_by_256")];
    struct sample samples[] = {{.times = times_of(INFINITY, 900, 100)},
                               {.times = times_of(INFINITY, 900, 100)},
                               {.times = times_of(INFINITY, 100, 900)}};
    measure_batch(8000, 1, 8000, 1, samples[0].measures);
    measure_batch(1000, 32, 1000, 1, samples[1].measures);
    measure_batch(1000, 999, 1000, 1, samples[2].measures);
    samples[0].times.tables = samples[1].times.tables = samples[2].times.tables = 1000;
    struct fit fit;
    assert_success(fit_rows(&candidates, samples, COUNT_OF(samples), false, &fit));
    struct sample far = samples[0];
    for (int n = 1; n <= 32; n *= 32) {
        measure_batch(30000, n, 30000, 1, far.measures);
        assert_true(fitted_time(&fit, &far) == (n == 1 ? 100 : 900));
    }
    assert_true(fitted_time(&fit, &samples[1]) == 100);
}

TEST(tune, rows_from_a_log_keep_to_its_shapes)
{
    const struct candidates candidates = three_candidates();
    struct sample sample = {.times = times_of(INFINITY, 20, 10)}, far = sample;
    measure_batch(300, 90, 300, 1, sample.measures);
    measure_batch(300, 90, 300, 100, far.measures);
    struct fit fit;
    assert_success(fit_rows(&candidates, &sample, 1, true, &fit));
    assert_true(fitted_time(&fit, &sample) == 10);
    assert_true(fitted_time(&fit, &far) == 40);
}

/* The tables in force win some shapes, which lie at random among the others. */
TEST(tune, no_shape_gets_a_row_that_is_slower_than_the_tables_in_force)
{
    const struct candidates candidates = three_candidates();
    int kept = 0, gained = 0;
    for (int round = 0; round < 20; round++) {
        struct sample samples[SAMPLE_COUNT];
        invent_samples(&candidates, samples);
        for (int i = 0; i < SAMPLE_COUNT; i++)
            samples[i].times.tables = 20 * pow(8, random_fraction(round * SAMPLE_COUNT + i));
        struct fit fit;
        assert_success(fit_rows(&candidates, samples, SAMPLE_COUNT, round % 2, &fit));
        for (const struct sample *sample = samples; sample < samples + SAMPLE_COUNT; sample++) {
            assert_true(fitted_time(&fit, sample) <= 1.05 * sample->times.tables);
            kept += !has_row(&fit, sample);
            gained += fitted_time(&fit, sample) < sample->times.tables;
        }
    }
    assert_in_range(kept, 100, 250);
    assert_in_range(gained, 550, 700);
}

TEST(tune, a_large_shape_is_timed_with_the_kernel_of_the_tables_whatever_similar_shapes_say)
{
    const struct candidates candidates = three_candidates();
    use_table(
        text_of("shoal-tuning 1\ntrsm d fixed %s chained\n", candidates.each[IN_CHAIN].kernel->variant));
    struct tuner tuner = {.context = *new_device_context()};
    struct sample similar = {.times = times_of(5, 900, 900)}, large;
    measure_batch(4, 1, 4, 1, similar.measures);
    measure_batch(4, 4096, 4, 1, large.measures);
    const struct sampling sampling = {
        .tuner = &tuner, .candidates = candidates, .known = {.each = &similar, .count = 1}};
    assert_int_equal(plausible_candidates(&sampling, &large), 1 << SMALL | 1 << UNCHAINED | 1 << IN_CHAIN);
    similar.times = times_of(900, 900, 5);
    assert_int_equal(plausible_candidates(&sampling, &large), 1 << UNCHAINED | 1 << IN_CHAIN);
}

TEST(tune, every_grid_point_is_one_job_of_its_operation)
{
    use_table("shoal-tuning 1\nsyr2k c fixed direct_16x8\n"); /* without a row, it is two jobs */
    shoal_handle handle = new_handle();
    for (int operation = 0; operation < OP_TRTRI; operation++) {
        struct grid_point points[MAX_GRID_POINTS];
        const int count = lay_out_grid(operation, TYPE_C, 1e10, points);
        assert_in_range(count, 1, MAX_GRID_POINTS);
        for (int i = 0; i < count; i++) {
            const struct bench_case bench_case = case_at(operation, TYPE_C, points[i]);
            assert_success(check_case(&bench_case));
            const struct call_summary summary = summarize_call(queue_of(handle), &bench_case.call);
            assert_int_equal(summary.operation, operation);
            assert_int_equal(summary.measures[BY_M], points[i].m);
            assert_int_equal(summary.measures[BY_N], points[i].n);
            assert_int_equal(summary.measures[BY_K], points[i].k);
        }
    }
}

static void release_fingerprint(void *fingerprint)
{
    close_fingerprint(fingerprint);
    free(fingerprint);
}

static bool agrees_after_change(struct fingerprint *fingerprint, int element, double factor)
{
    const struct operands *operands = fingerprint->operands;
    const struct placement *output = &operands->placements[operands->count - 1];
    const double value = ((const double *)output->host)[element] * factor;
    assert_success(restore_outputs(operands));
    assert_success(
        backend_copy((double *)output->device + element, 8, &value, 8, 8, 1, operands->context->stream));
    bool agrees;
    assert_success(take_fingerprint(fingerprint, &agrees));
    return agrees;
}

TEST(tune, a_fingerprint_notices_one_wrong_element)
{
    struct fingerprint *fingerprint = calloc(1, sizeof *fingerprint);
    const struct operands *operands = operands_of(new_device_context(), "-f ger -r d -m 100 -n 200");
    defer(release_fingerprint, fingerprint);
    assert_success(open_fingerprint(fingerprint, operands));
    assert_false(agrees_after_change(fingerprint, 0, 1));
    trust_fingerprint(fingerprint);

    assert_true(agrees_after_change(fingerprint, 5, 1 + 1e-15));
    assert_false(agrees_after_change(fingerprint, 5, 1 + 1e-8));
    assert_false(agrees_after_change(fingerprint, 100 * 200 - 1, 1 + 1e-8));
    assert_false(agrees_after_change(fingerprint, 5, NAN));
}

/* Runs the program, and returns what it printed on either stream. */
static const char *run_tuner(const char *arguments, int expected_exit)
{
    FILE *output = popen(text_of("'%s' %s 2>&1", SHOAL_TUNE, arguments), "r"); /* NOLINT(cert-env33-c) */
    assert_non_null(output);
    char text[1 << 16];
    text[fread(text, 1, sizeof text - 1, output)] = '\0';
    const int status = pclose(output);
    if (!WIFEXITED(status) || WEXITSTATUS(status) != expected_exit) fail_msg("status %d: %s", status, text);
    return text_of("%s", text);
}

TEST(tune, the_table_from_a_log_serves_its_calls)
{
    const char *call = "-f trsm_batched -r d -m 6 -n 5 --batch_count 7";
    const char *table = temporary_path("table.txt"), *timings = temporary_path("timings.txt");
    use_table("shoal-tuning 1\n");
    const char *log = file_of("bench.log", text_of("shoal-bench %s\nshoal-bench -f trtri -n 300\n", call));
    const char *output = run_tuner(text_of("--timings '%s' -o '%s' '%s'", timings, table, log), 0);
    assert_contains(read_text(timings), "trsm d m=6 n=5 k=6 batch=7: tables=");
    assert_contains(read_text(timings), portable_kernel(OP_TRSM, CHAINING_KERNEL)->variant);
    assert_contains(output, "bench.log:2: skipped");

    const struct operands *operands = operands_of(new_device_context(), call);
    assert_contains(explanation_of(operands), "table.txt, line");
    assert_right(operands, LIBRARY_CALL);
}

TEST(tune, the_grid_gives_fixed_rows_and_keeps_the_size_classes)
{
    const char *classes =
        text_of("ger d variable m<=77 %s\n", portable_kernel(OP_GER, UNLIMITED_KERNEL)->variant);
    use_table(text_of("shoal-tuning 1\n%s", classes));
    run_tuner(text_of("--operation ger --type d --megabytes 0.001 -o '%s'", temporary_path("table.txt")), 0);
    assert_contains(read_text(temporary_path("table.txt")), classes);
    assert_contains(explanation_of(operands_of(new_device_context(), "-f ger -r d -m 4 -n 4")),
                    "table.txt, line");
}

TEST(tune, a_log_with_variable_sizes_gets_size_classes)
{
    assert_contains(run_tuner("--megabytes 0.1 --shape '-f ger_vbatched -r d -m 4 -n 4'", 0),
                    "ger d variable ");
}

TEST(tune, a_split_size_class_keeps_a_kernel_that_can_split)
{
    use_table(
        "shoal-tuning 1\ngemv_n s variable m<=2 k<=64 rows_16_by_256 split\ngemv_n s variable rows_8_by_4\n");
    assert_contains(run_tuner("--megabytes 0.1 --shape '-f gemv_vbatched -m 2 -n 4'", 0),
                    "m<=2 k<=64 rows_16_by_256 split");
}

TEST(tune, a_shape_in_the_timings_is_not_measured_again)
{
    const char *path = temporary_path("timings.txt");
    const char *command = text_of("--timings '%s' --shape '-f ger -r d -m 4..8 -n 4'", path);
    run_tuner(text_of("--timings '%s' --shape '-f ger -r d -m 4 -n 4'", path), 0);
    const char *first = read_text(path);
    run_tuner(command, 0);
    assert_contains(read_text(path), first);
    assert_int_equal(occurrences(read_text(path), "\nger d "), 2);
}

TEST(tune, the_timings_of_another_device_are_fitted_as_they_are)
{
    const char *variant = portable_kernel(OP_TRSM, CHAINING_KERNEL)->variant;
    const char *times =
        text_of("m=99 n=1 k=99 batch=1: tables=9, gone=1, %s chained=2, %s=8\r\n", variant, variant);
    const char *text = text_of("shoal-timings 1: Another card\r\ntrsm s %strsm d %s", times, times);
    const char *path = file_of("timings.txt", text);
    const char *output = run_tuner(text_of("--timings '%s'", path), 0);
    assert_contains(output, "for: Another card\n");
    assert_contains(output, text_of("\ntrsm sd fixed %s chained\n", variant));
    assert_string_equal(read_text(path), text);

    file_of("timings.txt", text_of("%strsm d m=99 n=1 k=\n", text));
    assert_contains(run_tuner(text_of("--timings '%s'", path), 1), "line 4 is damaged");
    assert_contains(run_tuner(text_of("--timings '%s'", file_of("notes.txt", "mine\n")), 1),
                    "not a file of timings");
}

#define GER_SHAPE "--shape '-f ger -r d -m 4 -n 4'"

/* A file of this device's timings that holds only these lines. */
static const char *timings_of(const char *lines)
{
    const char *path = temporary_path("timings.txt");
    remove(path);
    run_tuner(text_of("--timings '%s' " GER_SHAPE, path), 0);
    const char *text = read_text(path);
    return file_of("timings.txt", text_of("%.*s\n%s", (int)strcspn(text, "\n"), text, lines));
}

TEST(tune, a_cut_off_timing_is_measured_again)
{
    const char *variant = portable_kernel(OP_GER, UNLIMITED_KERNEL)->variant;
    const char *path = timings_of(text_of("ger d m=4 n=4 k=1 batch=1: tables=9000000.0, %s=1", variant));
    const char *command = text_of("--timings '%s' " GER_SHAPE, path);
    assert_contains(run_tuner(command, 0), "line 2 is not used: it has no newline");
    assert_null(strstr(read_text(path), "9000000"));
    assert_int_equal(occurrences(read_text(path), "\nger d m=4 n=4 k=1 batch=1: tables="), 1);
    assert_null(strstr(run_tuner(command, 0), "not used"));

    static const char *const headers[] = {"shoal-tim", "shoal-timings 1: NVIDIA H1"};
    for (int i = 0; i < COUNT_OF(headers); i++) {
        file_of("timings.txt", headers[i]);
        assert_contains(run_tuner(command, 0), "line 1 is not used");
        assert_int_equal(occurrences(read_text(path), "shoal-tim"), 1);
        assert_int_equal(occurrences(read_text(path), " processors)\nger d "), 1);
    }
    assert_contains(run_tuner(text_of("--timings '%s'", file_of("notes.txt", "# mine")), 1),
                    "not a file of timings");
}

TEST(tune, a_cut_off_timing_of_another_device_is_not_fitted)
{
    const char *text = "shoal-timings 1: Another card\n"
                       "trsm d m=8 n=8 k=8 batch=1: tables=90.0, fma_64x64=45.0\n"
                       "trsm d m=8 n=8 k=8 batch=99: tables=90.0, lanes_32=1";
    const char *path = file_of("timings.txt", text);
    const char *output = run_tuner(text_of("--timings '%s'", path), 0);
    assert_contains(output, "trsm: 2.00 times as fast");
    assert_null(strstr(output, "fixed m<=32 lanes_32"));
    assert_string_equal(read_text(path), text);
}

TEST(tune, a_timing_that_does_not_fit_in_its_file_leaves_nothing)
{
    const char *path = timings_of("");
    const char *text = text_of("%s#%*s\n", read_text(path), 512 - 40 - (int)strlen(read_text(path)), "");
    file_of("timings.txt", text);
    const struct bench_run run = run_command("(ulimit -f 1; shoal-tune --timings timings.txt " GER_SHAPE
                                             "; echo status $?) 2>&1 | cat");
    assert_contains(run.out, "cannot write timings.txt: File too large\n");
    assert_contains(run.out, "status 1\n");
    assert_string_equal(read_text(path), text);
}

TEST(tune, timings_read_the_same_after_an_editor_and_no_line_is_dropped_in_silence)
{
    const char *text = "\xEF\xBB\xBF\r\nshoal-timings 1: Another card \r\n"
                       "# by hand\r\n"
                       "  trsm\td  m=8 n=8 k=8 batch=1: tables=90.0, FMA_64x64 = 45.0 \r\n"
                       "shoal-timings 1: Another card\r\n"
                       "rsm d m=9 n=8 k=8 batch=1: tables=90.0, fma_64x64=9.0\r\n";
    const char *command = text_of("--timings '%s'", file_of("timings.txt", text));
    const char *output = run_tuner(command, 0);
    assert_contains(output, "for: Another card\n");
    assert_contains(output, "trsm: 2.00 times as fast");
    assert_contains(output, "line 6 is not used");
    file_of("timings.txt", text_of("%sshoal-timings 1: A third card\n", text));
    assert_contains(run_tuner(command, 1), "line 7 starts the times of another device");
}

/* `tables=900` is from before the table in force, which chooses the variant that takes 10. */
TEST(tune, a_variant_that_is_slower_than_the_table_in_force_gets_no_row)
{
    const char *path =
        timings_of("trsm d m=8 n=8 k=8 batch=1: tables=900.0, lanes_32=10.0, fma_64x64=10.2\n");
    use_table("shoal-tuning 1\ntrsm d fixed lanes_32\n");
    const char *output =
        run_tuner(text_of("--timings '%s' --variant fma_64x64 --shape '-f trsm -r d -m 8 -n 8'", path), 0);
    assert_contains(output, "trsm: no row for 1 of the shapes");
    assert_contains(output, "\ntrsm d fixed lanes_32\n");
    assert_null(strstr(output, "fma_64x64"));
}

TEST(tune, replacing_the_table_in_force_keeps_the_rows_that_were_not_tuned)
{
    const char *variant = portable_kernel(OP_GER, UNLIMITED_KERNEL)->variant;
    const char *others = "trsm sd fixed m<=20 lanes_32\ntrsm d variable m<=20 lanes_32\n";
    use_table(text_of("shoal-tuning 1\n%sger sd fixed m>=4 m<=4 n>=4 n<=4 outputs>=16 outputs<=16 %s\n",
                      others, variant));
    const char *table = temporary_path("table.txt");
    for (int round = 0; round < 2; round++) {
        run_tuner(text_of("-o '%s' " GER_SHAPE, table), 0);
        assert_contains(read_text(table), text_of("%sger s fixed m>=4 ", others));
        assert_int_equal(occurrences(read_text(table), "\nger d fixed "), 1);
    }
}

TEST(tune, every_call_that_is_not_timed_is_named)
{
    const char *log = file_of("log", "shoal-bench -f ger -r d -m 4 -n 4\n"
                                     "shoal-bench -f ger_vbatched -r d -m 4 -n 4\n"
                                     "shoal-bench -f ger -r s -m 4 -n 4\n"
                                     "shoal-bench -f ger -r d -m 0\n"
                                     "shoal-bench -f trsv -r d -n 4\n"
                                     "shoal-bench -f trsv_vbatched -r d -n 4\n");
    const char *variant = portable_kernel(OP_GER, UNLIMITED_KERNEL)->variant;
    const char *output = run_tuner(
        text_of("--type d --megabytes 0.001 --variant %s '%s' --shape '-f ger -m 5'", variant, log), 0);
    assert_null(strstr(output, "log:1:"));
    assert_contains(output, "log:2: skipped: its own sizes are not timed");
    assert_contains(output, "log:3: skipped: --operation or --type");
    assert_contains(output, "log:4: skipped: this call has no work");
    assert_contains(output, "log:5: skipped: none of the chosen variants");
    assert_contains(output, "log:6: skipped: no variant that --variant matches");
    assert_contains(output,
                    "shoal-tune: skipped: --operation or --type leaves this call out: -f ger -r f32_r -m 5");
    assert_contains(
        output,
        "kept without timing, since a batch within --megabytes would not fill the device: ger d variable");

    output = run_tuner(
        text_of("--timings '%s' '%s'", file_of("other", "shoal-timings 1: Another card\n"), log), 1);
    assert_contains(output, "log:1: skipped: the timings of the other device lack this shape");
    assert_contains(output, "log:2: skipped: the timings of another device hold no variable sizes");
}

TEST(tune, a_failed_run_names_its_cause_and_keeps_the_old_table)
{
    const char *table = file_of("old.txt", "shoal-tuning 1\n");
    assert_contains(run_tuner(text_of("--variant none -o '%s'", table), 1), "nothing to time");
    struct table old;
    assert_success(parse_table(table, read_text(table), strlen(read_text(table)), &old));
    free_table(&old);

    assert_contains(run_tuner("--operation trsm,syrk", 1), "not \"syrk\"");
    assert_contains(run_tuner("--megabytes 1,5", 1), "not \"1,5\"");
    assert_contains(run_tuner(text_of("-o '%s/table.txt'", temporary_path("absent")), 1), "cannot write");
    assert_contains(run_tuner("--variants --operation trsm", 0), "can be chained");
    assert_contains(run_tuner("--variants --operation gemm", 0), "can be split");
}
