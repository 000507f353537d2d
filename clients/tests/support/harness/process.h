/* A test's surroundings: variables, files, stderr and child processes. All is undone when the test ends. */
#pragma once

#include <unistd.h>

void set_variable(const char *name, const char *value);

/* Writes a file in the test's folder, and returns its path. */
const char *file_of(const char *name, const char *text);
/* The whole file, or "" if there is none. */
const char *read_text(const char *path);
int occurrences(const char *text, const char *part);

/* What is written to the descriptor between the two is the result of the second. */
void catch_output(int descriptor);
const char *caught_output(void);
#define catch_stderr() catch_output(STDERR_FILENO)
#define caught_stderr() caught_output()

/* A child ends as a program does, with its exit handlers. wait_for_child gives its status from waitpid. */
int start_child(void (*body)(void));
int wait_for_child(int child);
