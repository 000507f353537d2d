/* What every suite needs. A suite is one file, test_SUITE.c, and one add_suite() line in CMakeLists.txt:
 *
 *     TEST(handle, starts_in_host_pointer_mode)
 *     {
 *         shoal_pointer_mode mode;
 *         assert_success(shoal_get_pointer_mode(new_handle(), &mode));
 *         assert_int_equal(mode, shoal_pointer_mode_host);
 *     }
 */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <shoal/shoal.h>

/* The library has a fail() of its own; fail_msg() is built on cmocka's. */
#undef fail
#undef fail_msg
#define fail_msg(...) fail_at(__FILE__, __LINE__, __VA_ARGS__)

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

#define TEST(suite, name)                                          \
    static void suite##_##name(void);                              \
    __attribute__((constructor)) static void register_##name(void) \
    {                                                              \
        register_test(#suite, #suite "." #name, suite##_##name);   \
    }                                                              \
    static void suite##_##name(void)

#define assert_status(call, expected) check_status(call, expected, #call, __FILE__, __LINE__)
#define assert_success(call) assert_status(call, shoal_status_success)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

/* These last until the test ends, however it ends. */
void *new_memory(size_t bytes); /* zeroed */
const char *text_of(const char *format, ...) __attribute__((format(printf, 1, 2)));
shoal_handle new_handle(void);
void *on_device(const void *host, size_t bytes); /* a copy */
const char *temporary_path(const char *name);    /* in an empty folder of the test's own */

#define ON_DEVICE(type, ...) ((type *)on_device((type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__})))

/* Waits for the device, then copies. */
void from_device(void *host, const void *device, size_t bytes);

/* Calls release(resource) when the test ends, the latest first. */
void defer(void (*release)(void *), void *resource);

bool backend_is_cpu(void);

enum { MAX_TEST_THREADS = 16 };

/* What the command line asks of the suites that run many trials. */
extern struct test_options {
    const char *kernel;   /* a pattern for the kernels to force */
    const char *amd_code; /* a folder of listings to interpret, or null */
    int shard, shards;
    int threads;
    long cases;    /* of the random suite */
    uint64_t seed; /* of its first case */
    bool brief;    /* few trials for each kernel, all isolated: for a slow checker to watch */
    bool verbose;  /* print each trial before it runs */
} test_options;

/* Whether this process is the one to run the work with that number. */
bool in_shard(long number);

void register_test(const char *suite, const char *name, void (*body)(void));
void check_status(shoal_status status, shoal_status expected, const char *call, const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);
_Noreturn void fail_at(const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
