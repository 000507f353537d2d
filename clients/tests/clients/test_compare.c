/* shoal-bench --compare: what it asks of the vendor, which way it keeps, and how it sums up. */
#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench_support.h"
#include "measure.h"

static const struct vendor_kind LIKE_NVIDIA = {
    "cuBLAS", {NVIDIA_STAND_IN}, "cublas", true, {"cuSOLVER", {NVIDIA_STAND_IN}, "cusolverDn"}};
/* Our own library has rocBLAS's and rocSOLVER's conventions. */
static const struct vendor_kind LIKE_AMD = {
    "rocBLAS", {LIBSHOAL}, "shoal_", false, {"rocSOLVER", {LIBSHOAL}, "shoal_"}};

static void delete_vendor(void *vendor)
{
    close_vendor(vendor);
}

/* A GPU's back end has the real vendor, and skips what is for the other. */
static struct vendor *new_vendor(const struct vendor_kind *stand_in, const struct device_context *context)
{
    struct vendor *vendor = new_memory(sizeof *vendor);
    if (backend_is_cpu())
        assert_success(open_vendor(vendor, stand_in, NULL));
    else if (backend_vendor()->is_cublas != stand_in->is_cublas ||
             open_vendor(vendor, backend_vendor(), context->stream) != shoal_status_success)
        skip();
    defer(delete_vendor, vendor);
    return vendor;
}

static void delete_calls(void *calls)
{
    release_vendor_calls(calls);
}

/* Verifies each way, and lists them. */
static const char *right_ways(struct vendor *vendor, struct device_context *context, const char *flags)
{
    const struct operands *operands = new_operands(context, flags, HPL);
    struct vendor_calls *calls = new_memory(sizeof *calls);
    const char *ways = "";
    shoal_status status = prepare_vendor_calls(calls, vendor, operands);
    defer(delete_calls, calls);
    for (; status == shoal_status_success; status = next_vendor_way(calls, INT64_MAX)) {
        struct verdict verdict;
        if (verify_work(operands, vendor_work(calls), &verdict) != shoal_status_success)
            fail_msg("%s fails in %s: %s", calls->functions, flags, shoal_last_error());
        if (verdict.first_wrong != -1)
            fail_msg("%s (%s) does not do %s", calls->functions, way_name(calls->way), flags);
        ways = text_of("%s%s %s; ", ways, way_name(calls->way), calls->functions);
    }
    return ways;
}

/* Two sizes, out of order, and an empty problem. */
static const char *sizes_flag(void)
{
    return text_of("--sizes '%s'", file_of("sizes.csv", "m,n,k\n9,9,1\n4,4,1\n0,0,1\n9,9,1\n4,4,1\n9,9,1\n"));
}

TEST(compare, every_way_of_a_factorization_or_solve_computes_what_we_do)
{
    static const char *const options[] = {
        "--uplo L --nrhs 1", "--uplo U --transposeA C --diag U --nrhs 3 --lda 11 --ldb 12 --ldc 13"};
    struct device_context *context = new_device_context();
    const bool is_amd = !backend_is_cpu() && !backend_vendor()->is_cublas;
    struct vendor *vendor = new_vendor(is_amd ? &LIKE_AMD : &LIKE_NVIDIA, context);
    const char *sizes = sizes_flag();
    int cases = 0;
    for (int i = 0; i < ROUTINE_COUNT * LAYOUT_COUNT * TYPE_COUNT; i++) {
        const struct call call = {.routine = i % ROUTINE_COUNT,
                                  .layout = i / ROUTINE_COUNT % LAYOUT_COUNT,
                                  .type = i / ROUTINE_COUNT / LAYOUT_COUNT};
        if (!call_exists(&call) || describe(&call)->rules != LAPACK) continue;
        if ((backend_is_cpu() && call.type != TYPE_D) || (is_amd && call.routine == GETRS_NPVT)) continue;
        for (int j = 0; j < COUNT_OF(options); j++, cases++) {
            const char *flags = text_of(
                "-f %s %s %s", describe(&call)->typed_names[call.type], options[j],
                call.layout == VBATCHED ? sizes : "-m 9 -n 9 --k1 2 --k2 7 --stride_p 14 --batch_count 3");
            if (!*right_ways(vendor, context, flags))
                fail_msg("no way for %s: %s", flags, shoal_last_error());
        }
    }
    assert_true(cases >= 100);
}

