/* Where the logs go, and what they survive. */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/harness.h"
#include "harness/process.h"
#include "harness/sample_calls.h"
#include "layers/profile.h"

enum { CALLS = 500, THREADS = 8 };

static const char trace_line[] = "shoal_dtrsv,U,N,U,0,0,1,0,1,atomics_not_allowed\n";
static const char bench_line[] =
    "shoal-bench -f trsv -r f64_r --uplo U --transposeA N --diag U -n 0 --lda 1 --incx 1\n";

static shoal_status make_call(shoal_handle handle)
{
    return shoal_dtrsv(handle, shoal_fill_upper, shoal_operation_none, shoal_diagonal_unit, 0, NULL, 1, NULL,
                       1);
}

static const char *log_to(const char *layers, const char *name)
{
    const char *path = temporary_path(name);
    set_variable("SHOAL_LAYER", layers);
    set_variable("SHOAL_LOG_PATH", path);
    return path;
}

TEST(log_files, a_layers_own_path_wins_over_the_common_one)
{
    const char *common = log_to("7", "common"), *bench = temporary_path("bench"),
               *profile = temporary_path("profile");
    set_variable("SHOAL_LOG_BENCH_PATH", bench);
    set_variable("SHOAL_LOG_PROFILE_PATH", profile);
    assert_success(make_call(new_handle()));
    write_profiles();
    assert_contains(read_text(common), trace_line);
    assert_int_equal(occurrences(read_text(common), "trsv"), 1);
    assert_string_equal(read_text(bench), bench_line);
    assert_contains(read_text(profile), "call_count: 1 }\n");
}

TEST(log_files, a_path_can_hold_the_process_and_the_rank)
{
    char name[64];
    snprintf(name, sizeof name, "100%%-%d.12", (int)getpid());
    log_to("2", "100%-%i.%r");
    set_variable("OMPI_COMM_WORLD_RANK", "12");
    assert_success(make_call(new_handle()));
    assert_string_equal(read_text(temporary_path(name)), bench_line);
}

TEST(log_files, a_new_handle_appends_and_brings_back_a_removed_file)
{
    const char *path = log_to("2", "log");
    shoal_handle first = new_handle();
    assert_success(make_call(first));
    assert_success(make_call(new_handle()));
    assert_int_equal(occurrences(read_text(path), bench_line), 2);
    assert_int_equal(unlink(path), 0);
    new_handle();
    assert_success(make_call(first));
    assert_string_equal(read_text(path), bench_line);
}

static void expect_one_message(const char *path, const char *cause)
{
    set_variable("SHOAL_LAYER", "7");
    set_variable("SHOAL_LOG_PATH", path);
    const struct sample sample = sample_of(TRSM, TYPE_D, VBATCHED);
    catch_stderr();
    for (int i = 0; i < 3; i++)
        assert_success(invoke(new_handle(), &sample.call));
    write_profiles();
    const char *message = caught_stderr();
    assert_int_equal(occurrences(message, "\n"), 1);
    assert_contains(message, path);
    assert_contains(message, cause);
    assert_false(is_untouched(&sample, 1));
}

TEST(log_files, an_unwritable_path_costs_one_message)
{
    expect_one_message(temporary_path("missing/log"), "No such file");
}

TEST(log_files, a_full_disk_costs_one_message)
{
    expect_one_message("/dev/full", "No space left");
}

/* Two handles, used in turn. */
static void *make_calls(void *failures)
{
    shoal_handle handles[2] = {NULL, NULL};
    shoal_create_handle(&handles[0]);
    shoal_create_handle(&handles[1]);
    for (int i = 0; i < CALLS; i++)
        *(int *)failures += make_call(handles[i % 2]) != shoal_status_success;
    shoal_destroy_handle(handles[0]);
    shoal_destroy_handle(handles[1]);
    return NULL;
}

static void assert_whole_lines(const char *log, int writers, int profile_lines)
{
    assert_int_equal(occurrences(log, trace_line), writers * CALLS);
    assert_int_equal(occurrences(log, bench_line), writers * CALLS);
    assert_int_equal(occurrences(log, "_handle,atomics_not_allowed\n"), writers * 4);
    assert_int_equal(occurrences(log, "\n"), writers * (2 * CALLS + 4) + profile_lines);
    assert_int_equal(occurrences(log, "\nshoal"), writers * (2 * CALLS + 4) - 1);
}

