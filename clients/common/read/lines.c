#include "read/lines.h"

#include <string.h>

#include "base/error.h"

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

/* The next byte, which stays unread, or EOF. */
static int peek(struct lines *lines)
{
    if (lines->taken == lines->filled) {
        lines->taken = 0;
        lines->filled = fread(lines->buffer, 1, BUFSIZ, lines->file);
        lines->buffer[lines->filled] = '\0';
    }
    return lines->filled ? (unsigned char)lines->buffer[lines->taken] : EOF;
}

/* Reads up to a line's end, and returns the byte that ends it. */
static int read_text(struct lines *lines)
{
    size_t length = 0;
    int next;
    while ((next = peek(lines)) > 0 && next != '\n' && next != '\r') {
        const char *run = lines->buffer + lines->taken;
        const size_t count = strcspn(run, "\r\n"),
                     kept = count < MAX_LINE - length ? count : MAX_LINE - length;
        memcpy(lines->text + length, run, kept);
        length += kept;
        lines->taken += count;
        lines->too_long |= kept < count;
    }
    lines->text[length] = '\0';
    return next;
}

bool next_line(struct lines *lines)
{
    if (lines->held) {
        lines->held = false;
        return true;
    }
    if (lines->binary) return false;

    lines->too_long = false;
    const int end = read_text(lines);
    if (end != EOF) lines->taken++;
    if (end == '\r' && peek(lines) == '\n') lines->taken++;
    lines->binary = end == '\0';
    lines->unended = end == EOF;
    lines->number++;

    /* On any line, because files are joined with cat. */
    const char *rest = lines->text + strlen(BYTE_ORDER_MARK);
    if (starts_with(lines->text, BYTE_ORDER_MARK)) memmove(lines->text, rest, strlen(rest) + 1);
    return !lines->binary && (end != EOF || lines->text[0]);
}

shoal_status check_end(const struct lines *lines, const char *name)
{
    if (ferror(lines->file)) return fail(shoal_status_invalid_value, "%s: %m", name);
    if (lines->binary)
        return fail(shoal_status_invalid_value, "%s:%ld: a NUL byte: the file must be UTF-8 text", name,
                    lines->number);
    return shoal_status_success;
}
