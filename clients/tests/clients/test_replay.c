/* Reading logs: ours, rocBLAS's, and both as people keep them. */
#include <stdlib.h>
#include <string.h>

#include "reading.h"

#define GEMV_FLAGS \
    "-f gemv -r f64_r --transposeA T -m 30 -n 20 --alpha 1 --lda 32 --incx 1 --beta 0 --incy -1"
#define GEMV_TRACE "rocblas_dgemv,T,30,20,1,0x10,32,0x20,1,0,0x30,-1"
#define GEMV_KEYS "rocblas_function: \"rocblas_dgemv\", transA: 'T', M: 30, N: 20, lda: 32, incx: 1, incy: -1"

TEST(replay, takes_logs_as_people_keep_them)
{
    static const char *const logs[] = {
        "./rocblas-bench " GEMV_FLAGS " \n",
        "\xEF\xBB\xBFrocblas-bench " GEMV_FLAGS "\r\n",
        "me@node:~$ A=1 B='x y' /opt/rocm/bin/rocblas-bench " GEMV_FLAGS " 2>&1 | tee -a log",
        "[1,0]<stderr>:shoal-bench > 'a b' " GEMV_FLAGS ">>out; touch $(never) `run` # -m 5",
        "\"./rocblas-bench\" \\\n\t--incy -1 --lda \"32\" --sizen 20 \\ \r\n -m 30 --transposeA t -r D "
        "--function gemv --ldd 1\n",
        "it's running rocblas-bench now\n# rocblas-bench -f ger\nrocblas-bench --help\nrocblas-bench INFO: "
        "x\nrocblas-bench " GEMV_FLAGS "\n{\n",
        "rocblas_create_handle,atomics_allowed\nerror in rocblas_sgemm, or so\n0: " GEMV_TRACE
        ",atomics_not_allowed\n",
        "bench=./rocblas-bench\n$RM -f out\ntime \"${bench}\" " GEMV_FLAGS "\n",
        "my_rocblas_timer,1,2\nSolving step 5" GEMV_TRACE "\n",
        "rocblas_version,4.4\n- { " GEMV_KEYS " }\n",
        "rocblas_dgemv,112,30,20,1,0x10,32,0x20,1,0,0x30,-1\n",
        "---\n- step: 1\n{\"loss\": 2}\n- { " GEMV_KEYS ", call_count: 3 } # note\nDone: {\n",
        "[\n  {\n" GEMV_KEYS "\n  },\n]\n",
        "calls:\n  - function: gemv\n    precision: f64_r\n\n    transA: T # note\n    \"M\": 30\n    n: "
        "20\n    lda: 32\n    incy: -1\nend\n",
    };
    for (int i = 0; i < COUNT_OF(logs); i++)
        assert_reads_as(logs[i], GEMV_FLAGS);
    assert_int_equal(read_log_text("shoal-bench -f ger && shoal-bench -f trsv").workload->distinct, 2);
}

