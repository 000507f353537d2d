#include "read/size_file.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/error.h"
#include "out_of_memory.h"
#include "read/cells.h"
#include "read/size_heading.h"

struct table {
    struct size_table *sizes;
    int64_t capacity;
    char separator; /* 0 until the header is found */
    int width, places[SIZE_COLUMNS];
    long header_line;
    /* The last comment so far that could be the header, as numpy.savetxt writes it. */
    char commented_header[MAX_LINE + 1];
    struct lines lines;
    struct cells cells;
};

#define bad_line(table, line, format, ...) \
    fail(shoal_status_invalid_value, "%s:%ld: " format, (table)->sizes->path, line, __VA_ARGS__)
#define bad_row(table, format, ...) bad_line(table, (table)->lines.number, format, __VA_ARGS__)

static const char SEPARATORS[] = ",;\t| ";

/* The separator that makes the text a header, whose cells it leaves in `cells`; or 0. Between blanks every
 * word must be a heading, or a title with the word m or n would pass. */
static char split_header(const char *text, struct cells *cells)
{
    for (const char *separator = SEPARATORS; *separator; separator++) {
        if (!split_cells(text, *separator, cells)) continue;
        int known = 0, dimensions = 0;
        for (int i = 0; i < cells->count; i++) {
            known += heading(cells->cell[i]) < SIZE_COLUMNS;
            dimensions += heading(cells->cell[i]) <= SIZE_N;
        }
        if (dimensions > 0 && (*separator != ' ' || known == cells->count)) return *separator;
    }
    return 0;
}

/* To ignore a heading that was meant for a column would run another call than the file describes. */
static shoal_status pass_over_column(struct table *table, int place)
{
    const char *cell = table->cells.cell[place];
    const enum size_column meant = resembled_column(cell);
    if (meant < SIZE_COLUMNS && !table->sizes->has[meant])
        return bad_line(table, table->header_line,
                        "the column '%.40s' may mean %s: call it just %s, or something else", cell,
                        SIZE_COLUMN_NAMES[meant], SIZE_COLUMN_NAMES[meant]);
    char *list = table->sizes->unknown_columns, *end = list + strlen(list);
    const size_t room = sizeof table->sizes->unknown_columns - (size_t)(end - list);
    if (*cell)
        snprintf(end, room, "%s'%.40s'", *list ? ", " : "", cell);
    else
        snprintf(end, room, "%snumber %d", *list ? ", " : "", place + 1);
    return shoal_status_success;
}

static shoal_status take_header(struct table *table)
{
    table->width = table->cells.count;
    for (int i = 0; i < table->cells.count; i++) {
        const enum size_column column = heading(table->cells.cell[i]);
        if (column == SIZE_COLUMNS) continue;
        if (table->sizes->has[column])
            return bad_line(table, table->header_line, "the header names %s twice", table->cells.cell[i]);
        table->sizes->has[column] = true;
        table->places[column] = i;
    }
    for (int i = 0; i < table->cells.count; i++)
        if (heading(table->cells.cell[i]) == SIZE_COLUMNS) TRY(pass_over_column(table, i));
    return shoal_status_success;
}

/* savetxt copies its header as it is given, so the rows may have another separator. This line is their first.
 */
static shoal_status take_commented_header(struct table *table)
{
    table->separator = split_header(table->commented_header, &table->cells);
    TRY(take_header(table));
    for (const char *separator = SEPARATORS; *separator && !strchr(table->lines.text, table->separator);
         separator++)
        if (table->width > 1 && strchr(table->lines.text, *separator)) table->separator = *separator;
    table->lines.held = true;
    return shoal_status_success;
}

/* Lines above the header are titles. */
static shoal_status seek_header(struct table *table)
{
    table->separator = split_header(table->lines.text, &table->cells);
    if (table->separator) {
        table->header_line = table->lines.number;
        *table->commented_header = '\0';
        return take_header(table);
    }
    if (*table->commented_header && strpbrk(table->lines.text, "0123456789"))
        return take_commented_header(table);
    return shoal_status_success;
}

/* In 1.000 and 1,024 the mark may group thousands or start a fraction. */
static bool is_ambiguous(const char *cell)
{
    const char *digits = cell + (*cell == '-' || *cell == '+');
    const size_t before = strspn(digits, "0123456789");
    const char *mark = digits + before;
    return before >= 1 && before <= 3 && *digits != '0' && (*mark == '.' || *mark == ',') &&
           strspn(mark + 1, "0123456789") == 3 && !mark[4];
}

static shoal_status read_cell(const struct table *table, enum size_column column, int32_t *value)
{
    const char *name = SIZE_COLUMN_NAMES[column];
    const int place = table->places[column];
    const char *cell = place < table->cells.count ? table->cells.cell[place] : "";
    if (!*cell) return bad_row(table, "%s is missing", name);
    if (is_ambiguous(cell))
        return bad_row(table, "%s is '%s', which reads two ways: write it with digits only", name, cell);

    /* Spreadsheets write 16 as 16.0, 16,00 or 1.6E+01. */
    char number[32], *end;
    snprintf(number, sizeof number, "%s", cell);
    char *comma = strchr(number, ',');
    if (comma) *comma = '.';
    const double real = strtod(number, &end);
    if ((size_t)(end - number) != strlen(cell) || real != floor(real))
        return bad_row(table, "%s is '%.40s', but must be a whole number", name, cell);
    if (real > INT32_MAX || real < INT32_MIN)
        return bad_row(table, "%s is %s, which is beyond 32 bits", name, cell);
    *value = (int32_t)real;
    return shoal_status_success;
}

