#include "tuning/table.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

const char *const option_names[OPTION_COUNT] = {"", "chained", "split"};

static const char type_letters[] = TYPE_LETTERS;
static const char *const measure_names[MEASURE_COUNT] = {"m", "n", "k", "batch", "columns", "outputs"};
static const char *const sizing_names[] = {"fixed", "variable"};

/* Variants that a release had and this one lacks. Users' tables may still name them, so their rows are
 * passed over, while a name that never existed is a mistake. */
static const char *const retired_variants[] = {"mma_16x16",       "mma_64x16",   "wide_16x16",
                                               "wide_64x32",      "wide_128x64", "rows_32_by_32",
                                               "tile_32x8_by_32", "pairs_4",     NULL};

enum { MAX_WORD = 40 };

struct reader {
    const char *name;
    const char *at, *end; /* what is left of the line, up to any comment */
    int line;
    char word[MAX_WORD + 1];
};

static __attribute__((format(printf, 2, 3))) shoal_status refuse(const struct reader *reader,
                                                                 const char *format, ...)
{
    char reason[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    return fail(shoal_status_invalid_value, "tuning table %s, line %d: %s", reader->name, reader->line,
                reason);
}

static bool is_one_of(char character, const char *set)
{
    return character != '\0' && strchr(set, character);
}

static void skip_blanks(struct reader *reader)
{
    static const char no_break_space[] = "\xc2\xa0";
    for (;;) {
        const ptrdiff_t left = reader->end - reader->at;
        if (left >= 1 && is_one_of(*reader->at, " \t\f"))
            reader->at += 1;
        else if (left >= 2 && memcmp(reader->at, no_break_space, 2) == 0)
            reader->at += 2;
        else
            return;
    }
}

static bool at_comparison(const struct reader *reader)
{
    return reader->at < reader->end && is_one_of(*reader->at, "<>=");
}

/* Not tolower(), which follows the application's locale. A word may be shown, so it holds no control code. */
static char folded(char character)
{
    if (character >= 'A' && character <= 'Z') return (char)(character - 'A' + 'a');
    return (unsigned char)character < ' ' ? '?' : character;
}

/* The next word in lower case, or "" at the end of the line. A comparison is a word, with or without blanks
 * around it. An overlong word is cut short, and then matches nothing. */
static const char *next_word(struct reader *reader)
{
    const bool comparison = at_comparison(reader);
    int length = 0;
    while (reader->at < reader->end && at_comparison(reader) == comparison) {
        const char character = *reader->at++, *after = reader->at;
        if (length < MAX_WORD) reader->word[length++] = folded(character);
        skip_blanks(reader);
        if (reader->at != after) break;
    }
    reader->word[length] = '\0';
    return reader->word;
}

static int index_of(const char *word, const char *const names[], int count)
{
    for (int i = 0; i < count; i++)
        if (strcmp(word, names[i]) == 0) return i;
    return -1;
}

int find_operation(const char *name)
{
    for (int operation = 0; operation < OPERATION_COUNT; operation++)
        if (strcmp(name, operations[operation].name) == 0) return operation;
    return -1;
}

bool parse_types(const char *letters, unsigned *types)
{
    if (!*letters || letters[strspn(letters, type_letters)]) return false;
    for (; *letters; letters++)
        *types |= 1U << (strchr(type_letters, *letters) - type_letters);
    return true;
}

static shoal_status read_header(struct reader *reader)
{
    if (strcmp(next_word(reader), "shoal-tuning") != 0)
        return refuse(reader, "a table starts with \"" TABLE_HEADER "\", not \"%s\"", reader->word);
    if (strcmp(next_word(reader), "1") != 0)
        return refuse(reader, "this library reads version 1 of the format, not \"%s\"", reader->word);
    if (*next_word(reader)) return refuse(reader, "unexpected \"%s\" after the version", reader->word);
    return shoal_status_success;
}

static shoal_status read_subject(struct reader *reader, struct row *row)
{
    const int operation = find_operation(next_word(reader));
    if (operation < 0)
        return refuse(reader,
                      "\"%s\" is not an operation such as gemm or trsm; shoal-tune --variants lists them",
                      reader->word);
    row->operation = (enum operation)operation;

    if (!parse_types(next_word(reader), &row->types))
        return refuse(reader, "expected types, some of the letters " TYPE_LETTERS ", not \"%s\"",
                      reader->word);

    const int sizing = index_of(next_word(reader), sizing_names, 2);
    if (sizing < 0) return refuse(reader, "expected \"fixed\" or \"variable\", not \"%s\"", reader->word);
    row->variable = sizing == 1;
    if (row->variable && !operations[row->operation].has_variable_sizes)
        return refuse(reader, "%s has no variable sizes", operations[row->operation].name);
    return shoal_status_success;
}

/* The reader stands after the name of the measure. */
static shoal_status read_limit(struct reader *reader, struct row *row)
{
    const int measure = index_of(reader->word, measure_names, MEASURE_COUNT);
    if (measure < 0)
        return refuse(reader, "\"%s\" is not one of m, n, k, batch, columns and outputs", reader->word);
    const char *name = measure_names[measure];
    if (row->variable && measure > BY_K) return refuse(reader, "only a fixed row can limit %s", name);

    const bool upper = strcmp(next_word(reader), "<=") == 0;
    if (!upper && strcmp(reader->word, ">=") != 0)
        return refuse(reader, "expected <= or >= after %s, not \"%s\"", name, reader->word);

    const char *digits = next_word(reader);
    const size_t length = strspn(digits, "0123456789");
    if (length == 0 || length > 18 || digits[length])
        return refuse(reader, "the limit on %s must be a plain number of up to 18 digits, not \"%s\"", name,
                      digits);

    struct range *range = &row->limits[measure];
    int64_t *bound = upper ? &range->most : &range->least;
    if (*bound != (upper ? INT64_MAX : 0)) return refuse(reader, "%s is limited twice", name);
    *bound = strtoll(digits, NULL, 10);
    if (range->least > range->most) return refuse(reader, "no size meets both limits on %s", name);
    return shoal_status_success;
}

/* Leaves row->variant null for a retired one. */
static shoal_status resolve_variant(const struct reader *reader, struct row *row)
{
    if (!*reader->word) return refuse(reader, "the row ends without a variant");
    for (enum type type = 0; type < TYPE_COUNT && !row->variant; type++) {
        const int index = find_kernel(row->operation, type, reader->word);
        if (index >= 0) row->variant = kernels[index]->variant;
    }
    bool known = row->variant != NULL;
    for (const char *const *retired = retired_variants; *retired; retired++)
        known |= strcmp(*retired, reader->word) == 0;
    if (known) return shoal_status_success;
    return refuse(reader, "%s has no variant \"%s\"; shoal-tune --variants lists them",
                  operations[row->operation].name, reader->word);
}

static shoal_status read_option(struct reader *reader, struct row *row)
{
    const int option = index_of(next_word(reader), option_names, OPTION_COUNT);
    if (option < 0)
        return refuse(reader, "only \"chained\" or \"split\" may follow the variant, not \"%s\"",
                      reader->word);
    row->option = (enum row_option)option;
    if (!takes_option(row->operation, row->variable, row->option))
        return refuse(reader, "a %s %s row cannot be %s", sizing_names[row->variable],
                      operations[row->operation].name, reader->word);
    if (*next_word(reader)) return refuse(reader, "unexpected \"%s\" at the end of the row", reader->word);
    return shoal_status_success;
}

static void remove_limits(struct row *row)
{
    for (int measure = 0; measure < MEASURE_COUNT; measure++)
        row->limits[measure] = (struct range){0, INT64_MAX};
}

static shoal_status read_row(struct reader *reader, struct row *row)
{
    *row = (struct row){.source = reader->name, .line = reader->line};
    remove_limits(row);
    TRY(read_subject(reader, row));
    for (next_word(reader); at_comparison(reader); next_word(reader))
        TRY(read_limit(reader, row));
    TRY(resolve_variant(reader, row));
    return read_option(reader, row);
}

static shoal_status append_row(struct table *table, const struct row *row)
{
    enum { GROWTH = 256 };
    if (table->count % GROWTH == 0) {
        struct row *rows = realloc(table->rows, (size_t)(table->count + GROWTH) * sizeof *rows);
        if (!rows) return fail(shoal_status_memory_error, "no host memory for tuning table %s", table->name);
        table->rows = rows;
    }
    table->rows[table->count++] = *row;
    return shoal_status_success;
}

/* Points the reader at the line that starts at `text`, and returns the start of the next. */
static const char *next_line(struct reader *reader, const char *text, const char *end)
{
    const char *stop = text;
    while (stop < end && !is_one_of(*stop, "\r\n"))
        stop++;
    const char *comment = memchr(text, '#', (size_t)(stop - text));
    reader->at = text;
    reader->end = comment ? comment : stop;
    reader->line++;
    skip_blanks(reader);
    if (end - stop >= 2 && memcmp(stop, "\r\n", 2) == 0) return stop + 2;
    return stop < end ? stop + 1 : end;
}

static shoal_status count_class(const struct reader *reader, const struct row *row, int classes[TYPE_COUNT])
{
    for (enum type type = 0; type < TYPE_COUNT; type++)
        if (row->variable && row->types >> type & 1 && ++classes[type] > MAX_VARIABLE_ROWS)
            return refuse(reader, "more than %d variable rows for %c%s", MAX_VARIABLE_ROWS,
                          type_letters[type], operations[row->operation].name);
    return shoal_status_success;
}

static shoal_status read_rows(struct table *table, const char *text, const char *end)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (end - text >= 3 && memcmp(text, byte_order_mark, 3) == 0) text += 3;

    struct reader reader = {.name = table->name};
    int classes[OPERATION_COUNT][TYPE_COUNT] = {{0}};
    bool has_header = false;
    do {
        text = next_line(&reader, text, end);
        if (reader.at == reader.end) continue;
        if (memchr(reader.at, '\0', (size_t)(reader.end - reader.at)))
            return refuse(&reader, "this is not UTF-8 text; save the table as UTF-8");
        if (!has_header) {
            TRY(read_header(&reader));
            has_header = true;
            continue;
        }
        struct row row;
        TRY(read_row(&reader, &row));
        TRY(count_class(&reader, &row, classes[row.operation]));
        if (row.variant) TRY(append_row(table, &row));
    } while (text < end);
    return has_header ? shoal_status_success : refuse(&reader, "the line \"" TABLE_HEADER "\" is missing");
}