TEST(replay, knows_rocblas_spellings_old_and_new)
{
#define TRMM_HEAD \
    "-f trmm -r f32_r --side R --uplo U --transposeA T --diag N -m 6 -n 7 --alpha 2 --lda 7 --ldb 6"
#define TRMV_FLAGS                                                                                           \
    "-f trmv_strided_batched -r f32_r --uplo U --transposeA N --diag N -n 5 --lda 6 --stride_a 31 --incx 2 " \
    "--stride_x 11 --batch_count 3"
    static const char *const logs[][2] = {
        {"rocblas_cgerc,8,9,(1,-0.5),0x10,1,0x20,2,0x30,8,atomics_allowed",
         "-f gerc -r f32_c -m 8 -n 9 --alpha 1 --alphai -0.5 --incx 1 --incy 2 --lda 8 --atomics_allowed"},
        {"rocblas_batched_dtrsm_64,L,L,N,U,16,4,0x7f40,0x10,16,0x20,16,500",
         "--api 1 -f trsm_batched -r f64_r --side L --uplo L --transposeA N --diag U -m 16 -n 4 --alpha 1 "
         "--lda 16 --ldb 16 --batch_count 500 --pointer_mode device"},
        {"rocblas_strmm,R,U,T,N,6,7,2,0x10,7,0x20,6", TRMM_HEAD " --ldc 6"},
        {"rocblas_strmm,R,U,T,N,6,7,2,0x10,7,0x20,6,0x20,6", TRMM_HEAD " --ldc 6"},
        {"rocblas_strmm_outofplace,R,U,T,N,6,7,2,0x10,7,0x20,6,0x30,6", TRMM_HEAD " --ldc 6 --outofplace"},
        {"rocblas-bench " TRMM_HEAD " --ldc 8", TRMM_HEAD " --ldc 8 --outofplace"},
        {"rocblas-bench " TRMM_HEAD " -f trmm_outofplace", TRMM_HEAD " --ldc 6 --outofplace"},
        {"rocblas_strmv_strided_batched,U,N,N,5,0x10,6,0x20,2,31,2,11,3,atomics_not_allowed", TRMV_FLAGS},
        {"rocblas-bench -f trmv_strided_batched -m 5 --lda 6 --stride_a 31 --incx 2 --stride_x 11 --batch 3",
         TRMV_FLAGS},
        {"- { rocblas_function: rocblas_ztrtri_strided_batched, uplo: 'L', N: 4, lda: 5, bsa: 21, ldinvA: 6, "
         "bsinvA: 25, batch_count: 2, call_count: 1 }",
         "-f trtri_strided_batched -r f64_c --uplo L --diag N -n 4 --lda 5 --stride_a 21 --ldc 6 --stride_c "
         "25 --batch_count 2 --outofplace"},
        {"rocblas-bench -f gemm_strided_batched -m 4 -n 5 -k 6 --lda 1 --ldb 1 --ldc 1 --stride_c 3 "
         "--initialization random_int",
         "-f gemm_strided_batched -r f32_r --transposeA N --transposeB N -m 4 -n 5 -k 6 --alpha 1 --lda 4 "
         "--stride_a 24 --ldb 6 --stride_b 30 --beta 0 --ldc 4 --stride_c 20 --batch_count 1"},
        {"rocblas-bench -f trsm_ex --compute_type f64_r -m 4 -n 5",
         "-f trsm_inv -r f64_r --side L --uplo U --transposeA N --diag N -m 4 -n 5 --alpha 1 --lda 4 --block "
         "128 --ldb 4 --ldc 4 --inplace"},
    };
    for (int i = 0; i < COUNT_OF(logs); i++)
        assert_reads_as(logs[i][0], logs[i][1]);
}

