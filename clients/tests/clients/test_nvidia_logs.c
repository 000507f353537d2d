/* Reading cuBLAS's and cuSOLVER's own logs. */
#include <stdlib.h>
#include <string.h>

#include "reading.h"

/* A record of cuBLAS's, from arguments such as "handle=@1 n=4 trans=OP(1) x=@(nil)", with a margin on each
 * line. */
static const char *record_in(const char *margin, const char *function, const char *arguments)
{
    const char *types = "", *lines = "";
    char *rest = (char *)text_of("%s", arguments);
    for (char *value; (value = strsep(&rest, " "));) {
        const char *name = strsep(&value, "=");
        const char *type = !*types              ? "cublasHandle_t"
                           : *value == '@'      ? "double*"
                           : strchr(value, '(') ? "cublasSome_t"
                                                : "int";
        types = text_of("%s%s%s", types, *types ? ", " : "", type);
        lines = text_of("%s%si!  %s: type=%s; val=%s\n", lines, margin, name, type,
                        *value != '@'
                            ? value
                            : text_of("POINTER (IN HEX:0x%s%s)", value[1] == '(' ? "" : "0x", value + 1));
    }
    return text_of("%sI! cuBLAS (v13.1.0) function cublasStatus_t cublas%s(%s) called:\n%s"
                   "%si! Time: 2026-01-01T00:00:00 elapsed from start 0.000000 minutes or 0.000000 seconds\n"
                   "%si!Process=1; Thread=1; GPU=0; Handle=POINTER (IN HEX:0x0x1)\n",
                   margin, function, types, lines, margin, margin);
}

static const char *record(const char *function, const char *arguments)
{
    return record_in("", function, arguments);
}

#define AXPY "handle=@1 n=40 alpha=@5 x=@6 incx=2 y=@7 incy=13"
#define AXPY_LINE "shoal-bench -f axpy -r f64_r -n 40 --alpha 1 --incx 2 --incy 13"
#define COPY "handle=@2 n=50 x=@6 incx=3 y=@7 incy=4"
#define COPY_LINE "shoal-bench -f copy -r f32_r -n 50 --incx 3 --incy 4"

TEST(nvidia_logs, cublas_records_give_their_calls)
{
#define TRIANGLE "handle=@1 side=R(1) uplo=L(0) trans=T(1) diag=U(1) m=6 n=7 alpha=@5 A=@6 lda=8 B=@7 ldb=9"
#define TRIANGLE_FLAGS "--side R --uplo L --transposeA T --diag U -m 6 -n 7 --alpha 1 --lda 8 --ldb 9"
    static const char *const records[][3] = {
        {"Zdscal_v2_64", "handle=@1 n=4 alpha=@5 x=@6 incx=2",
         "--api 1 -f scal --a_type f64_c --b_type f64_r -n 4 --alpha 2 --incx 2"},
        {"Icamax_v2", "handle=@1 n=4 x=@6 incx=2 result=@7", "-f iamax -r f32_c -n 4 --incx 2"},
        {"Cdotu_v2", COPY " result=@8", "-f dot -r f32_c -n 50 --incx 3 --incy 4"},
        {"StrsmBatched", TRIANGLE " batchCount=10",
         "-f trsm_batched -r f32_r " TRIANGLE_FLAGS " --batch_count 10"},
        {"Dtrmm_v2", TRIANGLE " C=@7 ldc=9", "-f trmm -r f64_r " TRIANGLE_FLAGS " --ldc 9"},
        {"Dtrmm_v2", TRIANGLE " C=@8 ldc=9", "-f trmm -r f64_r " TRIANGLE_FLAGS " --ldc 9 --outofplace"},
        {"ZgemmStridedBatched",
         "handle=@1 ta=C(2) tb=N(0) m=2 n=3 k=4 alpha=@5 A=@6 lda=5 sa=50 B=@7 ldb=6 sb=0 beta=@5 C=@8 ldc=7 "
         "sc=70 count=9",
         "-f gemm_strided_batched -r f64_c --transposeA C --transposeB N -m 2 -n 3 -k 4 --alpha 1 --lda 5 "
         "--stride_a 50 "
         "--ldb 6 --stride_b 0 --beta 0 --ldc 7 --stride_c 70 --batch_count 9"},
        {"DgetrfBatched", "handle=@1 n=5 Aarray=@6 lda=6 P=@7 INFO=@8 batchSize=9",
         "-f getrf_batched -r f64_r -m 5 -n 5 --lda 6 --stride_p 5 --batch_count 9"},
        {"CgetrsBatched", "handle=@1 trans=C(2) n=5 nrhs=2 A=@6 lda=6 P=@7 B=@8 ldb=7 info=@9 batchSize=9",
         "-f getrs_batched -r f32_c --transposeA C -n 5 --nrhs 2 --lda 6 --stride_p 5 --ldb 7 --batch_count "
         "9"},
        {"SgetriBatched", "handle=@1 n=5 A=@6 lda=6 P=@(nil) C=@8 ldc=7 INFO=@9 batchSize=9",
         "-f getri_npvt_outofplace_batched -r f32_r -n 5 --lda 6 --ldc 7 --batch_count 9"},
    };
    for (int i = 0; i < COUNT_OF(records); i++)
        assert_reads_as(record_in(i % 2 ? "[rank 0] " : "", records[i][0], records[i][1]), records[i][2]);
}

