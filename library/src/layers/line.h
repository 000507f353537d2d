/* A line of text in the making. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What does not fit is cut off. There is room for any call with a path of PATH_MAX plain characters. */
struct line {
    size_t length;
    char text[8192];
};

void clear_line(struct line *line);
void append(struct line *line, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* For the bulk of a line: printf takes ten times as long over a word. */
void append_text(struct line *line, const char *text);

/* With as few digits as read back exactly as a float or a double, and a decimal point in any locale. */
void append_real(struct line *line, double value, bool is_float);

/* Quoted so that a shell, or a YAML parser, reads the same text back. */
void append_shell_word(struct line *line, const char *text);
void append_yaml_string(struct line *line, const char *text);