TEST(replay, knows_the_quirks_of_rocblas_logs)
{
#define ROT_FLAGS "-f rot --a_type f32_c --b_type f32_r --c_type f32_r -n 9 --incx 2 --incy 3"
#define SCAL_FLAGS "-f scal_batched --a_type f32_c --b_type f32_r -n 9 --alpha 2 --incx 3 --batch_count 4"
#define PACKED_TAIL "-n 5 --alpha 2 --incx 3 --stride_x 21"
    static const char *const logs[][2] = {
        {"./rocblas-bench-f rot --a_type f32_c --b_type f32_r --c_type f32_r -n 9 --incx 2 --incy 3",
         ROT_FLAGS},
        {"./rocblas-bench --api 1" ROT_FLAGS, "--api 1 " ROT_FLAGS},
        {"rocblas_csrot,9,0x10,2,0x20,3,0x30,0x40,atomics_not_allowed", ROT_FLAGS},
        {"./rocblas-bench -f copy_batched -r f64_r -n 9 --incx 2 --incy 3 batch_count 4",
         "-f copy_batched -r f64_r -n 9 --incx 2 --incy 3 --batch_count 4"},
        {"csscal_batched,9,2,0x10,3,4,atomics_not_allowed", SCAL_FLAGS},
        {"[0] csscal_batched_64,9,2,0x10,3,4", "--api 1 " SCAL_FLAGS},
        {"- { rocblas_function: \"csscal_batched\", N: 9, incx: 3, batch_count: 4, call_count: 1 }",
         SCAL_FLAGS},
        {"rocblas_idamax_strided_batched,9,0x10,2,30,4,atomics_not_allowed",
         "-f iamax_strided_batched -r f64_r -n 9 --incx 2 --stride_x 30 --batch_count 4"},
        {"rocblas_zher2_batched,L,5,(2,1),0,0x10,3,0x20,4,0x30,6,atomics_not_allowed",
         "-f her2_batched -r f64_c --uplo L -n 5 --alpha 2 --alphai 1 --incx 3 --incy 4 --lda 6 "
         "--batch_count 1"},
        {"rocblas_sspr_batched,L,5,2,0,0x10,3,0x30",
         "-f spr_batched -r f32_r --uplo L -n 5 --alpha 2 --incx 3 --batch_count 1"},
        {"rocblas_ssyr_strided_batched,L,5,2,0x10,3,0x30,6,4",
         "-f syr_strided_batched -r f32_r --uplo L -n 5 --alpha 2 --incx 3 --stride_x 15 --lda 6 --stride_a "
         "30 "
         "--batch_count 4"},
        {"rocblas_chpr_strided_batched,L,5,2,0x10,3,21,0x30,4",
         "-f hpr_strided_batched -r f32_c --uplo L " PACKED_TAIL " --stride_a 15 --batch_count 4"},
        {"rocblas_chpr2_strided_batched,L,5,(2,0),0x10,3,21,0x20,1,22,0x30,4",
         "-f hpr2_strided_batched -r f32_c --uplo L " PACKED_TAIL
         " --incy 1 --stride_y 22 --stride_a 15 --batch_count 4"},
        {"rocblas_dtpmv_strided_batched,L,T,U,5,0x10,0x20,2,31,2,11,3",
         "-f tpmv_strided_batched -r f64_r --uplo L --transposeA T --diag U -n 5 --stride_a 31 --incx 2 "
         "--stride_x 11 --batch_count 3"},
        {"- { rocblas_function: rocblas_stbmv, uplo: 'L', transA: 'T', diag: 'U', N: 5, k: 2, lda: 3, incx: "
         "1 }",
         "-f tbmv -r f32_r --uplo L --transposeA T --diag U -n 5 -k 2 --lda 3 --incx 1"},
        {"- { rocblas_function: rocblas_cherkx, uplo: 'L', trans: 'C', N: 5, K: 2, lda: 3, ldb: 4, ldc: 6 }",
         "-f herkx -r f32_c --uplo L --transposeA C -n 5 -k 2 --alpha 1 --lda 3 --ldb 4 --beta 0 --ldc 6"},
        {"- { rocblas_function: rocblas_saxpy_batched, N: 5, incx: 2, incy: 3, batch: 4, call_count: 1 }",
         "-f axpy_batched -r f32_r -n 5 --alpha 1 --incx 2 --incy 3 --batch_count 4"},
        {"- { rocblas_function: rocblas_sgeam_strided_batched, transA: 'N', --transposeB: 'T', M: 2, N: 3, "
         "lda: 2, --stride_a: 7, ldb: 3, --stride_b: 8, ldc: 2, --stride_c: 9, --batch_count: 4, call_count: "
         "1 }",
         "-f geam_strided_batched -r f32_r --transposeA N --transposeB T -m 2 -n 3 --alpha 1 --lda 2 "
         "--stride_a 7 "
         "--beta 0 --ldb 3 --stride_b 8 --ldc 2 --stride_c 9 --batch_count 4"},
    };
    for (int i = 0; i < COUNT_OF(logs); i++)
        assert_reads_as(logs[i][0], logs[i][1]);
    assert_status(read_log_text("my_sscal_batched,9,2,0x10,3,4\nsscal_batched, or so\n").status,
                  shoal_status_invalid_value);
}

TEST(replay, a_quirk_of_one_layer_adds_no_call_to_another)
{
#define HER_TRACE "rocblas_cher_batched,L,5,2,0,0x10,1,0x30,5\n"
    assert_contains(read_log_text(HER_TRACE).messages, "log:1: assumed: a batch of one");
    const struct workload *workload =
        read_log_text(HER_TRACE "rocblas-bench -f her_batched -r c --uplo L -n 5 --alpha 2 --batch_count 7\n"
                                "rocblas_cdotc,9,0x10,1,0x20,1\nrocblas-bench -f dot -r c -n 9\n")
            .workload;
    assert_int_equal(workload->distinct, 2);
    assert_int_equal(workload->first->bench_case.call.batch_count, 7);
}

#define LT_TYPES "--a_type f32_r --b_type f32_r --c_type f32_r --d_type f32_r --scale_type f32_r"

#define EX_TYPES(data, compute) \
    "--a_type " data " --b_type " data " --c_type " data " --d_type " data " --compute_type " compute
