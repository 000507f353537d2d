/* Assertions, and resources that end with their test. */
#include "harness/harness.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/backend.h"
#include "harness/runner.h"

void fail_at(const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    _fail(file, line);
    abort();
}

void check_status(shoal_status status, shoal_status expected, const char *call, const char *file, int line)
{
    if (status == expected) return;
    fail_at(file, line, "%s\ngave %s, not %s; the last error is \"%s\"", call, shoal_status_to_string(status),
            shoal_status_to_string(expected), shoal_last_error());
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (!text || !strstr(text, part)) fail_at(file, line, "no \"%s\" in \"%s\"", part, text ? text : "");
}

static struct deferred {
    void (*release)(void *);
    void *resource;
    struct deferred *earlier;
} * latest;

void defer(void (*release)(void *), void *resource)
{
    struct deferred *deferred = malloc(sizeof *deferred);
    assert_non_null(deferred);
    *deferred = (struct deferred){release, resource, latest};
    latest = deferred;
}

void release_deferred(void)
{
    while (latest) {
        const struct deferred deferred = *latest;
        free(latest);
        latest = deferred.earlier;
        deferred.release(deferred.resource);
    }
}

void *new_memory(size_t bytes)
{
    void *memory = calloc(1, bytes);
    if (!memory) fail_msg("no memory for %zu bytes", bytes);
    defer(free, memory);
    return memory;
}

const char *text_of(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    assert_true(length >= 0);
    defer(free, text);
    return text;
}

static void release_handle(void *handle)
{
    assert_success(shoal_destroy_handle(handle));
}

shoal_handle new_handle(void)
{
    shoal_handle handle = NULL;
    assert_success(shoal_create_handle(&handle));
    defer(release_handle, handle);
    return handle;
}

static void release_device_memory(void *memory)
{
    assert_success(backend_free(memory));
}

void *on_device(const void *host, size_t bytes)
{
    void *device = NULL;
    assert_success(backend_malloc(&device, bytes));
    defer(release_device_memory, device);
    assert_success(backend_copy(device, bytes, host, bytes, bytes, 1, NULL));
    assert_success(backend_synchronize(NULL));
    return device;
}

void from_device(void *host, const void *device, size_t bytes)
{
    assert_success(backend_synchronize_device());
    assert_success(backend_copy(host, bytes, device, bytes, bytes, 1, NULL));
    assert_success(backend_synchronize(NULL));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static char *temporary_folder;

static void release_folder(void *folder)
{
    enum { OPEN_FOLDERS = 8 };
    nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    free(folder);
    temporary_folder = NULL;
}

const char *temporary_path(const char *name)
{
    if (!temporary_folder) {
        temporary_folder = strdup(P_tmpdir "/shoal-tests-XXXXXX");
        assert_non_null(mkdtemp(temporary_folder));
        defer(release_folder, temporary_folder);
    }
    return text_of("%s/%s", temporary_folder, name);
}

bool backend_is_cpu(void)
{
    return strcmp(backend_name(), "cpu") == 0;
}

bool in_shard(long number)
{
    return number % test_options.shards == test_options.shard - 1;
}
