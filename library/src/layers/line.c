#include "layers/line.h"

#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void clear_line(struct line *line)
{
    line->length = 0;
    line->text[0] = '\0';
}

void append(struct line *line, const char *format, ...)
{
    char *end = line->text + line->length;
    va_list values;
    va_start(values, format);
    vsnprintf(end, sizeof line->text - line->length, format, values);
    va_end(values);
    line->length += strlen(end);
}

void append_text(struct line *line, const char *text)
{
    for (; *text && line->length < sizeof line->text - 1; text++)
        line->text[line->length++] = *text;
    line->text[line->length] = '\0';
}

/* A reader may round to a float directly or by way of a double, and the two can differ. */
static bool reads_back(const char *text, double value, bool is_float)
{
    const double read = strtod(text, NULL);
    return is_float ? (float)read == (float)value && strtof(text, NULL) == (float)value : read == value;
}

void append_real(struct line *line, double value, bool is_float)
{
    char text[32] = "nan";
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), callers = uselocale(plain);
    for (int digits = FLT_DIG; digits <= DBL_DECIMAL_DIG && !isnan(value); digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (reads_back(text, value, is_float)) break;
    }
    uselocale(callers);
    if (plain) freelocale(plain);
    append_text(line, text);
}

void append_shell_word(struct line *line, const char *text)
{
    static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789/._-+";
    const char *quote = *text && !text[strspn(text, plain)] ? "" : "'";
    append_text(line, quote);
    for (; *text; text++)
        append(line, *text == '\'' ? "'\\%c'" : "%c", *text);
    append_text(line, quote);
}

void append_yaml_string(struct line *line, const char *text)
{
    append(line, "\"");
    for (; *text; text++)
        append(line, *text == '"' || *text == '\\' ? "\\%c" : "%c", *text);
    append(line, "\"");
}
