/* What the trace, bench and profile layers say of a call. */
#include <dirent.h>
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "backend/cpu/controls.h"
#include "harness/harness.h"
#include "harness/process.h"
#include "harness/sample_calls.h"
#include "layers/profile.h"

static shoal_handle logging_handle(const char *layers)
{
    set_variable("SHOAL_LAYER", layers);
    set_variable("SHOAL_LOG_PATH", temporary_path("log"));
    return new_handle();
}

/* What has been logged since the last look. */
static const char *take_log(void)
{
    write_profiles();
    const char *text = read_text(temporary_path("log"));
    assert_int_equal(truncate(temporary_path("log"), 0), 0);
    return text;
}

static const char *log_of(shoal_handle handle, struct call call)
{
    take_log();
    invoke(handle, &call);
    return take_log();
}

/* It is refused, but logged first, and its lines hold no address that varies. */
static struct call without_data(enum routine routine, enum type type, enum layout layout)
{
    struct call call = sample_of(routine, type, layout).call;
    for (int operand = 0; operand < MAX_OPERANDS; operand++)
        call.operands[operand].data = NULL;
    return call;
}

TEST(log_lines, follow_rocblas_for_gemm)
{
    struct call call = without_data(GEMM, TYPE_Z, STRIDED);
    call.is_64 = true;
    call.trans_b = shoal_operation_conjugate_transpose;
    call.alpha = scalar_of(TYPE_Z, 1, -0.5);
    call.beta = scalar_of(TYPE_Z, -1, 0);
    assert_string_equal(
        log_of(logging_handle("7"), call),
        "shoal_zgemm_strided_batched_64,N,C,5,3,4,(1,-0.5),0,8,1024,0,8,1024,(-1,0),0,8,1024,2,atomics_not_"
        "allowed\n"
        "shoal-bench --api 1 -f gemm_strided_batched -r f64_c --transposeA N --transposeB C -m 5 -n 3 -k 4 "
        "--alpha 1 --alphai -0.5 --lda 8 --stride_a 1024 --ldb 8 --stride_b 1024 --beta -1 --ldc 8 "
        "--stride_c 1024 --batch_count 2\n"
        "- { shoal_function: \"shoal_zgemm_strided_batched_64\", atomics_mode: atomics_not_allowed, "
        "transA: 'N', transB: 'C', M: 5, N: 3, K: 4, alpha: 2.0, lda: 8, stride_a: 1024, ldb: 8, "
        "stride_b: 1024, beta: -1.0, ldc: 8, stride_c: 1024, batch_count: 2, call_count: 1 }\n");
}

TEST(log_lines, follow_rocblas_for_the_other_routines)
{
    static const struct {
        enum routine routine;
        const char *trace, *bench, *profile;
    } lines[] = {
        {GEMV, "sgemv,N,5,3,2,0,8,0,1,3,0,1,",
         "gemv -r f32_r --transposeA N -m 5 -n 3 --alpha 2 --lda 8 --incx 1 --beta 3 --incy 1 "
         "--atomics_allowed\n",
         "transA: 'N', M: 5, N: 3, lda: 8, incx: 1, incy: 1, call"},
        {GER, "sger,5,3,2,0,1,0,1,0,8,", "ger -r f32_r -m 5 -n 3 --alpha 2 --incx 1 --incy 1 --lda 8 ",
         "M: 5, N: 3, incx: 1, incy: 1, lda: 8, call"},
        {TRSV, "strsv,L,N,N,3,0,8,0,1,",
         "trsv -r f32_r --uplo L --transposeA N --diag N -n 3 --lda 8 --incx 1 ",
         "uplo: 'L', transA: 'N', diag: 'N', N: 3, lda: 8, incx: 1, call"},
        {TRSM, "strsm,L,L,N,N,5,3,2,0,8,0,8,",
         "trsm -r f32_r --side L --uplo L --transposeA N --diag N -m 5 -n 3 --alpha 2 --lda 8 --ldb 8 ",
         "side: 'L', uplo: 'L', transA: 'N', diag: 'N', m: 5, n: 3, lda: 8, ldb: 8, call"},
        {TRMM, "strmm,L,L,N,N,5,3,2,0,8,0,8,0,8,", "--lda 8 --ldb 8 --ldc 8 ",
         "transa: 'N', diag: 'N', m: 5, n: 3, lda: 8, ldb: 8, ldc: 8, call"},
        {TRTRI, "strtri,L,N,3,0,8,0,8,", "trtri -r f32_r --uplo L --diag N -n 3 --lda 8 --ldc 8 ",
         "uplo: 'L', diag: 'N', N: 3, lda: 8, ldinvA: 8, call"},
        {TRSM_INV, "strsm_inv,L,L,N,N,5,3,2,0,8,0,32,0,8,0,8,", "--lda 8 --block 32 --ldb 8 --ldc 8 ",
         "lda: 8, block: 32, ldb: 8, ldx: 8, call"},
    };
    shoal_handle handle = logging_handle("0x7");
    assert_success(shoal_set_atomics_mode(handle, shoal_atomics_allowed));
    for (int i = 0; i < COUNT_OF(lines); i++) {
        const char *log = log_of(handle, without_data(lines[i].routine, TYPE_S, PLAIN));
        assert_contains(log, lines[i].trace);
        assert_contains(log, lines[i].bench);
        assert_contains(log, lines[i].profile);
        assert_int_equal(occurrences(log, "atomics_allowed"), 3);
    }
}