#define ORDER_1 \
    " --transposeA N --transposeB N -m 1 -n 1 -k 1 --alpha 1 --lda 1 --ldb 1 --beta 0 --ldc 1 --ldd 1"

TEST(replay, knows_hipblas_bench_and_plain_hipblaslt_bench)
{
    static const char *const logs[][2] = {
        {"$ ./hipblas-bench " GEMV_FLAGS " --compute_type_gemm c64f", GEMV_FLAGS},
        {"hipblas-bench " TRMM_HEAD, TRMM_HEAD " --ldc 6 --outofplace"},
        {"hipblas-bench --inplace 1 " TRMM_HEAD, TRMM_HEAD " --ldc 6"},
        {"hipblas-bench -f getrf_batched -r d -n 5 --lda 6 --batch_count 3",
         "-f getrf_batched -r f64_r -m 5 -n 5 --lda 6 --stride_p 5 --batch_count 3"},
        {"hipblas-bench -f getrs -n 5", "-f getrs -r f32_r --transposeA N -n 5 --nrhs 1 --lda 5 --ldb 5"},
        {"hipblas-bench -f getri_batched -n 5",
         "-f getri_outofplace_batched -r f32_r -n 5 --lda 5 --stride_p 5 --ldc 5 --batch_count 1"},
        {"hipblaslt-bench --api_method c -m 4 -n 5 -k 6 --lda 7 --ldb 8 --ldc 9 --ldd 9  --stride_a 0 "
         "--stride_b 0 "
         "--stride_c 0 --stride_d 0  --alpha -1.500000 --beta 1.000000 --transA T --transB N --batch_count 1 "
         "--scaleA 0 " LT_TYPES " --compute_type c_f32_r --algo_method index --solution_index -1 "
         "--activation_type none",
         "-f gemm_ex " EX_TYPES("f32_r",
                                "f32_r") " --transposeA T --transposeB N -m 4 -n 5 -k 6 --alpha -1.5 "
                                         "--lda 7 --ldb 8 --beta 1 --ldc 9 --ldd 9 --outofplace"},
        {"hipblaslt-bench -v -r f64_r -m 4 -n 5 -k 6 --transB T --batch_count 3 --stride_a 0 --rotating 512",
         "-f gemm_strided_batched_ex " EX_TYPES("f64_r",
                                                "f64_r") " --transposeA N --transposeB T -m 4 -n 5 -k 6 "
                                                         "--alpha 1 --lda 4 --stride_a 0 --ldb 5 --stride_b "
                                                         "30 --beta 0 --ldc 4 --stride_c 20 --ldd 4 "
                                                         "--stride_d 20 --batch_count 3 --outofplace"},
        {"hipblaslt-bench -m 1 -n 1 -k 1 --c_equal_d", "-f gemm_ex " EX_TYPES("f16_r", "f32_r") ORDER_1},
        {"hipblas-bench -f gemm_ex -r bf16_r --compute_type_gemm c32f -m 1 -n 1 -k 1",
         "-f gemm_ex " EX_TYPES("bf16_r", "f32_r") ORDER_1},
    };
    for (int i = 0; i < COUNT_OF(logs); i++)
        assert_reads_as(logs[i][0], logs[i][1]);
}

TEST(replay, knows_rocblass_ex_functions_in_each_layer)
{
    static const char *const lines[] = {
        "rocblas-bench -f gemm_ex -m 1 -n 1 -k 1 -r h --compute_type s --algo 0 --solution_index 0 --flags 0",
        "rocblas_gemm_ex,N,N,1,1,1,1,0x10,f16_r,1,0x20,f16_r,1,0,0x30,f16_r,1,0x30,f16_r,1,f32_r,0,0,none,"
        "atomics_not_allowed",
        "- { rocblas_function: rocblas_gemm_ex, a_type: f16_r, b_type: f16_r, c_type: f16_r, d_type: f16_r, "
        "compute_type: f32_r, M: 1, N: 1, K: 1, algo: 0, solution_index: 0, flags: none, call_count: 1 }"};
    for (int i = 0; i < COUNT_OF(lines); i++)
        assert_reads_as(lines[i], "-f gemm_ex " EX_TYPES("f16_r", "f32_r") ORDER_1);
}

