#include "read/size_heading.h"

#include <ctype.h>
#include <string.h>

#include "read/text.h"

enum { MAX_HEADING = 64 };

/* The first `length` bytes in lower case, without those in `dropped`. */
static void squeeze(const char *cell, size_t length, const char *dropped, char text[MAX_HEADING])
{
    size_t kept = 0;
    for (size_t i = 0; i < length && kept < MAX_HEADING - 1; i++)
        if (!strchr(dropped, cell[i])) text[kept++] = (char)tolower((unsigned char)cell[i]);
    text[kept] = '\0';
}

static enum size_column column_named(const char *cell, size_t length)
{
    char name[MAX_HEADING];
    squeeze(cell, length, " \t_-#", name);
    if (starts_with(name, "ldd") && strlen(name) == 4) memmove(name + 1, name + 2, 3);
    return strcmp(name, "ldx") == 0 ? SIZE_LDC : find_size_column(name);
}

/* Text in brackets that cannot change what the numbers mean: an index, or a unit that counts elements. */
static bool is_harmless(const char *remark)
{
    static const char *const words[] = {"", "i", "j", "elements", "entries", "rows", "columns", "cols"};
    char word[MAX_HEADING];
    squeeze(remark, strlen(remark), " ()[]", word);
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (strcmp(word, words[i]) == 0) return true;
    return false;
}

enum size_column heading(const char *cell)
{
    const size_t length = strcspn(cell, "([");
    return is_harmless(cell + length) ? column_named(cell, length) : SIZE_COLUMNS;
}

/* A single letter counts only as the whole name: "k (bytes)" and "k:" may mean k, but "k_means" does not. */
enum size_column resembled_column(const char *cell)
{
    char letters[MAX_HEADING];
    size_t count = 0;
    for (const char *next = cell; *next && !strchr("([", *next) && count < MAX_HEADING; next++)
        if (isalnum((unsigned char)*next)) letters[count++] = *next;
    enum size_column column = column_named(letters, count);

    for (const char *word = cell; *word && column == SIZE_COLUMNS; word += count + (word[count] != '\0')) {
        for (count = 0; isalpha((unsigned char)word[count]);)
            count++;
        if (count > 1) column = column_named(word, count);
    }
    return column;
}
