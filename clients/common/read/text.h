/* Helpers for strings. A blank is a space or a tab. */
#pragma once

#include <stdbool.h>
#include <string.h>

const char *skip_blanks(const char *text);
char *trim(char *text);
/* If the text ends so, removes that end. */
bool cut_suffix(char *text, const char *suffix);

static inline bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}