static void expect_three_lines(shoal_handle handle, struct sample sample)
{
    const char *log = log_of(handle, sample.call);
    char address[32];
    snprintf(address, sizeof address, ",0x%" PRIxPTR ",", (uintptr_t)sample.call.operands[0].data);
    assert_contains(log, address);
    assert_int_equal(occurrences(log, "\n"), 3);
    assert_int_equal(occurrences(log, function_name(&sample.call).text), 2);
    assert_int_equal(occurrences(log, "shoal-sizes-"), sample.call.layout == VBATCHED ? 3 : 0);
}

TEST(log_lines, every_entry_point_has_one_in_each_layer)
{
    for_each_entry_point(expect_three_lines, logging_handle("7"));
}

TEST(log_lines, the_trace_has_the_handles_life_and_settings)
{
    shoal_handle handle;
    shoal_pointer_mode mode;
    set_variable("SHOAL_LAYER", "7");
    set_variable("SHOAL_LOG_PATH", temporary_path("log"));
    assert_success(shoal_create_handle(&handle));
    assert_success(shoal_set_stream(handle, NULL));
    assert_success(shoal_set_pointer_mode(handle, shoal_pointer_mode_device));
    assert_success(shoal_set_atomics_mode(handle, shoal_atomics_allowed));
    assert_success(shoal_get_pointer_mode(handle, &mode));
    assert_success(shoal_destroy_handle(handle));
    assert_string_equal(take_log(), "shoal_create_handle,atomics_not_allowed\n"
                                    "shoal_set_stream,0,atomics_not_allowed\n"
                                    "shoal_set_pointer_mode,1,atomics_not_allowed\n"
                                    "shoal_set_atomics_mode,atomics_allowed,atomics_allowed\n"
                                    "shoal_get_pointer_mode,1,atomics_allowed\n"
                                    "shoal_destroy_handle,atomics_allowed\n");
}

TEST(log_lines, show_a_refused_call_but_not_a_size_query)
{
    shoal_handle handle = logging_handle("2");
    struct call call = without_data(GEMV, TYPE_D, PLAIN);
    call.trans_a = 0;
    call.m.value = -1;
    call.alpha = NULL;
    assert_contains(log_of(handle, call), "--transposeA ? -m -1 -n 3 --alpha nan ");
    assert_success(shoal_start_device_memory_size_query(handle));
    assert_string_equal(log_of(handle, call), "");
}

TEST(log_lines, say_whether_the_work_was_in_place)
{
    shoal_handle handle = logging_handle("2");
    assert_contains(log_of(handle, sample_of(TRMM, TYPE_D, PLAIN).call), "--ldc 8 --outofplace\n");
    assert_contains(log_of(handle, without_data(TRMM, TYPE_D, PLAIN)), "--ldc 8\n");
    assert_contains(log_of(handle, sample_of(TRTRI, TYPE_D, PLAIN).call), "--ldc 8 --outofplace\n");
    assert_contains(log_of(handle, without_data(TRTRI, TYPE_D, PLAIN)), "--ldc 8 --inplace\n");
}

