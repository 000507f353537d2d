/* shoal-bench, as its users run it. */
#include <stdlib.h>
#include <string.h>

#include "bench_support.h"
#include "run/cost.h"

static struct bench_run run_bench(const char *flags)
{
    const struct bench_run run = run_command("shoal-bench -i 1 -j 0 %s", flags);
    if (run.status != 0) fail_msg("status %d from %s\n%s", run.status, flags, run.err);
    return run;
}

TEST(bench, prints_the_columns_of_rocblas_bench)
{
    static const char *const runs[][2] = {
        {"-f gemv -m 3 -n 4 -v 1",
         "\ntransA,M,N,alpha,lda,incx,beta,incy,cold_iters,hot_iters,rocblas-Gflops,rocblas-GB/s,us,"
         "CPU-Gflops,CPU-us,norm_error_1,norm_error_2\nN,3,4,1,3,1,0,1, 0, 1, "},
        {"-f gerc_batched -r z -m 3 -n 4 --alphai -.5 -z 1",
         "\nfunction,a_type,b_type,c_type,d_type,compute_type,M,N,alpha,lda,incx,incy,batch_count,"
         "cold_iters,hot_iters,rocblas-Gflops,rocblas-GB/"
         "s,us\ngerc_batched,f64_c,f64_c,f64_c,f64_c,f64_c,3,4,(1: -0.5),3,1,1,1, 0, 1, "},
        {"-f gemm_strided_batched -m 3 -n 4 -k 5 --lda 1 -t 1",
         "\ntransA,transB,M,N,K,alpha,lda,stride_a,beta,ldb,stride_b,ldc,stride_c,batch_count,"
         "cold_iters,hot_iters,rocblas-Gflops,us,CPU-Gflops,CPU-us,norm_error_1\nN,N,3,4,5,1,3,15,0,5,20,3,"
         "12,1, 0, 1, "},
        {"-f trmm -m 3 -n 4 --ldc 9 --outofplace",
         ",ldb,ldc,outofplace,cold_iters,hot_iters,rocblas-Gflops,us\nL,U,N,N,3,4,1,3,3,9,1, "},
        {"-f trsm_ex -m 3 -n 4 --ldb 6 --log_function_name",
         ",lda,ldb,cold_iters,hot_iters,rocblas-Gflops,us\ntrsm_ex,L,U,N,N,3,4,1,3,6, "},
        {"-f trtri -n 4 --cold_cache", "\nuplo,diag,N,lda,cold_iters,hot_iters,rocblas-Gflops,us\nU,N,4,4, "},
    };
    for (int i = 0; i < COUNT_OF(runs); i++)
        assert_contains(run_bench(runs[i][0]).out, runs[i][1]);
}

TEST(bench, counts_work_as_rocblas_bench_does)
{
    static const struct {
        const char *flags;
        int flops, rocblas_bytes, bytes;
    } cases[] = {
        {"-f gemv -m 3 -n 5", 36, 100, 92},
        {"-f gemv_batched -r z -m 3 -n 5 --transposeA C --beta 1 --batch_count 2", 300, 672, 896},
        {"-f ger -r d -m 3 -n 5", 33, 184, 304},
        {"-f trmv -r c -n 4", 64, 144, 144},
        {"-f gemm -r c -m 2 -n 3 -k 0", 48, 0, 48},
        {"-f trsm -m 3 -n 5 --side R", 75, 0, 180},
        {"-f trtri -r z -n 3", 72, 0, 192},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const struct bench_case *bench_case = case_of(cases[i].flags);
        const struct cost cost = case_cost(bench_case);
        assert_int_equal((int)cost.flops, cases[i].flops);
        assert_int_equal((int)cost.bytes, cases[i].bytes);
        if (routine_reference(&bench_case->call).counts_bytes)
            assert_int_equal((int)cost.rocblas_bytes, cases[i].rocblas_bytes);
    }
}

TEST(bench, accepts_every_flag_of_rocblas_bench)
{
    run_bench("--function gemv --precision F64_R --sizem 3 --sizen 4 --sizek 5 --ldb 1 --ldc 1 --ldd 1 "
              "--stride_d 1 --batch 2 "
              "--iters 1 --cold_iters 1 --verify 1 --test 1 --initialization denorm2 --api 3 --device 0 "
              "--workspace 4096 --any_stride 1 "
              "--a_type d --b_type d --c_type d --d_type d --compute_type d --atomics_allowed "
              "--atomics_not_allowed --outofplace --fortran "
              "--log_datatype --kl 1 --ku 1 --algo 0 --solution_index 0 --flags 0 --math_mode 0 --HMM 0 "
              "--parallel_devices 0 "
              "--flush_batch_count 1 --flush_memory_size 0 --geam_ex_op 0 --composite_compute_type f32 "
              "--function_filter gemv --name_filter x");
    assert_contains(run_bench("--help").out, "Examples:");
    assert_contains(run_bench("--version").out, shoal_backend_name());
}