TEST(replay, a_narrow_precision_and_a_short_stride_are_read_as_rocblas_bench_reads_them)
{
    assert_contains(read_log_text("rocblas-bench -f gemv_batched -r h --c_type s --compute_type s").calls,
                    "--a_type f16_r --c_type f32_r --compute_type f32_r");
    assert_contains(
        read_log_text("hipblaslt-bench -r d -m 2 -n 3 --batch_count 2 --stride_c 0 --stride_d 0 --c_equal_d")
            .calls,
        "--stride_c 6 --ldd 2 --stride_d 6");
}

TEST(replay, a_call_counts_once_where_layers_share_a_file)
{
#define GEMV_PROFILE "- { " GEMV_KEYS ", call_count: 7 }\n"
    assert_int_equal(read_log_text(GEMV_PROFILE GEMV_PROFILE).workload->first->calls, 14);
    assert_int_equal(read_log_text(GEMV_PROFILE GEMV_TRACE "\n" GEMV_TRACE "\n").workload->first->calls, 2);
    assert_reads_as(GEMV_TRACE "\nrocblas_dgemv,T,...\nrocblas-bench " GEMV_FLAGS "\n" GEMV_PROFILE,
                    GEMV_FLAGS);

    const struct reading reading =
        read_log_text("shoal-bench -f ger\nshoal-bench -f trsv\nshoal-bench -f ger -m 128 -i 3\n");
    assert_int_equal(reading.workload->distinct, 2);
    assert_int_equal(reading.workload->first->calls, 2);
    assert_int_equal(occurrences(reading.calls, "\n"), 3);
}

TEST(replay, two_runs_in_one_file_are_both_read_or_what_is_left_out_is_named)
{
    const struct reading reading =
        read_log_text("shoal-bench " GEMV_FLAGS "\n"
                      "- { shoal_function: shoal_sger, M: 2, N: 2, call_count: 5 }\n" GEMV_PROFILE
                      "- { shoal_function: shoal_sgeqrf, N: 2, call_count: 1 }\n"
                      "rocblas_strsv,U,N,N,4,0x10,4,0x20,1\n");
    const struct workload_entry *bench = reading.workload->first;
    assert_int_equal(reading.workload->distinct, 3);
    assert_int_equal(bench->calls, 1);
    assert_int_equal(bench->next->bench_case.call.routine, TRSV);
    assert_int_equal(bench->next->next->calls, 5);
    assert_contains(reading.messages,
                    "log:3: left out: 7 calls of the YAML entries are taken to repeat the 2 ");
    assert_contains(reading.messages, "log:4: left out: 1 of the YAML entries cannot be run; the first is "
                                      "this one: shoalBLAS has no function 'shoal_sgeqrf'");
    assert_int_equal(occurrences(reading.messages, "\n"), 2);
}

/* The line stands between two good ones of its own format. */
static struct reading read_among_others(const char *line, const char *message)
{
    const char *good = line[0] == '-'           ? "- { " GEMV_KEYS " }"
                       : strstr(line, "-bench") ? "shoal-bench " GEMV_FLAGS
                                                : GEMV_TRACE;
    const struct reading reading = read_log_text(text_of("%s\n%s\n%s\n", good, line, good));
    assert_contains(reading.messages, "log:2: ");
    assert_contains(reading.messages, message);
    assert_string_equal(reading.calls, "shoal-bench " GEMV_FLAGS "\nshoal-bench " GEMV_FLAGS "\n");
    return reading;
}