TEST(log_lines, give_device_scalars_and_their_strides)
{
    shoal_handle handle = logging_handle("7");
    const double scalars[] = {0.25, 7, 8, 9};
    struct call call = sample_of(GEMM, TYPE_D, BATCHED).call;
    const double *on_the_device = on_device(scalars, sizeof scalars);
    call.alpha = on_the_device;
    call.beta = on_the_device + 1;
    assert_success(shoal_set_pointer_mode(handle, shoal_pointer_mode_device));
    assert_success(shoal_set_batch_alpha_stride(handle, 1));
    assert_success(shoal_set_batch_beta_stride(handle, 2));
    const char *log = log_of(handle, call);
    assert_contains(log, "shoal_dgemm_batched,N,N,5,3,4,0.25,0x");
    assert_contains(log, "--alpha 0.25 --lda 8 --ldb 8 --beta 7 --ldc 8 --batch_count 2 --alpha_stride 1 "
                         "--beta_stride 2 --pointer_mode device\n");
    assert_contains(log, "K: 4, lda: 8, ldb: 8, ldc: 8,");
}

static const char *real_text(double value, bool is_float)
{
    static struct line line;
    clear_line(&line);
    append_real(&line, value, is_float);
    return line.text;
}

TEST(log_lines, a_scalar_is_short_and_reads_back_exactly)
{
    assert_string_equal(real_text(0.1F, true), "0.1");
    assert_string_equal(real_text(0.1 + 0.2, false), "0.30000000000000004");
    assert_string_equal(real_text(-0.0, false), "-0");
    assert_string_equal(real_text(-INFINITY, true), "-inf");
    assert_string_equal(real_text(-NAN, true), "nan");
    unsigned short seed[3] = {1, 2, 3};
    for (int i = 0; i < 5000; i++) {
        const double wide =
            ldexp(erand48(seed) + erand48(seed) * 0x1p-48, (int)(nrand48(seed) % 2090) - 1070);
        const float narrow = (float)ldexp(erand48(seed), (int)(nrand48(seed) % 270) - 145);
        assert_true(strtod(real_text(wide, false), NULL) == wide);
        assert_true(strtof(real_text(narrow, true), NULL) == narrow);
    }
}

static const char *locale_path;

static void compile_locale(void)
{
    execlp("localedef", "localedef", "-i", "de_DE", "-f", "ISO-8859-1", locale_path, (char *)NULL);
    _exit(EXIT_FAILURE);
}

static void restore_locale(void *unused)
{
    (void)unused;
    setlocale(LC_NUMERIC, "C");
}

TEST(log_lines, have_a_decimal_point_in_a_locale_with_a_comma)
{
    locale_path = temporary_path("comma");
    if (wait_for_child(start_child(compile_locale)) != 0) {
        if (getenv("SHOAL_REQUIRE_TOOLS")) fail_msg("localedef needs the package `locales`");
        skip();
    }
    set_variable("LOCPATH", temporary_path(""));
    assert_non_null(setlocale(LC_NUMERIC, "comma"));
    defer(restore_locale, NULL);
    struct call call = without_data(TRSM, TYPE_D, PLAIN);
    call.alpha = scalar_of(TYPE_D, 0.5, 0);
    assert_int_equal(occurrences(log_of(logging_handle("3"), call), "0.5"), 2);
    assert_string_equal(localeconv()->decimal_point, ",");
}

TEST(log_lines, the_profile_counts_equal_calls_of_all_handles_together)
{
    enum { DISTINCT = 1000 };
    const shoal_handle handles[] = {logging_handle("4"), new_handle()};
    struct call call = without_data(GEMM, TYPE_S, PLAIN);
    for (int round = 0; round < 3; round++) {
        call.alpha = scalar_of(TYPE_S, 5 + round, 0);
        for (call.n.value = 0; call.n.value < DISTINCT; call.n.value++)
            invoke(handles[round % 2], &call);
    }
    call.n.value = 0;
    call.alpha = scalar_of(TYPE_S, 1, 0);
    invoke(handles[0], &call);
    const char *log = take_log();
    assert_int_equal(occurrences(log, "call_count: 3 }\n"), DISTINCT);
    assert_int_equal(occurrences(log, "\n"), DISTINCT + 1);
    assert_contains(log, "N: 0, K: 4, alpha: 1.0, lda: 8, ldb: 8, beta: 2.0, ldc: 8, call_count: 1 }\n");
}

static struct call ragged_gemv(void)
{
    struct call call = sample_of(GEMV, TYPE_D, VBATCHED).call;
    call.m.each = on_device((int32_t[]){2, 7}, 8);
    call.n.each = on_device((int32_t[]){6, 1}, 8);
    set_argument(&call, "incy", -2);
    return call;
}