shoal_status parse_table(const char *name, const char *text, size_t bytes, struct table *table)
{
    *table = (struct table){0};
    if (bytes > MAX_TABLE_BYTES)
        return fail(shoal_status_invalid_value, "tuning table %s is longer than %d bytes", name,
                    MAX_TABLE_BYTES);
    table->name = strdup(name);
    if (!table->name) return fail(shoal_status_memory_error, "no host memory for tuning table %s", name);
    const shoal_status status = read_rows(table, text, text + bytes);
    if (status != shoal_status_success) free_table(table);
    return status;
}

/* It reads a byte past the limit, so that parse_table can refuse the file. */
shoal_status read_table_file(const char *path, struct table_file *file)
{
    *file = (struct table_file){0};
    if (!path) return shoal_status_success;
    *file = (struct table_file){strdup(path), malloc(MAX_TABLE_BYTES + 1), 0};
    FILE *stream = file->path && file->text ? fopen(path, "rbe") : NULL;
    if (stream) file->bytes = fread(file->text, 1, MAX_TABLE_BYTES + 1, stream);
    shoal_status status = shoal_status_success;
    if (!file->path || !file->text)
        status = fail(shoal_status_memory_error, "no host memory for tuning table %s", path);
    else if (!stream || ferror(stream))
        status = fail(shoal_status_invalid_value, "cannot read tuning table %s: %s", path, strerror(errno));
    if (stream) fclose(stream);
    if (status != shoal_status_success) free_table_file(file);
    return status;
}