TEST(nvidia_logs, follows_each_handle_and_says_what_it_assumes)
{
    const char *axpy = record("Daxpy_v2", AXPY);
    const char *gemm =
        record("Sgemm_v2",
               "handle=@2 ta=N(0) tb=N(0) m=1 n=1 k=1 alpha=@5 A=@6 lda=1 B=@7 ldb=1 beta=@5 C=@8 ldc=1");
    const struct reading reading =
        read_log_text(text_of("%s%s%s%s%s%s%s", record("SetPointerMode_v2", "handle=@1 mode=DEVICE(1)"),
                              record("Scopy_v2", COPY), axpy, record("Destroy_v2", "handle=@1"), axpy,
                              record("SetMathMode", "handle=@2 mode=TF32(3)"), gemm));
    assert_contains(reading.calls, COPY_LINE "\n" AXPY_LINE " --pointer_mode device\n" AXPY_LINE "\n");
    assert_contains(reading.messages, "log:15: assumed: alpha = 1 (2 in scal) and beta = 0");
    assert_contains(reading.messages, "assumed: full precision");
    assert_int_equal(occurrences(reading.messages, "\n"), 2);
    assert_int_equal(reading.workload->assumptions.causes[0].calls, 3);
}

TEST(nvidia_logs, skips_what_cannot_run_and_says_why)
{
    const char *const texts[][2] = {
        {record("CopyEx", "handle=@1 m=4"), "skipped: shoalBLAS has no function for cublasCopyEx"},
        {record("Nrm2Ex",
                "handle=@1 n=4 x=@6 xType=R(2) incx=1 result=@7 resultType=R(1) executionType=R(1)"),
         "does not mix the types of this cublasNrm2Ex"},
        {record("DgemmGroupedBatched", "handle=@1 m=@4"),
         "skipped: the log has no sizes for cublasDgemmGroupedBatched"},
        {record("Scopy_v2", "handle=@2 n=50 x=@(nil) incx=3 y=@7 incy=4"), "skipped, rejected"},
        {record(
             "Dtrsm_v2",
             "handle=@1 side=R(1) uplo=FULL(2) trans=T(1) diag=U(1) m=1 n=1 alpha=@5 A=@6 lda=1 B=@7 ldb=1"),
         "skipped, rejected"},
        {record("Scopy_v2", "handle=@2 n=5,0 x=@6 incx=3 y=@7 incy=4"),
         "n of cublasScopy_v2 is not a whole number"},
        {record("Scopy_v2", COPY " more=1"), "takes 6 arguments, but the record has 7"},
        {"[t][cusolverDn][1][Api][cusolverDnDgeqrf] handle=0x1 m=4\n", "no function for cusolverDnDgeqrf"},
        {"[t][cusolverDn][1][Api][cusolverDnXtrtri] handle=0x1\n",
         "the log has no sizes for cusolverDnXtrtri"},
    };
    for (int i = 0; i < COUNT_OF(texts); i++) {
        const struct reading reading = read_log_text(text_of("%s%s", texts[i][0], record("Scopy_v2", COPY)));
        assert_contains(reading.messages, "log:1: ");
        assert_contains(reading.messages, texts[i][1]);
        assert_string_equal(reading.calls, COPY_LINE "\n");
    }
}