TEST(replay, skips_what_cannot_run_and_says_why)
{
    static const char *const lines[][2] = {
        {"rocblas-bench -f geqrf -n 10-k 3", "no function 'geqrf'"},
        {"rocblas-bench -f gemm -r f8_r", "no type f8_r"},
        {"rocblas-bench -f trsv --a_type f16_r", "no type f16_r"},
        {"rocblas-bench -f gemm --a_type s --c_type d", "mix"},
        {"rocblas-bench -f gemm -r h --compute_type s", "gemm does not mix the types f16_r, f32_r"},
        {"rocblas-bench -f sgemm_ex", "no function 'sgemm_ex'"},
        {"rocblas-bench -f geam_ex -r s", "no function 'geam_ex'"},
        {"hipblaslt-bench -m 4 --a_type f32_r", "does not mix the types f32_r, f16_r"},
        {"hipblaslt-bench " LT_TYPES " --compute_type xf32_r", "does not compute in xf32_r"},
        {"hipblaslt-bench " LT_TYPES " --activation_type relu", "--activation_type is not a plain gemm"},
        {"hipblaslt-bench --bias_vector " LT_TYPES, "--bias_vector is not a plain gemm"},
        {"rocblas-bench -f gemv -m -3", "m is -3"},
        {"rocblas-bench -f trsm --side   --uplo L", "side"},
        {"rocblas-bench -f trsm --alpha nan", "alpha"},
        {"shoal-bench -f gemm -m 9 --lda 8", "lda is 8"},
        {"shoal-bench -f trmm -m 4 --ldb 4 --ldc 5", "in place"},
        {"shoal-bench -f gemv_vbatched --batch_count 3", "not logged"},
        {"shoal-bench -f gemv -m 4000000000000 -n 4000000000000", "2^63"},
        {"shoal-bench -f gemv_strided_batched -m 4000000000000 -n 4000000000000", "2^63"},
        {"rocblas_sgeqrf,4,1,0x10,1,0x20,1", "no function 'rocblas_sgeqrf'"},
        {"rocblas_dgemv, ,30,20,1,0x10,32,0x20,1,0,0x30,-1", "trans"},
        {"rocblas_dgemv,T,30,20,1,0,32,0x20,1,0,0x30,-1", "rejected"},
        {"shoal_strsv_vbatched,U,N,N,?,0x10,*,0x20,*,2,atomics_allowed", "not logged"},
        {"- { rocblas_function: rocblas_sgemm, M: 9, lda: 8, call_count: 1 }", "lda is 8"},
    };
    for (int i = 0; i < COUNT_OF(lines); i++) {
        const struct workload *workload = read_among_others(lines[i][0], lines[i][1]).workload;
        if (workload->skipped != 1 || workload->errors != 0) fail_msg("not skipped: %s", lines[i][0]);
    }
}

TEST(replay, reports_a_malformed_call_and_reads_on)
{
    static const char *const lines[][2] = {
        {"rocblas-bench -f gemm -m", "-m needs a value"},
        {"rocblas-bench -f gemm --transp", "'--transp'"},
        {"rocblas-bench -f gemm -m 4 ...", "'...'"},
        {"rocblas-bench -f gemm -m $size", "'$size'"},
        {"rocblas-bench -f gemm -r f3", "'f3'"},
        {"rocblas-bench -f gemm --alpha 0,5", "'0,5'"},
        {"rocblas-bench -f 'gemm", "quote"},
        {"rocblas-bench -f dgemm -r s", "-r is 's'"},
        {"hipblas-bench -f trmm --inplace maybe", "'maybe'"},
        {"hipblaslt-bench -r s --transA", "--transA needs a value"},
        {"rocblas-bench --api 1", "-f is missing"},
        {"shoal-bench -f gemv_vbatched --sizes gone.csv", "gone.csv"},
        {"rocblas_dgemv,T,30,20,1,0x10,...", "takes 11 arguments"},
        {"shoal_dgemv,T,30,20,1,0x10,32,0x20,1,0,0x30,-1", "ends before"},
        {"- { rocblas_function: rocblas_dgemv, M: 3", "bad YAML"},
        {"- { rocblas_function: rocblas_dgemv, M: [[[[1]]]] }", "nesting"},
        {"- { rocblas_function: rocblas_dgemv, M: &a 1, N: *a }", "nesting"},
        {"- { rocblas_function: rocblas_dgemv, call_count: -1 }", "call_count"},
    };
    for (int i = 0; i < COUNT_OF(lines); i++)
        if (read_among_others(lines[i][0], lines[i][1]).workload->errors != 1)
            fail_msg("no error: %s", lines[i][0]);

    read_among_others(text_of("shoal-bench -f gemm %*s", 2 * 65536, "-m 4"), "limit of 65536 bytes");
}

