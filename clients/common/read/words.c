#include "read/words.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

#include "base/error.h"

static bool ends_command(char c)
{
    return c == '\0' || c == '|' || c == ';' || c == '&' || c == ')' || c == '`';
}

static bool ends_word(char c)
{
    return c == ' ' || c == '\t' || c == '<' || c == '>' || ends_command(c);
}

/* The length of the operator in `2>&1`, `&>file`, `>> file` or `<file`; 0 at anything else. */
static size_t redirection_length(const char *text)
{
    const size_t descriptor = isdigit((unsigned char)*text) || *text == '&';
    const bool redirects = text[descriptor] == '<' || text[descriptor] == '>';
    return redirects ? descriptor + strspn(text + descriptor, "<>&") : 0;
}

/* Moves the word's characters to its start, without quotes and escapes. Returns their end, or null if a
 * quote stays open. */
static char *unquote(char **text)
{
    char *from = *text, *to = from, quote = '\0';
    for (; quote ? *from : !ends_word(*from); from++) {
        if (*from == quote)
            quote = '\0';
        else if (!quote && (*from == '\'' || *from == '"'))
            quote = *from;
        else if (*from == '\\' && from[1] && (!quote || (quote == '"' && strchr("\"\\$`", from[1]))))
            *to++ = *++from;
        else
            *to++ = *from;
    }
    *text = from;
    return quote ? NULL : to;
}

shoal_status split_words(char **text, struct words *words)
{
    char *ends[MAX_WORDS]; /* terminated at the end, since an operator may follow a word directly */
    bool is_target = false;
    words->count = 0;
    for (;;) {
        while (**text == ' ' || **text == '\t')
            ++*text;
        if (**text == '#') *text += strlen(*text);

        const size_t redirection = redirection_length(*text);
        if (redirection) {
            *text += redirection;
            is_target = true;
            continue;
        }
        if (ends_command(**text)) break;
        if (words->count == MAX_WORDS) return fail(shoal_status_invalid_value, "over %d words", MAX_WORDS);

        words->word[words->count] = *text;
        ends[words->count] = unquote(text);
        if (!ends[words->count]) return fail(shoal_status_invalid_value, "a quote is not closed");
        if (!is_target) words->count++;
        is_target = false;
    }
    if (**text) ++*text;
    for (int i = 0; i < words->count; i++)
        *ends[i] = '\0';
    return shoal_status_success;
}