static shoal_status add_problem(struct table *table)
{
    struct size_table *sizes = table->sizes;
    if (sizes->count == table->capacity) {
        table->capacity = 2 * table->capacity + 64;
        struct problem_sizes *grown = reallocarray(sizes->problems, table->capacity, sizeof *grown);
        if (!grown) return out_of_memory();
        sizes->problems = grown;
    }
    struct problem_sizes *problem = &sizes->problems[sizes->count++];
    *problem = (struct problem_sizes){.line = table->lines.number};
    for (enum size_column column = 0; column < SIZE_COLUMNS; column++) {
        if (sizes->has[column]) TRY(read_cell(table, column, &problem->values[column]));
        if (problem->values[column] > sizes->largest[column])
            sizes->largest[column] = problem->values[column];
    }
    return shoal_status_success;
}

/* Whether the cells hold the header's columns in the header's places, and no others. */
static bool repeats_header(const struct table *table)
{
    int found = 0, expected = 0;
    for (enum size_column column = 0; column < SIZE_COLUMNS; column++) {
        if (!table->sizes->has[column]) continue;
        const int place = table->places[column];
        if (place >= table->cells.count || heading(table->cells.cell[place]) != column) return false;
        expected++;
    }
    for (int i = 0; i < table->cells.count; i++)
        found += heading(table->cells.cell[i]) < SIZE_COLUMNS;
    return found == expected;
}

/* The cell that marks a spreadsheet's row of sums, which would pass for one more problem; or null. */
static const char *total_label(const struct cells *cells)
{
    static const char *const labels[] = {"total",    "total:", "totals",  "grand total",
                                         "subtotal", "sum",    "average", "mean"};
    for (int i = 0; i < cells->count; i++)
        for (size_t j = 0; j < sizeof labels / sizeof *labels && isalpha((unsigned char)cells->cell[i][0]);
             j++)
            if (strcasecmp(cells->cell[i], labels[j]) == 0) return cells->cell[i];
    return NULL;
}

static shoal_status read_row(struct table *table)
{
    if (!read_cells(&table->lines, table->separator, &table->cells))
        return bad_row(table, "a quote is not closed, or the row has over %d cells", MAX_CELLS);
    if (table->cells.count == 0 || repeats_header(table)) return shoal_status_success;
    if (table->cells.count > table->width)
        return bad_row(table, "%d cells, but the header has %d", table->cells.count, table->width);
    const char *label = total_label(&table->cells);
    return label ? bad_row(table, "a row called '%s' may not be a problem: delete it or rename it", label)
                 : add_problem(table);
}

/* Not a row that starts with #1 or #REF!, nor a header that starts with a column #. */
static bool is_comment(const char *line)
{
    const char *text = skip_blanks(line);
    return text[0] == '#' && (!text[1] || text[1] == ' ' || text[1] == '#');
}

static shoal_status read_comment(struct table *table)
{
    const char *text = table->lines.text + strspn(table->lines.text, " \t#");
    if (!split_header(text, &table->cells)) return shoal_status_success;
    if (!table->separator) {
        table->header_line = table->lines.number;
        memcpy(table->commented_header, text, strlen(text) + 1);
    } else if (*table->commented_header && !repeats_header(table)) {
        return bad_row(table, "this header differs from that of line %ld", table->header_line);
    }
    return shoal_status_success;
}

/* Text that is pasted from a page or a spreadsheet may have no-break spaces where it shows blanks. */
static void replace_no_break_spaces(char *text)
{
    while ((text = strstr(text, "\u00A0")))
        memset(text, ' ', strlen("\u00A0"));
}

static shoal_status read_table(struct table *table)
{
    const char *path = table->sizes->path;
    while (next_line(&table->lines)) {
        if (table->lines.too_long) return bad_row(table, "the line is longer than %d bytes", MAX_LINE);
        replace_no_break_spaces(table->lines.text);
        TRY(is_comment(table->lines.text) ? read_comment(table)
            : table->separator            ? read_row(table)
                                          : seek_header(table));
    }
    TRY(check_end(&table->lines, path));
    if (!table->header_line)
        return fail(shoal_status_invalid_value, "%s has no header: start it with a line such as m,n", path);
    if (table->sizes->count == 0)
        return fail(shoal_status_invalid_value, "%s has no rows below its header", path);
    return shoal_status_success;
}

shoal_status read_sizes(FILE *file, const char *path, struct size_table **sizes)
{
    struct table *table = calloc(1, sizeof *table);
    *sizes = calloc(1, sizeof **sizes);
    shoal_status status;
    if (table && *sizes && ((*sizes)->path = strdup(path))) {
        table->sizes = *sizes;
        table->lines.file = file;
        status = read_table(table);
    } else {
        status = out_of_memory();
    }
    free(table);
    if (status != shoal_status_success) {
        free_size_table(*sizes);
        *sizes = NULL;
    }
    return status;
}

void free_size_table(struct size_table *sizes)
{
    if (!sizes) return;
    free(sizes->problems);
    free(sizes->path);
    free(sizes);
}