TEST(replay, tells_a_cut_between_flags_from_a_typed_command)
{
#define GEMV_LINE "shoal-bench " GEMV_FLAGS "\n"
    const struct reading at_end = read_log_text(GEMV_LINE "shoal-bench -f gemv -r f64_r --transposeA T -m 3");
    assert_contains(at_end.messages,
                    "log:2: malformed or cut off: the file stops within this line, before -n");
    assert_string_equal(at_end.calls, GEMV_LINE);

    const struct reading run_into = read_log_text("shoal-bench -f gemv --pointer_mode device -m 3" GEMV_LINE);
    assert_contains(run_into.messages, "log:1: malformed or cut off: another command starts");
    assert_string_equal(run_into.calls, GEMV_LINE);

    assert_string_equal(read_log_text("shoal-bench -f ger -m 4\nshoal-bench -f ger -m 5").messages, "");
    assert_string_equal(read_log_text(GEMV_LINE "shoal-bench -f gemv -m 5").messages, "");
}

TEST(replay, yaml_numbers_are_read_past_comments_escapes_and_anchors)
{
    const struct workload *workload =
        read_log_text("- { function: gemv, precision: f32_r, M: 1, N: 20, alpha: 0.5e1 }\n"
                      "- { function: gemv, precision: f64_r, M: 300, N: 4, alpha: 10.25e0 }\n"
                      "- { function: gemv, M: 7, # was 10\n  N: \"\\x310\", alpha: &a0 2 }\n")
            .workload;
    static const struct {
        enum type type;
        int m, n;
        double alpha;
    } expected[] = {{TYPE_S, 1, 20, 5}, {TYPE_D, 300, 4, 10.25}, {TYPE_S, 7, 10, 2}};
    assert_int_equal(workload->distinct, COUNT_OF(expected));
    const struct workload_entry *entry = workload->first;
    for (int i = 0; i < COUNT_OF(expected); i++, entry = entry->next) {
        assert_int_equal(entry->bench_case.call.type, expected[i].type);
        assert_int_equal(entry->bench_case.call.m.value, expected[i].m);
        assert_int_equal(entry->bench_case.call.n.value, expected[i].n);
        assert_true(entry->bench_case.alpha == expected[i].alpha);
    }
}

TEST(replay, a_file_without_calls_is_an_error)
{
    static const char *const files[][2] = {
        {"", "no call"},
        {"Tests: 4 passed\nrocblas_create_handle,atomics_allowed\n- note: x\n", "no call"},
        {"Definitions:\n  - &a { M: 4 }\nTests:\n- name: x\n  function: gemm\n", "not a log"},
    };
    for (int i = 0; i < COUNT_OF(files); i++) {
        const struct reading reading = read_log_text(files[i][0]);
        assert_status(reading.status, shoal_status_invalid_value);
        assert_contains(shoal_last_error(), files[i][1]);
        assert_string_equal(reading.messages, "");
    }
    assert_status(read_file("/dev/zero").status, shoal_status_invalid_value);
    assert_contains(shoal_last_error(), "NUL");
}

TEST(replay, finds_a_sizes_file_that_moved_with_its_log)
{
    file_of("it's.csv", "m,n\n3,4\n");
    const struct reading reading =
        read_log_text("shoal-bench -f ger_vbatched --sizes '/gone/it'\\''s.csv'\n");
    assert_int_equal(problem_call(&reading.workload->first->bench_case, 0).n.value, 4);
}

/* Every entry point, in each pointer mode, in place and not. Padding tells the variants of one apart. */
static int write_every_call(const char *path)
{
    FILE *file = fopen(path, "w");
    int count = 0;
    for (int i = 0; i < ROUTINE_COUNT * LAYOUT_COUNT * TYPE_COUNT * 8; i++) {
        const int variant = i % 8, function = i / 8, ld = 7 + variant,
                  first = shoal_operation_none + i % 7 % 3;
        const struct call call = {.routine = function % ROUTINE_COUNT,
                                  .layout = function / ROUTINE_COUNT % LAYOUT_COUNT,
                                  .type = function / ROUTINE_COUNT / LAYOUT_COUNT,
                                  .is_64 = variant & 1};
        if (!call_exists(&call) || (variant & 4 && describe(&call)->reused < 0)) continue;
        if (variant & 2 && !HAS_ARGUMENT(&call, n) && call.layout != STRIDED)
            continue; /* nothing tells it apart */
        fprintf(file,
                "shoal-bench --api %d %s --kl 1 --ku 2 --side %c --uplo %c --transposeA %c --transposeB "
                "%c --diag "
                "%c -m 3 -n 4 -k 5 "
                "--batch_count 2 --block 32 %s --lda %d --ldb "
                "%d --ldc %d --incx %d --incy 3 "
                "--stride_a %d --stride_b %d --stride_c %d --stride_x %d --stride_y 22 %s %s\n",
                call.is_64, function_flags(&call), "LR"[i % 3 == 0], "UL"[i % 5 < 2],
                is_valid_option(&call, ARG_OPERATION, first) ? option_letter(ARG_OPERATION, first) : 'N',
                "NTC"[i % 11 % 3], "NU"[i % 9 < 4],
                has_quirk(&call, SHARED_SCALARS) ? "" : "--alpha 0.1 --alphai -3 --beta 1e-7 --betai 0.3", ld,
                ld, ld, -2 - variant, 99 + variant, 99 + variant, 99 + variant, 41 + variant,
                variant & 2 ? "--pointer_mode device --alpha_stride 2 --beta_stride 3" : "",
                variant & 4 ? "--inplace" : "--outofplace");
        count++;
    }
    fclose(file);
    return count;
}