static int is_sizes_file(const struct dirent *entry)
{
    return strncmp(entry->d_name, "shoal-sizes-", strlen("shoal-sizes-")) == 0;
}

static int sizes_files(void)
{
    struct dirent **entries;
    const int count = scandir(temporary_path(""), &entries, is_sizes_file, NULL);
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free(entries);
    return count;
}

TEST(log_lines, variable_sizes_are_stored_once_beside_the_log)
{
    shoal_handle handle = logging_handle("7");
    const char *log = log_of(handle, ragged_gemv());
    char path[PATH_MAX];
    assert_contains(log, "-r f64_r --transposeA N --alpha 2 --beta 3 --batch_count 2 --sizes /");
    assert_int_equal(sscanf(strstr(log, "--sizes "), "--sizes %4095s", path), 1);
    assert_string_equal(read_text(path), "m,n,lda,incx,incy\n2,6,8,1,-2\n7,1,8,1,-2\n");
    assert_int_equal(occurrences(log, path), 3);

    struct call again = ragged_gemv();
    assert_int_equal(occurrences(log_of(handle, again), path), 3);
    assert_int_equal(sizes_files(), 1);
    set_argument(&again, "lda", 9);
    assert_int_equal(occurrences(log_of(handle, again), path), 0);
    assert_int_equal(sizes_files(), 2);
}

TEST(log_lines, on_stderr_variable_sizes_are_the_largest)
{
    set_variable("SHOAL_LAYER", "7");
    const struct call call = ragged_gemv();
    catch_stderr();
    shoal_handle handle;
    assert_success(shoal_create_handle(&handle));
    invoke(handle, &call);
    shoal_destroy_handle(handle);
    write_profiles();
    const char *log = caught_stderr();
    assert_contains(log, "shoal_dgemv_vbatched,N,7,6,2,0x");
    assert_contains(log, "--transposeA N -m 7 -n 6 --alpha 2 --beta 3 --batch_count 2\n");
    assert_contains(log, "transA: 'N', M: 7, N: 6, batch_count: 2, call_count: 1 }\n");
}

TEST(log_lines, an_odd_path_is_quoted)
{
    assert_int_equal(mkdir(temporary_path("it's \"$x\""), 0700), 0);
    const char *path = temporary_path("it's \"$x\"/log");
    set_variable("SHOAL_LAYER", "6");
    set_variable("SHOAL_LOG_PATH", path);
    const struct call call = ragged_gemv();
    assert_success(invoke(new_handle(), &call));
    write_profiles();
    assert_contains(read_text(path), " --sizes '/");
    assert_contains(read_text(path), "/it'\\''s \"$x\"/shoal-sizes-");
    assert_contains(read_text(path), "/it's \\\"$x\\\"/shoal-sizes-");
}

#ifdef SHOAL_BACKEND_CPU
TEST(log_lines, under_capture_device_values_are_unknown)
{
    set_variable("SHOAL_CHECK_NUMERICS", "7");
    shoal_handle handle = logging_handle("7");
    struct call call = ragged_gemv();
    call.alpha = call.beta = on_device(call.alpha, sizeof(double));
    void *stream;
    void *graph;
    assert_success(shoal_create_stream(&stream));
    assert_success(shoal_set_stream(handle, stream));
    assert_success(shoal_set_pointer_mode(handle, shoal_pointer_mode_device));
    assert_success(shoal_begin_capture(stream));
    const char *log = log_of(handle, call);
    assert_success(shoal_end_capture(stream, &graph));
    shoal_destroy_graph(graph);
    assert_success(shoal_destroy_stream(stream));
    assert_contains(log, "shoal_dgemv_vbatched,N,?,?,nan,0x");
    assert_contains(log, "--transposeA N --alpha nan --beta nan --batch_count 2 --pointer_mode device\n");
    assert_contains(log, "M: '?', N: '?', batch_count: 2,");
}

TEST(log_lines, the_profile_does_not_wait_for_device_scalars)
{
    shoal_handle handle = logging_handle("4");
    struct call call = sample_of(GEMM, TYPE_D, PLAIN).call;
    call.alpha = call.beta = on_device(call.alpha, sizeof(double));
    assert_success(shoal_set_pointer_mode(handle, shoal_pointer_mode_device));
    const long waits = cpu_wait_count();
    assert_contains(log_of(handle, call), "shoal_dgemm");
    assert_int_equal(cpu_wait_count(), waits);
}
#endif