/* Wherever the text is cut, its call comes back right or is named as cut off, and is never an error. */
static void check_every_cut(const char *text, const char *from, const char *line)
{
    int whole = 0, cut = 0;
    for (size_t length = strstr(text, from) - text + strlen(from); length <= strlen(text); length++) {
        const struct reading reading =
            read_log_text(text_of("%s%.*s", record("Scopy_v2", COPY), (int)length, text));
        assert_int_equal(reading.workload->errors, 0);
        if (reading.workload->skipped)
            assert_contains(reading.messages, "log:10: skipped: the record is cut off");
        assert_string_equal(reading.calls, text_of(COPY_LINE "\n%s", reading.workload->skipped ? "" : line));
        ++*(reading.workload->skipped ? &cut : &whole);
    }
    assert_true(whole > 0 && cut > 0);
}

#define SOLVER "[2026-01-01 00:00:00][cusolverDn][7][Api][cusolverDn"
#define POTRF_BATCHED \
    SOLVER "DpotrfBatched] handle=0x1 uplo=0 n=16 Aarray=0x2 lda=17 infoArray=0x3 batchSize=100\n"
#define POTRF_BATCHED_FLAGS "-f potrf_batched -r f64_r --uplo L -n 16 --lda 17 --batch_count 100"

TEST(nvidia_logs, a_cut_off_record_is_skipped_and_never_misread)
{
    check_every_cut(record("Daxpy_v2", AXPY), "cuBLAS (", AXPY_LINE "\n");
    check_every_cut(POTRF_BATCHED, "[Api][cusolverDn", "shoal-bench " POTRF_BATCHED_FLAGS "\n");

    /* The next process writes on where the last one stopped. */
    const char *axpy = record("Daxpy_v2", AXPY);
    const struct reading reading = read_log_text(
        text_of("%.*s%s%s", (int)(strstr(axpy, "val=40") + 5 - axpy), axpy, record("Scopy_v2", COPY), axpy));
    assert_string_equal(reading.calls, COPY_LINE "\n" AXPY_LINE "\n");
    assert_int_equal(reading.workload->skipped, 1);
}

/* A line of each in turn. */
static const char *alternate(const char *first, const char *second)
{
    if (!*first) return second;
    const int length = (int)strcspn(first, "\n") + 1;
    return text_of("%.*s%s", length, first, alternate(second, first + length));
}

TEST(nvidia_logs, sorts_out_the_lines_of_threads_and_ranks)
{
    const struct reading ranks =
        read_log_text(alternate(record_in("[0] ", "Daxpy_v2", AXPY), record_in("[1] ", "Scopy_v2", COPY)));
    assert_string_equal(ranks.calls, COPY_LINE "\n" AXPY_LINE "\n");
    assert_null(strstr(ranks.messages, "mixed"));

    const char *axpy = record("Daxpy_v2", AXPY), *middle = strstr(axpy, "i!  x:");
    const struct reading threads =
        read_log_text(text_of("%.*s%s%s", (int)(middle - axpy), axpy, record("Scopy_v2", COPY), middle));
    assert_string_equal(threads.calls, ranks.calls);

    /* Nothing tells whose n is whose. */
    const struct reading mixed = read_log_text(alternate(axpy, record("Scopy_v2", COPY)));
    assert_int_equal(mixed.workload->skipped, 2);
    assert_contains(mixed.messages, "skipped: the record's lines are mixed");
}

