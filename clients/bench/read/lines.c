#include "read/lines.h"

#include <string.h>

#include "api/error.h"

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

static void skip_line_feed(FILE *file)
{
    const int next = getc_unlocked(file);
    if (next != '\n') ungetc(next, file);
}

bool next_line(struct lines *lines)
{
    if (lines->held) {
        lines->held = false;
        return true;
    }
    if (lines->binary) return false;

    size_t length = 0;
    int c;
    lines->too_long = false;
    while ((c = getc_unlocked(lines->file)) > 0 && c != '\n' && c != '\r') {
        if (length < MAX_LINE)
            lines->text[length++] = (char)c;
        else
            lines->too_long = true;
    }
    if (c == '\r') skip_line_feed(lines->file);
    lines->text[length] = '\0';
    lines->binary = c == '\0';
    lines->number++;

    /* On any line, because files are joined with cat. */
    if (starts_with(lines->text, BYTE_ORDER_MARK)) {
        length -= strlen(BYTE_ORDER_MARK);
        memmove(lines->text, lines->text + strlen(BYTE_ORDER_MARK), length + 1);
    }
    lines->length = length;
    return !lines->binary && (c != EOF || length > 0);
}

shoal_status check_end(const struct lines *lines, const char *name)
{
    if (ferror(lines->file)) return fail(shoal_status_invalid_value, "%s: %m", name);
    if (lines->binary)
        return fail(shoal_status_invalid_value, "%s:%ld: a NUL byte: the file must be UTF-8 text", name,
                    lines->number);
    return shoal_status_success;
}

const char *skip_blanks(const char *text)
{
    while (*text == ' ' || *text == '\t')
        text++;
    return text;
}

char *trim(char *text)
{
    text += skip_blanks(text) - text;
    char *end = text + strlen(text);
    while (end > text && (end[-1] == ' ' || end[-1] == '\t'))
        *--end = '\0';
    return text;
}

bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

bool cut_suffix(char *text, const char *suffix)
{
    const size_t length = strlen(text), cut = strlen(suffix);
    if (length < cut || strcmp(text + length - cut, suffix) != 0) return false;
    text[length - cut] = '\0';
    return true;
}