TEST(bench, the_help_lists_every_function)
{
    const char *list = strstr(run_command("shoal-bench --help | tr '\\n' ' '").out, "Functions, ");
    assert_non_null(list);
    for (enum routine routine = 0; routine < ROUTINE_COUNT; routine++) {
        const struct description *forms = descriptions[routine];
        const char *entry = text_of(" %s%s ", forms[PLAIN].name, forms[VBATCHED].name ? "" : "*");
        if (occurrences(list, entry) != 1) fail_msg("not listed once:%s", entry);
    }
}

TEST(bench, each_timing_mode_times_the_calls_that_it_should)
{
    /* One warm-up, the timed calls, and the check. A chain is queued three times for the host's time and
     * three for the device's, and a graph is captured once. */
    static const struct {
        const char *mode;
        int calls;
    } modes[] = {{"series", 1 + 4 + 1},
                 {"alone", 1 + 4 + 1},
                 {"host", 1 + 3 * 4 + 1},
                 {"chain", 1 + 6 * 4 + 1},
                 {"graph", 1 + 4 + 1}};
    for (int i = 0; i < COUNT_OF(modes); i++) {
        const struct bench_run run = run_command(
            "SHOAL_LAYER=4 shoal-bench -f ger -m 4 -n 4 -j 1 -i 4 -v 1 --timing %s", modes[i].mode);
        assert_int_equal(run.status, 0);
        assert_contains(run.err, text_of("call_count: %d }", modes[i].calls));
    }
}

TEST(bench, a_plan_is_set_for_the_call_and_comes_back_from_its_log)
{
    const char *call = "SHOAL_LAYER=2 shoal-bench -f syrk_vbatched -n 9 -k 5 --batch_count 7 -i 2 -j 1 -v 1";
    assert_int_equal(occurrences(run_command("%s", call).err, " --plan"), 0);
    const struct bench_run run = run_command("%s --plan", call);
    assert_int_equal(run.status, 0);
    assert_int_equal(occurrences(run.err, " --plan"), 4);
    file_of("log", run.err);
    assert_int_equal(occurrences(run_bench("--replay log --dry-run").out, " --plan"), 4);
}

TEST(bench, names_the_mistake_in_a_command)
{
    static const char *const commands[][2] = {
        {"", "-f is missing"},
        {"-f gemn", "'gemn'"},
        {"-f ger -r c", "geru"},
        {"-f gemm -r x", "-r is 'x'"},
        {"-f gemm --alpah 2", "'--alpah'"},
        {"-f gemm --lda=4", "put a blank"},
        {"-f gemm -m 1O", "-m is '1O'"},
        {"-f gemv --ldb x", "--ldb is 'x'"},
        {"-f gemm -m -1", "m is -1"},
        {"-f gemm -m 9..3", "-m is '9..3'"},
        {"-f gemm -m 1..999..1 -n 2..999..1", "over 10000"},
        {"-f gemm -m 99999999999999999999", "-m is"},
        {"-f gemm --alpha 1e60", "--alpha"},
        {"-f trsm --side X", "--side is 'X'"},
        {"-f trsm -m 8 --lda 7", "lda is 7"},
        {"-f gemm --timing fast", "series, alone, chain, graph, host"},
        {"-f gemm -i 0", "-i is 0"},
        {"-f gemm --initialization ones", "'ones'"},
        {"-f gemm --csv no/such/folder.csv", "no/such/folder.csv"},
        {"-f gemm --csv -", "--csv is '-'"},
        {"-f gemm --function_filter dgemm", "no call passes"},
        {"--replay", "--replay needs a value"},
    };
    for (int i = 0; i < COUNT_OF(commands); i++) {
        const struct bench_run run = run_command("shoal-bench %s", commands[i][0]);
        assert_contains(run.err, commands[i][1]);
        assert_int_equal(run.status, 255);
        assert_string_equal(run.out, "");
    }
}

static void assert_sweeps(const char *flags, const char *expected)
{
    assert_string_equal(
        run_command("shoal-bench -f ger %s --dry-run | awk '{ printf \"%%sx%%s \", $7, $9 }'", flags).out,
        expected);
}

TEST(bench, sweeps_sizes)
{
    assert_sweeps("-m 8..40 -n 1", "8x1 16x1 32x1 40x1 ");
    assert_sweeps("-m 1 -n 3..10..3", "1x3 1x6 1x9 ");
    assert_sweeps("-m 2..8 -n 2..8", "2x2 4x4 8x8 ");
    assert_sweeps("-m 1..2 -n 3..6", "1x3 2x3 1x6 2x6 ");
}

/* The two problems write to the same elements, so that neither can be right. */
TEST(bench, a_wrong_result_fails_the_run)
{
    const struct bench_run run =
        run_command("shoal-bench -f ger_strided_batched -m 4 -n 4 --stride_a 1 --batch_count 2 -v 1");
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "WRONG RESULT");
}