TEST(compare, knows_the_ways_of_nvidia)
{
    static const char *const cases[][2] = {
        {"dtrsm", "plain cublasDtrsm_v2; "},
        {"ddgmm_batched --batch_count 2", "loop cublasDdgmm; "},
        {"dtrsm_strided_batched --batch_count 2", "batched cublasDtrsmBatched; loop cublasDtrsm_v2; "},
        {"dtrsm_batched --batch_count 2 --alpha_stride 1", "loop cublasDtrsm_v2; "},
        {"dpotrf", "plain cusolverDnDpotrf; batched cusolverDnDpotrfBatched; "},
        {"dpotrs_batched --nrhs 2 --batch_count 2",
         "batched cublasDtrsmBatched; loop cusolverDnDpotrs; loop cublasDtrsm_v2; "},
        {"dgetrf_batched -m 7 --batch_count 2", "loop cusolverDnDgetrf; "},
        {"dgesv_batched --nrhs 2 --batch_count 2",
         "batched cublasDgetrfBatched+cublasDgetrsBatched; loop cusolverDnDgetrf+cusolverDnDgetrs; "},
        {"dgetri",
         "plain copy+cusolverDnDgetrs; batched cublasDgetriBatched; batched copy+cublasDgetrsBatched; "},
        {"dgemmt", ""},
    };
    struct device_context *context = new_device_context();
    struct vendor *vendor = new_vendor(&LIKE_NVIDIA, context);
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(right_ways(vendor, context, text_of("-m 5 -n 5 -k 2 -f %s", cases[i][0])),
                            cases[i][1]);
    assert_contains(shoal_last_error(), "cuBLAS has no cublasDgemmt");

    static const char *const variable[][2] = {
        {"idamax_vbatched", "loop cublasIdamax_v2; "},
        {"dgemm_vbatched --transposeB T --alpha 3 --beta 2", "grouped cublasDgemmGroupedBatched; "},
        {"dtrsm_vbatched", "by size cublasDtrsmBatched; loop cublasDtrsm_v2; "},
        {"dgetrf_vbatched", "by size cublasDgetrfBatched; loop cusolverDnDgetrf; "},
    };
    for (int i = 0; i < COUNT_OF(variable); i++)
        assert_contains(right_ways(vendor, context, text_of("-f %s %s", variable[i][0], sizes_flag())),
                        variable[i][1]);
}

TEST(compare, knows_the_ways_of_amd)
{
    static const char *const cases[][2] = {
        {"cgetrs_strided_batched -n 5 --nrhs 2 --stride_p 9 --batch_count 2",
         "strided *; batched *; loop *; "},
        {"dnrm2_batched -n 5 --batch_count 2", "batched *; loop *; "},
        {"zgesv_vbatched -n 2 --nrhs 2 --batch_count 20", "by size *; loop *; "},
        {"isamax_vbatched -n 3 --batch_count 20 --pointer_mode device", "by size *; loop *; "},
        {"strmm_vbatched -m 2 -n 2 --batch_count 20", "by size *; loop *; "},
    };
    struct device_context *context = new_device_context();
    struct vendor *vendor = new_vendor(&LIKE_AMD, context);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const char *ways = right_ways(vendor, context, text_of("-f %s", cases[i][0]));
        assert_true(fnmatch(cases[i][1], ways, 0) == 0);
    }
}

static FILE *open_output(const char *name)
{
    FILE *file = fopen(temporary_path(name), "w");
    assert_non_null(file);
    return file;
}