static bool has_same_integers(const struct call *a, const struct call *b)
{
    FOR_EACH_ARGUMENT (argument, a)
        if (!is_pointer(argument) && get_integer(a, argument) != get_integer(b, argument)) return false;
    return true;
}

static bool has_same_problems(const struct bench_case *a, const struct bench_case *b)
{
    if (strcmp(function_name(&a->call).text, function_name(&b->call).text) != 0 ||
        a->call.batch_count != b->call.batch_count)
        return false;
    for (int64_t i = 0; i < a->call.batch_count; i++) {
        const struct call x = problem_call(a, i), y = problem_call(b, i);
        if (!has_same_integers(&x, &y)) return false;
    }
    return a->call.layout == VBATCHED || has_same_integers(&a->call, &b->call);
}

enum layer { TRACE, BENCH, PROFILE };

static bool is_same_call(const struct bench_case *a, const struct bench_case *b, enum layer layer)
{
    const bool same_scalars =
        a->alpha == b->alpha && a->beta == b->beta && a->device_scalars == b->device_scalars;
    const bool same_strides = a->alpha_stride == b->alpha_stride && a->beta_stride == b->beta_stride;
    if (layer != PROFILE && (!same_scalars || a->in_place != b->in_place)) return false;
    return (layer != BENCH || same_strides) && has_same_problems(a, b);
}

static int64_t all_calls(const struct workload *workload)
{
    int64_t calls = 0;
    for (const struct workload_entry *entry = workload->first; entry; entry = entry->next)
        calls += entry->calls;
    return calls;
}

TEST(replay, every_call_comes_back_through_each_layer)
{
    const int count = write_every_call(temporary_path("calls"));
    const struct bench_run run =
        run_command("SHOAL_LAYER=7 SHOAL_LOG_TRACE_PATH=trace SHOAL_LOG_BENCH_PATH=bench "
                    "SHOAL_LOG_PROFILE_PATH=profile shoal-bench --replay calls -i 1 -j 1");
    assert_string_equal(run.err, "");
    const struct workload *made = read_file(temporary_path("calls")).workload;
    assert_true(count >= 2 * RELEASED_FUNCTIONS);
    assert_int_equal(made->distinct, count);

    static const char *const logs[] = {[TRACE] = "trace", [BENCH] = "bench", [PROFILE] = "profile"};
    for (enum layer layer = TRACE; layer <= PROFILE; layer++) {
        const struct reading reading = read_file(temporary_path(logs[layer]));
        assert_string_equal(reading.messages, "");
        assert_int_equal(reading.workload->distinct, count);
        for (const struct workload_entry *call = made->first; call; call = call->next) {
            const struct workload_entry *found = reading.workload->first;
            while (found && !is_same_call(&call->bench_case, &found->bench_case, layer))
                found = found->next;
            if (!found || found->calls != 2) fail_msg("the %s layer lost %s", logs[layer], call->command);
        }
        if (layer == BENCH) assert_true(strcmp(reading.calls, read_text(temporary_path("bench"))) == 0);
    }
    static const char *const joined[] = {"profile trace bench", "profile bench", "trace profile"};
    for (int i = 0; i < COUNT_OF(joined); i++) {
        run_command("cat %s > joined", joined[i]);
        assert_int_equal(all_calls(read_file(temporary_path("joined")).workload), 2 * count);
    }
}