TEST(bench, a_result_with_a_scalar_that_is_not_finite_is_not_called_right)
{
    file_of("log", "shoal-bench -f gemv -m 4 -n 4 --alpha nan --pointer_mode device\n"
                   "shoal-bench -f gemv -m 4 -n 4 --beta nan --pointer_mode device\n"
                   "shoal-bench -f gemv -m 4 -n 4 -r c --alphai nan\n"
                   "shoal-bench -f gemv -m 4 -n 4 --beta inf\n"
                   "shoal-bench -f gemv -m 4 -n 4 --alpha 1 --pointer_mode device\n");
    const struct bench_run run = run_bench("--replay log -v 1 --csv table.csv");
    assert_contains(run.err, "log:1: note: 1 takes the place of a scalar that is nan");
    assert_int_equal(occurrences(run.err, ": not verified: a scalar is nan or infinite"), 4);
    assert_contains(run.out, "verified: 1 calls right, 0 wrong\nnot verified: 4 calls\n");
    assert_int_equal(occurrences(read_text(temporary_path("table.csv")), ",right,"), 1);
}

TEST(bench, a_replay_ranks_calls_and_compares_logs)
{
    file_of("=rank0", "- { shoal_function: shoal_sger, M: 2, N: 2, call_count: 1 }\n"
                      "- { shoal_function: shoal_sger, M: 3, N: 3, call_count: 100000000 }\n");
    file_of("rank1", "- { shoal_function: shoal_sger, M: 3, N: 3, call_count: 300000000 }\n"
                     "- { shoal_function: shoal_sger, M: 2000000, N: 2000000, call_count: 1 }\n");
    const struct bench_run run = run_bench("--replay =rank0 -v 1 --replay rank1 --csv table.csv");
    assert_contains(run.err, "rank1:2: skipped: too large");
    assert_int_equal(occurrences(run.out, "hot_iters"), 2);
    assert_contains(run.out, "GB/s  call\n100.0% 400000000 ");
    assert_contains(run.out, "imbalance: rank1 takes 1.50 times the mean of 2 logs");
    assert_contains(run.out, "total: 400000001 calls, 2 distinct");
    assert_contains(run.out, "verified: 400000001 calls right, 0 wrong");

    const char *table = read_text(temporary_path("table.csv"));
    assert_int_equal(occurrences(table, "\n"), 3);
    assert_contains(table, "\nger,f32_r,,,,,,3,3,,1,400000000,");
    assert_contains(table, ",\"./=rank0\",2,\"shoal-bench -f ger ");
}

TEST(bench, counts_what_it_skips_by_cause_and_does_not_repeat_itself_for_ever)
{
    run_command("(echo rocblas-bench -f ger -m -1; yes 'rocblas-bench -f gemm -r f8_r' | head -n 500; "
                "echo rocblas-bench -f ger -m 2 -n 2) > log");
    const char *tallies = "skipped, by cause:\n"
                          "      500  shoalBLAS has no type f8_r\n"
                          "        1  the library rejects the arguments\n";
    const struct bench_run run = run_bench("--replay log");
    assert_contains(run.out, tallies);
    assert_int_equal(occurrences(run.err, ": skipped: "), 100);
    assert_contains(run.err, "log:102: skipped, and from here on only counted");
    assert_contains(run_bench("--replay log --dry-run").err, tallies);

    file_of("log", "rocblas_sspr_batched,U,2,1,0,0x10,1,0x20\n");
    const char *assumed = "assumed:\n        1  a batch of one, where rocBLAS's trace has no batch count\n";
    assert_contains(run_bench("--replay log").out, assumed);
    assert_contains(run_bench("--replay log --dry-run").err, assumed);

    file_of("log", "- { rocblas_function: rocblas_geam_ex, call_count: 600 }\n");
    assert_contains(run_bench("--replay log").err,
                    "      600  shoalBLAS has no function 'rocblas_geam_ex'\n");

    run_command("seq 100 | sed 's/^/rocblas-bench -f f/' > log");
    assert_contains(run_bench("--replay log").err, "       37  others\n");
}

TEST(bench, a_malformed_call_fails_the_run_after_the_rest)
{
    const struct bench_run run =
        run_command("printf 'shoal-bench -f ger -m\\nshoal-bench -f trsv -n 4\\n' | shoal-bench --replay -");
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "(standard input):1: ");
    assert_contains(run.out, "total: 1 calls");
}

TEST(bench, never_writes_its_table_over_an_input)
{
    const char *log = "shoal-bench -f trsv -n 4\n", *path = file_of("log", log);
    assert_int_equal(run_command("shoal-bench --replay log --csv ./log").status, 255);
    assert_string_equal(read_text(path), log);
}

TEST(bench, explains_a_call_too_large_to_run)
{
    const char *out = run_bench("-f trsm_batched -r d -m 16 -n 16 --batch_count 2000000000 --explain").out;
    assert_contains(out, "dtrsm_");
    assert_contains(out, "table");
}

TEST(bench, compares_or_says_why_not)
{
    const struct bench_run run = run_bench("-f gemv -m 4 -n 4 --compare");
    if (backend_is_cpu()) assert_contains(run.err, "the cpu back end has no vendor BLAS");
    assert_true(!strstr(run.out, ",vendor-us,speedup,vendor-way\n") !=
                !strstr(run.err, "--compare is ignored"));
}
