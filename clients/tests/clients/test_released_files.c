/* Users keep the files that a release wrote, so those in released_files/ must always open whole. test_plot.py
 * reads the table of results. */
#include <string.h>

#include "plan_support.h"

static void copy_released_files(void)
{
    assert_int_equal(run_command("cp '%s'/* .", RELEASED_FILES).status, 0);
}

/* The logs are of one run, and name a size file that has moved with them. */
TEST(released_files, each_log_gives_its_calls)
{
    copy_released_files();
    const char *calls = run_command("sed 's|/app/||' bench.log").out;
    assert_int_equal(occurrences(calls, "\n"), 8);
    static const char *const logs[] = {"bench.log", "trace.log", "blank-ends.log"};
    run_command("sed 's/$/ /' trace.log > blank-ends.log");
    for (int i = 0; i < COUNT_OF(logs); i++) {
        const struct bench_run run = run_command("shoal-bench --dry-run --replay %s", logs[i]);
        assert_string_equal(run.err, "");
        assert_string_equal(run.out, calls);
    }
    const struct bench_run run = run_command("shoal-bench -i 1 -v 1 --replay profile.yaml");
    assert_string_equal(run.err, "");
    assert_contains(run.out, "total: 8 calls, 4 distinct");
    assert_contains(run.out, "verified: 8 calls right");
}

TEST(released_files, a_size_file_gives_its_problems)
{
    const struct bench_case *bench_case =
        case_of("-f gemv_vbatched --sizes '" RELEASED_FILES "/shoal-sizes-df0b9011e3e0cd4e.csv'");
    assert_int_equal(bench_case->call.batch_count, 3);
    const struct call last = problem_call(bench_case, 2);
    assert_int_equal(last.m.value, 6);
    assert_int_equal(last.n.value, 3);
    assert_int_equal(last.operands[2].ld.value, -2);
}

TEST(released_files, a_tuning_table_gives_its_rows)
{
    set_variable("SHOAL_TUNING_FILE", RELEASED_FILES "/tuning.txt");
    assert_int_equal(tuning_of(new_handle())->tables[USER_TABLE].count, 6);
    assert_contains(
        explanation_of(operands_of(new_device_context(), "-f trsm_batched -r d -m 8 -n 4 --batch_count 2")),
        "tuning.txt, line 11");
}

/* Under another device's name, nothing is measured. */
TEST(released_files, timings_are_all_fitted)
{
    copy_released_files();
    const struct bench_run run =
        run_command("sed -i '1s/CPU/Other/' timings.txt; shoal-tune --timings timings.txt");
    assert_int_equal(run.status, 0);
    assert_null(strstr(run.err, "not used"));
    assert_contains(run.err, "gemv_n: 3.38 times as fast");
    assert_contains(run.out, "# trsm, 2 shapes");
    assert_contains(run.out, "\ntrsm d fixed m>=9 column_8_by_4\n"); /* at order 8 the tables were faster */
}
