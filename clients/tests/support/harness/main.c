/* Runs the tests whose names match the command line. */
#include <fnmatch.h>
#include <getopt.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "amd/interpreter.h"
#include "harness/harness.h"
#include "harness/runner.h"

static const char usage[] =
    "usage: shoal-tests [OPTION]... [SUITE | PATTERN]...\n"
    "Runs whole suites, or the tests that match a pattern such as 'values.*nan*'.\n"
    "  --list            print the tests' names and run nothing\n"
    "  --kernel PATTERN  force only these kernels, such as 'dtrsm_*'\n"
    "  --amd-code DIR    on cpu, interpret the machine code in DIR, and force no other kernel\n"
    "  --cases N         how many random calls to make\n"
    "  --seed N          the number of the first random call\n"
    "  --shard I/N       run the I-th of N shares of the trials\n"
    "  --threads N       make trials in N threads, at most 16 (the default on a GPU)\n"
    "  --brief           few trials a kernel, each operand in an allocation of its own\n"
    "  --verbose         print each trial before it runs\n";

struct test_options test_options = {.kernel = "*", .shard = 1, .shards = 1, .cases = 1000};

enum { MAX_TESTS = 2048 };
static struct test {
    const char *suite, *name;
    void (*body)(void);
} tests[MAX_TESTS];
static int test_count;

void register_test(const char *suite, const char *name, void (*body)(void))
{
    if (test_count == MAX_TESTS) abort();
    tests[test_count++] = (struct test){suite, name, body};
}

static const int crashes[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE};
static struct sigaction original_actions[COUNT_OF(crashes)];

static void run_body(void **state)
{
    /* cmocka would jump out of a crash, which cannot be done from another thread or from a fibre. */
    for (int i = 0; i < COUNT_OF(crashes); i++)
        sigaction(crashes[i], &original_actions[i], NULL);
#ifdef SHOAL_BACKEND_CPU
    interpret_amd_code(test_options.amd_code);
#endif
    const struct test *test = *state;
    test->body();
}

static int end_test(void **state)
{
    (void)state;
    release_deferred();
    return 0;
}

static bool is_chosen(const struct test *test, char **patterns)
{
    if (!*patterns) return true;
    for (; *patterns; patterns++)
        if (strcmp(*patterns, test->suite) == 0 || fnmatch(*patterns, test->name, 0) == 0) return true;
    return false;
}

static bool read_options(int argc, char **argv, bool *list)
{
    static const struct option known[] = {
        {"list", no_argument, NULL, 'l'},           {"kernel", required_argument, NULL, 'k'},
        {"amd-code", required_argument, NULL, 'a'}, {"cases", required_argument, NULL, 'c'},
        {"seed", required_argument, NULL, 's'},     {"shard", required_argument, NULL, 'h'},
        {"brief", no_argument, NULL, 'b'},          {"verbose", no_argument, NULL, 'v'},
        {"threads", required_argument, NULL, 't'},  {0}};
    struct test_options *options = &test_options;
    options->threads = backend_is_cpu() ? 1 : MAX_TEST_THREADS;
    for (int option; (option = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        char *rest = "";
        switch (option) {
        case 'l': *list = true; break;
        case 'k': options->kernel = optarg; break;
        case 'a': options->amd_code = optarg; break;
        case 'c': options->cases = strtol(optarg, &rest, 10); break;
        case 's': options->seed = strtoull(optarg, &rest, 10); break;
        case 'h':
            options->shard = (int)strtol(optarg, &rest, 10);
            options->shards = *rest == '/' ? (int)strtol(rest + 1, &rest, 10) : 0;
            break;
        case 't': options->threads = (int)strtol(optarg, &rest, 10); break;
        case 'b': options->brief = true; break;
        case 'v': options->verbose = true; break;
        default: return false;
        }
        if (*rest) return false;
    }
    return (!options->amd_code || backend_is_cpu()) && options->cases > 0 && options->threads > 0 &&
           options->threads <= MAX_TEST_THREADS && options->shard >= 1 && options->shard <= options->shards;
}

int main(int argc, char **argv)
{
    bool list = false;
    if (!read_options(argc, argv, &list)) {
        fputs(usage, stderr);
        return EXIT_FAILURE;
    }
    for (int i = 0; i < COUNT_OF(crashes); i++)
        sigaction(crashes[i], NULL, &original_actions[i]);

    static struct CMUnitTest chosen[MAX_TESTS];
    size_t count = 0;
    for (struct test *test = tests; test < tests + test_count; test++) {
        if (!is_chosen(test, argv + optind)) continue;
        if (list) puts(test->name);
        chosen[count++] = (struct CMUnitTest){test->name, run_body, NULL, end_test, test};
    }
    if (count == 0) {
        fputs("shoal-tests: no test has such a name; --list shows them\n", stderr);
        return EXIT_FAILURE;
    }
    return list || _cmocka_run_group_tests("shoal", chosen, count, NULL, NULL) == 0 ? EXIT_SUCCESS
                                                                                    : EXIT_FAILURE;
}
