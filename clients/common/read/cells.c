#include "read/cells.h"

#include <string.h>

/* A row on its way into `cells`. */
struct splitter {
    struct cells *cells;
    char separator;
    char *start, *end; /* of the cell being read */
    int count;
    bool quoted;
};

static struct splitter start_row(struct cells *cells, char separator)
{
    cells->count = 0;
    return (struct splitter){
        .cells = cells, .separator = separator, .start = cells->text, .end = cells->text};
}

static bool end_cell(struct splitter *splitter)
{
    *splitter->end++ = '\0';
    char *cell = trim(splitter->start);
    splitter->start = splitter->end;
    if (!*cell && (splitter->separator == ' ' || splitter->count == MAX_CELLS)) return true;
    if (splitter->count == MAX_CELLS) return false;
    splitter->cells->cell[splitter->count++] = cell;
    if (*cell) splitter->cells->count = splitter->count;
    return true;
}

static bool add_text(struct splitter *splitter, const char *text)
{
    if (strlen(text) > (size_t)(splitter->cells->text + MAX_LINE - splitter->end)) return false;
    for (; *text; text++) {
        *splitter->end = '\0';
        /* A quote in the middle of a cell is only a character, as in 3" pipe. */
        if (*text == '"' && splitter->quoted && text[1] == '"')
            *splitter->end++ = *++text;
        else if (*text == '"' && (splitter->quoted || !*skip_blanks(splitter->start)))
            splitter->quoted = !splitter->quoted;
        else if (splitter->quoted ||
                 (*text != splitter->separator && (*text != '\t' || splitter->separator != ' ')))
            *splitter->end++ = *text;
        else if (!end_cell(splitter))
            return false;
    }
    return true;
}

bool split_cells(const char *row, char separator, struct cells *cells)
{
    struct splitter splitter = start_row(cells, separator);
    return add_text(&splitter, row) && !splitter.quoted && end_cell(&splitter);
}

bool read_cells(struct lines *lines, char separator, struct cells *cells)
{
    const long first = lines->number;
    struct splitter splitter = start_row(cells, separator);
    bool fits = add_text(&splitter, lines->text);
    while (fits && splitter.quoted && next_line(lines))
        fits = add_text(&splitter, " ") && add_text(&splitter, lines->text);
    if (splitter.quoted) lines->number = first; /* where the fault is */
    return fits && !splitter.quoted && end_cell(&splitter);
}