bool is_same_table_file(const struct table_file *a, const struct table_file *b)
{
    if (!a->path || !b->path) return a->path == b->path;
    return strcmp(a->path, b->path) == 0 && a->bytes == b->bytes && memcmp(a->text, b->text, a->bytes) == 0;
}

void free_table_file(struct table_file *file)
{
    free(file->path);
    free(file->text);
    *file = (struct table_file){0};
}

void free_table(struct table *table)
{
    free(table->name);
    free(table->rows);
    *table = (struct table){0};
}

struct row unlimited_row(const struct kernel *kernel, enum row_option option, bool variable)
{
    struct row row = {.operation = kernel->operation,
                      .types = 1U << kernel->type,
                      .variable = variable,
                      .variant = kernel->variant,
                      .option = option};
    remove_limits(&row);
    return row;
}

bool is_unlimited(const struct range limits[MEASURE_COUNT])
{
    for (int measure = 0; measure < MEASURE_COUNT; measure++)
        if (limits[measure].least > 0 || limits[measure].most < INT64_MAX) return false;
    return true;
}

bool takes_option(enum operation operation, bool variable, enum row_option option)
{
    return option == NO_OPTION || operations[operation].options[variable] >> option & 1;
}

void print_row(const struct row *row, FILE *out)
{
    fprintf(out, "%s ", operations[row->operation].name);
    for (enum type type = 0; type < TYPE_COUNT; type++)
        if (row->types >> type & 1) fputc(type_letters[type], out);
    fprintf(out, " %s", sizing_names[row->variable]);
    for (int measure = 0; measure < MEASURE_COUNT; measure++) {
        const struct range range = row->limits[measure];
        if (range.least > 0) fprintf(out, " %s>=%" PRId64, measure_names[measure], range.least);
        if (range.most < INT64_MAX) fprintf(out, " %s<=%" PRId64, measure_names[measure], range.most);
    }
    fprintf(out, " %s", row->variant);
    if (row->option != NO_OPTION) fprintf(out, " %s", option_names[row->option]);
}

int find_kernel(enum operation operation, enum type type, const char *variant)
{
    for (int i = 0; i < kernel_count; i++) {
        const struct kernel *kernel = kernels[i];
        if (kernel->operation == operation && kernel->type == type && strcmp(kernel->variant, variant) == 0)
            return i;
    }
    return -1;
}