TEST(compare, keeps_the_fastest_way_and_marks_a_loop_that_has_no_rival)
{
    if (!backend_is_cpu()) skip(); /* only the stand-in's times are known */
    struct device_context *context = new_device_context();
    struct workload *workload = new_workload();
    assert_success(add_command(workload, "-f dgemv_batched -m 2 -n 2 --batch_count 2 -i 1 -j 1"));
    assert_success(add_command(workload, "-f ddgmm_batched -m 2 -n 2 --batch_count 2"));
    assert_success(add_command(workload, "-f dgemm_vbatched -m 2 -n 2 --batch_count 9"));
    assert_success(add_command(workload, "-f dtrsm_vbatched -m 40 -n 40 --batch_count 3 -i 1"));
    assert_success(add_command(workload, "-f dgemmt -n 2 -k 2"));
    struct vendor *vendor = new_vendor(&LIKE_NVIDIA, context);
    struct results results;
    catch_output(STDOUT_FILENO);
    workload->messages = open_output("messages");
    const shoal_status status =
        measure_workload(workload, context, vendor, (struct column_choice){.vendor = true}, &results);
    fclose(workload->messages);
    const char *out = caught_output();
    assert_success(status);
    defer(free, results.each);

    static const char *const ways[] = {"faster loop", "loop", "grouped", "loop", ""};
    assert_int_equal(results.count, COUNT_OF(ways));
    for (int i = 0; i < COUNT_OF(ways); i++) {
        assert_string_equal(results.each[i].vendor.way, ways[i]);
        assert_int_equal(results.each[i].vendor.is_loop, strcmp(ways[i], "loop") == 0);
    }
    assert_string_equal(results.each[0].vendor.functions, "cublasDgemv_v2");
    assert_contains(out, ",faster loop\n");
    assert_contains(read_text(temporary_path("messages")), "not compared: cuBLAS has no cublasDgemmt\n");
}

TEST(compare, sums_by_routine_and_keeps_loops_out_of_the_speed_up)
{
    struct workload *workload = new_workload();
    assert_success(read_log(workload, file_of("log", "- { function: dtrsm, m: 2, call_count: 1000 }\n"
                                                     "- { function: dtrsm, m: 3, call_count: 100 }\n"
                                                     "- { function: sger_batched, call_count: 500 }\n"
                                                     "- { function: zgemmt, call_count: 1 }\n")));
    struct result each[] = {{.us = 1, .vendor = {8, "plain", false, "cublasDtrsm_v2"}},
                            {.us = 20, .vendor = {10, "plain", false, ""}},
                            {.us = 3, .vendor = {3000, "loop", true, ""}},
                            {.us = 500, .vendor = {NAN, "", false, ""}}};
    const struct workload_entry *entry = workload->first;
    for (int i = 0; i < COUNT_OF(each); i++, entry = entry->next)
        each[i].entry = entry;
    struct results results = {each, COUNT_OF(each), "cuBLAS"};
    FILE *file = open_output("out");
    print_table(file, &results);
    const shoal_status status = print_summary(file, &results, workload, NULL);
    fclose(file);
    assert_success(status);

    const char *out = read_text(temporary_path("out"));
    assert_contains(out, "\",plain,cublasDtrsm_v2\n");
    assert_contains(out, " share     calls  distinct    total ms   cuBLAS ms    saved ms speed-up  routine\n"
                         " 60.0%      1100         2       3.000       9.000       6.000     3.00  dtrsm\n"
                         " 30.0%       500         1       1.500    1500.000    1498.500  1000.00  "
                         "sger_batched (against a loop)\n"
                         " 10.0%         1         1       0.500           -           -        -  zgemmt\n");
    assert_contains(out, "cuBLAS: 9.000 ms for 2 of the distinct calls, overall speed-up 3.00\n"
                         "saved: 6.000 ms; geometric mean of those calls' speed-ups: 2.00\n"
                         "not in the speed-up: 1 of the distinct calls, for which cuBLAS has only a loop");
}
