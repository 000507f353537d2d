/* shoal-run, on a program that is linked to stand-ins for the vendor's libraries. Their status is 77. */
#include <signal.h>
#include <string.h>

#include "bench_support.h"

static struct bench_run run(const char *options, const char *steps)
{
    const struct bench_run result = run_command("shoal-run %s '%s/program' %s", options, FOLDER, steps);
    assert_int_equal(result.status, 0);
    return result;
}

TEST(run, takes_calls_with_the_vendors_conventions)
{
    assert_string_equal(run("--all", "solve lu lu_without_pivots cholesky").out,
                        "0: 1 2\n0: 1 2\n0: 1 2\n0: 1 2\n");
    assert_string_equal(run_command("'%s/program' solve", FOLDER).out, "77: 2 9\n");
}

TEST(run, takes_on_an_unmeasured_card_only_what_wins_widely)
{
    const char *report = run("--report", "lu").err;
    assert_contains(report, text_of("%-32s %10d %10d", "getrf_batched", 0, 1));
    assert_contains(report, text_of("%-32s %10d %10d", "getrs_batched", 1, 0));
}

TEST(run, honours_the_stream_and_the_pointer_mode_under_capture)
{
    assert_string_equal(run("--all", "graph").out, "0: 2 9\n0: 3 6\n");
}

TEST(run, serves_threads_and_outlives_a_vendors_handle)
{
    assert_string_equal(run("--all", "threads solve destroy solve").out,
                        "0: 1 2\n0: 1 2\n0: 1 2\n0: 1 2\n77\n0: 1 2\n");
}

TEST(run, reaches_a_program_that_opens_the_library_but_no_other_version)
{
    assert_string_equal(run("--all", "open=" FOLDER "/libcublas.so.13 solve").out, "0: 1 2\n");
    assert_string_equal(run("--all", "open=" FOLDER "/libcublas.so.99 solve").out, "77: 2 9\n");
    assert_string_equal(run_command("shoal-run --all '%s/newer_program' solve", FOLDER).out, "77: 2 9\n");
    assert_string_equal(run("", "next").out, "1\n"); /* RTLD_NEXT still counts from its caller */
}

TEST(run, says_why_it_left_a_call)
{
    static const struct {
        const char *options, *steps, *reason;
    } cases[] = {{"", "solve", "(1: not measured to be faster)"},
                 {"--all --off gemm,trsm", "solve", "(1: turned off)"},
                 {"--all", "empty solve", "(1: empty)"},
                 {"--all", "math=8 solve", "(1: the math mode allows less precision)"},
                 {"--all", "bad_lda solve", "(1: we refused the arguments)"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const struct bench_run result = run(text_of("--report %s", cases[i].options), cases[i].steps);
        assert_string_equal(result.out, "77: 2 9\n");
        assert_contains(result.err, text_of("%-32s %10d %10d  %s\n", "trsm", 0, 1, cases[i].reason));
    }
    assert_string_equal(run("--all", "cholesky_in_half").out, "82: 8 36\n");
    assert_string_equal(run("--all --off trsm_batched", "math=3 solve").out,
                        "0: 1 2\n"); /* TF32 spares doubles */
}

TEST(run, reports_each_process_once_and_logs)
{
    const char *report = run("--all --report", "solve solve fork").err;
    assert_contains(report, text_of("%-32s %10d %10d\n", "trsm", 2, 0));
    assert_null(strstr(report + 1, "shoal-run:"));
    assert_contains(run_command("SHOAL_LAYER=2 shoal-run --all sh -c \"'%s/program' solve\"", FOLDER).err,
                    "shoal-bench -f trsm -r f64_r");
}

TEST(run, is_otherwise_the_program_itself)
{
    const struct bench_run shell = run_command("shoal-run --report sh -c 'echo \"$1\"; exit 3' sh --off");
    assert_int_equal(shell.status, 3);
    assert_string_equal(shell.out, "--off\n");
    assert_string_equal(shell.err, "");
    assert_string_equal(run_command("shoal-run sh -c 'kill $$'; echo $?").out,
                        text_of("%d\n", 128 + SIGTERM));
    assert_contains(run_command("LD_PRELOAD=libm.so.6 shoal-run printenv LD_PRELOAD").out,
                    "preload.so:libm.so.6\n");
}

TEST(run, names_a_mistake)
{
    assert_int_equal(run_command("shoal-run").status, 125);
    assert_int_equal(run_command("shoal-run ./absent").status, 127);
    assert_contains(run_command("shoal-run --off trsm,dgem true").err, "there is no routine \"dgem\"");
}
