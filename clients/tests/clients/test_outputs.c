/* What shoal-bench and shoal-tune do to the files that they write. */
#include <string.h>

#include "bench_support.h"

/* Each command ends with the flag that names its output. */
static const struct tool {
    const char *command, *replay, *text; /* `text` is in what it writes */
    int refusal;                         /* the status for a mistake in the command */
} TOOLS[] = {
    {"shoal-bench -f ger -m 4 -n 4 -i 1 --csv", "shoal-bench -i 1 --replay", "\nger,f32_r,", 255},
    {"shoal-tune --shape '-f ger -m 4 -n 4' -o", "shoal-tune --megabytes 0.01", "\nger s fixed ", 1},
};

static const char *contents_of(const char *name)
{
    return read_text(temporary_path(name));
}

static void assert_files(const char *names)
{
    assert_string_equal(run_command("ls -A | grep -v '^std' | xargs").out, text_of("%s\n", names));
}

/* The messages go through a pipe, which the limit does not touch. */
static void assert_fails_at_limit(int blocks, const char *command, const char *path)
{
    const char *out =
        run_command("(ulimit -f %d; %s %s; echo status $?) 2>&1 | cat", blocks, command, path).out;
    assert_contains(out, text_of("cannot write %s: File too large", path));
    assert_contains(out, "status 1\n");
}

TEST(outputs, a_failed_write_keeps_the_old_file_and_makes_no_new_one)
{
    file_of("old", "what was there\n");
    for (const struct tool *tool = TOOLS; tool < TOOLS + COUNT_OF(TOOLS); tool++) {
        assert_fails_at_limit(0, tool->command, "old");
        assert_fails_at_limit(0, tool->command, "new");
    }
    assert_fails_at_limit(1, "shoal-bench -f ger -m 1..20..1 -n 1 -i 1 --csv", "old");
    assert_fails_at_limit(0, "shoal-tune --shape '-f ger -m 4 -n 4' --timings", "new");
    assert_string_equal(contents_of("old"), "what was there\n");
    assert_files("old");
}

TEST(outputs, a_run_without_results_makes_no_file)
{
    assert_contains(run_command("shoal-tune --variant none -o table --timings times").err, "nothing to time");
    assert_contains(run_command("shoal-bench -f ger -m 2000000 -n 2000000 --csv table").err,
                    "table is not written");
    assert_contains(run_command("shoal-bench -f ger --dry-run --csv table").err, "table is not written");
    assert_files("");
}

TEST(outputs, a_full_device_gives_a_message_and_a_failing_status)
{
    for (const struct tool *tool = TOOLS; tool < TOOLS + COUNT_OF(TOOLS); tool++) {
        for (int i = 0; i < 2; i++) {
            const struct bench_run run =
                run_command("%s %s", tool->command, i ? "/dev/full" : "/dev/stdout > /dev/full");
            assert_contains(run.err, "No space left");
            assert_int_equal(run.status, 1);
        }
    }
    assert_int_equal(run_command("shoal-tune --variants > /dev/full").status, 1);
    assert_int_equal(run_command("shoal-tune --shape '-f ger -m 4 -n 4' > /dev/full").status, 1);
}

TEST(outputs, links_and_modes_are_kept)
{
    for (const struct tool *tool = TOOLS; tool < TOOLS + COUNT_OF(TOOLS); tool++) {
        run_command(
            "rm -rf d; mkdir d; echo old > d/old; chmod 604 d/old; ln -s old d/link; ln -s new d/dangling");
        assert_int_equal(
            run_command("umask 027; %s d/link && %s d/dangling", tool->command, tool->command).status, 0);
        assert_contains(contents_of("d/old"), tool->text);
        assert_contains(contents_of("d/new"), tool->text);
        assert_string_equal(run_command("cd d; stat -c %%A $(ls -A) | xargs").out,
                            "lrwxrwxrwx lrwxrwxrwx -rw-r----- -rw----r--\n");
    }
}