TEST(nvidia_logs, cusolver_lines_give_their_calls)
{
#define XPOTRF SOLVER "Xpotrf] handle=0x1 params=0x0 uplo=1 n=16 dataTypeA=CUDA_C_32F A=0x2 lda=17 info=0x3\n"
#define CPOTRF_FLAGS "-f potrf -r f32_c --uplo U -n 16 --lda 17"
    static const char *const logs[][2] = {
        {SOLVER "Create] handle=0x1\n" SOLVER "Dpotrf_bufferSize] handle=0x1 n=4\n" POTRF_BATCHED,
         POTRF_BATCHED_FLAGS},
        {XPOTRF, CPOTRF_FLAGS},
        {SOLVER "Cpotrf] handle=0x1 uplo=1 n=16 A=0x2 lda=17 Workspace=0x4 Lwork=5 d_info=0x3\n" XPOTRF,
         CPOTRF_FLAGS},
        {SOLVER "Dgetrf] handle=0x1 M=5 N=6 A=0x2 LDA=7 d_work=0x4 IPIV=0x0 d_info=0x3\n",
         "-f getrf_npvt -r f64_r -m 5 -n 6 --lda 7"},
        {SOLVER "Zgetrs] handle=0x1 trans=2 n=5 nrhs=3 A=0x2 lda=6 devIpiv=0x4 B=0x5 ldb=7 info=0x3\n",
         "-f getrs -r f64_c --transposeA C -n 5 --nrhs 3 --lda 6 --ldb 7"},
        {SOLVER "Slaswp] handle=0x1 n=5 A=0x2 lda=9 k1=2 k2=4 devIpiv=0x4 incx=-1\n",
         "-f laswp -r f32_r -n 5 --lda 9 --k1 2 --k2 4 --incx -1"},
    };
    for (int i = 0; i < COUNT_OF(logs); i++)
        assert_reads_as(logs[i][0], logs[i][1]);
    assert_int_equal(read_log_text(XPOTRF XPOTRF).workload->first->calls, 2);
}

TEST(nvidia_logs, calls_that_reached_nvidia_repeat_none_of_ours)
{
    file_of("log", text_of(COPY_LINE "\n%s" POTRF_BATCHED, record("Scopy_v2", COPY)));
    const struct bench_run run = run_command("shoal-bench --replay log -v 1 -i 1 -j 0");
    assert_string_equal(run.err, "");
    assert_contains(run.out, "total: 3 calls, 2 distinct");
    assert_contains(run.out, "verified: 3 calls right");
}

TEST(nvidia_logs, an_ex_function_has_its_logged_types)
{
    const char *gemm = record(
        "GemmStridedBatchedEx",
        "handle=@1 transa=T(1) transb=N(0) m=2 n=3 k=4 alpha=@5 A=@6 Atype=R_16BF(14) lda=4 strideA=8 B=@7 "
        "Btype=R_16BF(14) ldb=5 strideB=15 beta=@8 C=@9 Ctype=R_32F(0) ldc=6 strideC=20 batchCount=7 "
        "computeType=COMPUTE_32F(68) algo=TENSOR_OP(99)");
    assert_string_equal(
        read_log_text(gemm).calls,
        "shoal-bench -f gemm_strided_batched_ex --a_type bf16_r --b_type bf16_r --c_type f32_r --d_type "
        "f32_r "
        "--compute_type f32_r --transposeA T --transposeB N -m 2 -n 3 -k 4 --alpha 1 --lda 4 --stride_a 8 "
        "--ldb 5 "
        "--stride_b 15 --beta 0 --ldc 6 --stride_c 20 --ldd 6 --stride_d 20 --batch_count 7\n");
}
