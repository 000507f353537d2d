#include "harness/process.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/harness.h"

struct variable {
    char *name, *value;
};

static void restore_variable(void *saved)
{
    struct variable *variable = saved;
    if (variable->value)
        setenv(variable->name, variable->value, 1);
    else
        unsetenv(variable->name);
    free(variable->name);
    free(variable->value);
    free(variable);
}

void set_variable(const char *name, const char *value)
{
    struct variable *saved = malloc(sizeof *saved);
    const char *before = getenv(name);
    assert_non_null(saved);
    *saved = (struct variable){strdup(name), before ? strdup(before) : NULL};
    defer(restore_variable, saved);
    assert_int_equal(setenv(name, value, 1), 0);
}

const char *file_of(const char *name, const char *text)
{
    const char *path = temporary_path(name);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
    return path;
}

const char *read_text(const char *path)
{
    FILE *file = fopen(path, "r");
    if (!file) return "";
    char *text = NULL;
    size_t capacity = 0;
    const bool empty = getdelim(&text, &capacity, '\0', file) < 0;
    fclose(file);
    defer(free, text);
    return empty ? "" : text;
}

int occurrences(const char *text, const char *part)
{
    int count = 0;
    for (const char *at = text, *end = text + strlen(text); (at = memmem(at, end - at, part, strlen(part)));
         at++)
        count++;
    return count;
}

static int caught = -1, original;

static void restore_output(void *unused)
{
    (void)unused;
    if (caught < 0) return;
    fflush(NULL);
    dup2(original, caught);
    close(original);
    caught = -1;
}

void catch_output(int descriptor)
{
    const int file = open(temporary_path("output"), O_WRONLY | O_CREAT | O_TRUNC | O_APPEND, 0600);
    assert_true(file >= 0);
    fflush(NULL);
    caught = descriptor;
    original = dup(caught);
    dup2(file, caught);
    close(file);
    defer(restore_output, NULL);
}

const char *caught_output(void)
{
    restore_output(NULL);
    return read_text(temporary_path("output"));
}

int start_child(void (*body)(void))
{
    fflush(NULL);
    const pid_t child = fork();
    assert_true(child >= 0);
    if (child > 0) return child;
    setenv("CMOCKA_TEST_ABORT", "1", 1); /* or a failure would go on to the parent's other tests */
    body();
    exit(EXIT_SUCCESS);
}

int wait_for_child(int child)
{
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}