TEST(log_files, eight_threads_share_one)
{
    const char *path = log_to("7", "log");
    pthread_t threads[THREADS];
    int failures[THREADS] = {0};
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, make_calls, &failures[i]), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    write_profiles();
    assert_memory_equal(failures, (int[THREADS]){0}, sizeof failures);
    assert_whole_lines(read_text(path), THREADS, 1);
    assert_contains(read_text(path), "call_count: 4000 }\n");
}

/* A GPU runtime that has been started does not survive a fork. */
#ifdef SHOAL_BACKEND_CPU
static void run_program(void)
{
    int failures = 0;
    make_calls(&failures);
    assert_int_equal(failures, 0);
}

TEST(log_files, two_processes_share_one)
{
    const char *path = log_to("7", "log");
    const int first = start_child(run_program), second = start_child(run_program);
    assert_int_equal(wait_for_child(first), 0);
    assert_int_equal(wait_for_child(second), 0);
    assert_whole_lines(read_text(path), 2, 2);
    assert_int_equal(occurrences(read_text(path), "call_count: 500 }\n"), 2);
}

static void call_and_die(void)
{
    make_call(new_handle());
    raise(SIGKILL);
}

TEST(log_files, lines_survive_a_crash)
{
    const char *path = log_to("3", "log");
    assert_true(WIFSIGNALED(wait_for_child(start_child(call_and_die))));
    assert_contains(read_text(path), trace_line);
    assert_contains(read_text(path), bench_line);
}

static void run_program_at_exit(void)
{
    atexit(run_program);
}

TEST(log_files, a_profile_has_the_calls_of_exit_handlers_and_none_of_a_parent)
{
    const char *path = log_to("4", "log");
    assert_success(make_call(new_handle()));
    assert_int_equal(wait_for_child(start_child(run_program_at_exit)), 0);
    assert_contains(read_text(path), "call_count: 500 }\n");
    assert_int_equal(occurrences(read_text(path), "\n"), 1);
    write_profiles();
}
#endif

/* These run in children, and a GPU's runtime does not work in one. */
#ifdef SHOAL_BACKEND_CPU
static void make_many_calls(shoal_handle handle)
{
    for (int i = 0; i < CALLS; i++)
        assert_success(make_call(handle));
}

static void log_to_a_pipe_that_closes(void)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    set_variable("SHOAL_LOG_PATH", text_of("/dev/fd/%d", ends[1]));
    shoal_handle handle = new_handle();
    close(ends[0]);
    make_many_calls(handle);
    make_many_calls(new_handle());
}

static void log_to_stderr_that_closes(void)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    dup2(ends[1], STDERR_FILENO);
    close(ends[0]);
    unsetenv("SHOAL_LOG_PATH");
    set_variable("SHOAL_CHECK_NUMERICS", "not a number, which is worth a message");
    make_many_calls(new_handle());
}

static void log_past_the_limit(void)
{
    shoal_handle handle = new_handle();
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, 1000}), 0);
    make_many_calls(handle);
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    assert_false(sigismember(&blocked, SIGXFSZ));
}

static void assert_survives(void (*body)(void), int messages)
{
    log_to("2", "log");
    catch_stderr();
    const int status = wait_for_child(start_child(body));
    assert_int_equal(occurrences(caught_stderr(), "cannot write"), messages);
    assert_int_equal(status, 0);
}

TEST(log_files, a_closed_pipe_or_a_size_limit_costs_one_message_and_no_signal)
{
    assert_survives(log_to_a_pipe_that_closes, 1);
    assert_survives(log_past_the_limit, 1);
    assert_survives(log_to_stderr_that_closes, 0);
}

static shoal_handle parents_handle;

static void reuse_every_descriptor(void)
{
    closefrom(STDERR_FILENO + 1);
    for (int i = 0; i < 32; i++)
        assert_true(open(temporary_path("own"), O_WRONLY | O_CREAT | O_APPEND, 0600) >= 0);
    assert_success(make_call(parents_handle));
    assert_success(make_call(new_handle()));
    for (int file = STDERR_FILENO + 1; file <= STDERR_FILENO + 32; file++)
        assert_int_equal(write(file, "x", 1), 1);
}

TEST(log_files, a_child_that_reuses_the_descriptor_keeps_its_file_and_its_log)
{
    const char *log = log_to("2", "log");
    parents_handle = new_handle();
    assert_int_equal(wait_for_child(start_child(reuse_every_descriptor)), 0);
    assert_string_equal(read_text(temporary_path("own")), "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx");
    assert_int_equal(occurrences(read_text(log), bench_line), 2);
}
#endif