TEST(outputs, devices_pipes_and_descriptors_are_written_to)
{
    for (const struct tool *tool = TOOLS; tool < TOOLS + COUNT_OF(TOOLS); tool++) {
        assert_int_equal(run_command("%s /dev/null && test -c /dev/null", tool->command).status, 0);
        assert_contains(run_command("%s /dev/stdout | cat", tool->command).out, tool->text);
        assert_contains(
            run_command("rm -f pipe; mkfifo pipe; %s pipe > /dev/null & cat pipe; wait", tool->command).out,
            tool->text);
        assert_contains(
            run_command("exec 3> gone 4< gone; rm gone; %s /dev/fd/3 > /dev/null; cat <&4", tool->command)
                .out,
            tool->text);

        const char *out = run_command("echo before; %s /dev/stdout; echo after", tool->command).out;
        assert_contains(out, "before\n");
        assert_contains(out, tool->text);
        assert_contains(out, "\nafter\n");
    }
}

TEST(outputs, one_that_cannot_be_written_is_refused_before_the_run)
{
    run_command("mkdir folder; ln -s loop loop; echo old > locked; chmod 444 locked");
    static const char *const paths[] = {"folder", "loop", "absent/file", "''", "locked"};
    for (const struct tool *tool = TOOLS; tool < TOOLS + COUNT_OF(TOOLS); tool++)
        for (int i = 0; i < COUNT_OF(paths) - (geteuid() == 0); i++) { /* nothing is locked to root */
            const struct bench_run run = run_command("%s %s", tool->command, paths[i]);
            assert_contains(run.err, "cannot write");
            assert_int_equal(run.status, tool->refusal);
            assert_int_equal(occurrences(run.err, "\n") + occurrences(run.out, "\n"),
                             tool->refusal == 1 ? 1 : 2);
        }
}

static void assert_refused(int status, const char *command)
{
    const struct bench_run run = run_command("%s", command);
    if (run.status != status || !strstr(run.err, "one of the inputs"))
        fail_msg("status %d from %s\n%s", run.status, command, run.err);
}

TEST(outputs, an_input_is_never_written_to)
{
    file_of("log", "shoal-bench -f ger_vbatched --sizes sizes\nshoal-bench -f ger_vbatched --sizes bad\n");
    file_of("sizes", "m,n\n2,3\n");
    file_of("bad", "m,n\n2,x\n");
    file_of("table", "shoal-tuning 1\n");
    file_of("times", "shoal-timings 1: Another card\n");
    run_command("mkdir d; ln -s log soft; ln log hard");
    const char *before = run_command("cat log sizes bad table times").out;
    assert_int_equal(occurrences(before, "\n"), 8);

    static const char *const spellings[] = {"log",  "./d/../log", "\"$PWD/log\"", "soft",
                                            "hard", "sizes",      "bad"};
    for (const struct tool *tool = TOOLS; tool < TOOLS + COUNT_OF(TOOLS); tool++) {
        const char *flag = strrchr(tool->command, ' ');
        for (int i = 0; i < COUNT_OF(spellings); i++)
            assert_refused(tool->refusal, text_of("%s log%s %s", tool->replay, flag, spellings[i]));
        assert_refused(tool->refusal, text_of("%s -%s log < log", tool->replay, flag));
        assert_refused(tool->refusal, text_of("%s log >> log", tool->replay));
        assert_refused(tool->refusal, text_of("SHOAL_LAYER=2 SHOAL_LOG_PATH=soft %s log", tool->replay));
    }
    assert_refused(255, "shoal-bench -f ger_vbatched --sizes sizes --csv ./sizes");
    assert_refused(255, "SHOAL_TUNING_FILE=table shoal-bench -f ger --csv ./table");
    assert_refused(1, "shoal-tune --shape '-f ger_vbatched --sizes sizes' -o ./sizes");
    assert_refused(1, "shoal-tune log --timings hard");
    assert_refused(1, "shoal-tune --timings times -o ./times");
    assert_refused(1, "shoal-tune --timings new -o d/../new");
    assert_string_equal(run_command("cat log sizes bad table times").out, before);
    assert_files("bad d hard log sizes soft table times");
}
