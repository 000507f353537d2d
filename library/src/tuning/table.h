/* A tuning table as text and as rows. docs/tuning.md describes the format. */
#pragma once

#include <stdio.h>

#include <shoal/shoal.h>

#include "tuning/operation.h"

#define TABLE_HEADER "shoal-tuning 1"

enum { MAX_TABLE_BYTES = 8 << 20, MAX_VARIABLE_ROWS = 15 };

struct range {
    int64_t least, most;
};

struct row {
    enum operation operation;
    unsigned types; /* a bit for each enum type */
    struct range limits[MEASURE_COUNT];
    const char *variant;
    const char *source; /* the name of its table */
    int line;
    enum row_option option;
    bool variable;
};

struct table {
    char *name;
    struct row *rows;
    int count;
};

extern const char *const option_names[OPTION_COUNT];

/* An enum operation, or -1. */
int find_operation(const char *name);

/* Adds a bit for each of some letters of TYPE_LETTERS, or returns false. */
bool parse_types(const char *letters, unsigned *types);

/* A bad table gives invalid_value and a message with its line number. Only a success needs free_table. */
shoal_status parse_table(const char *name, const char *text, size_t bytes, struct table *table);
void free_table(struct table *table);

/* A table's text, as it was when it was read. All zero for a null path, and after a failure. */
struct table_file {
    char *path, *text;
    size_t bytes;
};
shoal_status read_table_file(const char *path, struct table_file *file);
bool is_same_table_file(const struct table_file *a, const struct table_file *b);
void free_table_file(struct table_file *file);

/* A row for the kernel's operation and type that takes any size. */
struct row unlimited_row(const struct kernel *kernel, enum row_option option, bool variable);
bool is_unlimited(const struct range limits[MEASURE_COUNT]);
bool takes_option(enum operation operation, bool variable, enum row_option option);

/* Writes the row as parse_table reads it, with no line end. */
void print_row(const struct row *row, FILE *out);

/* An index into kernels[], or -1 if the build has no such kernel. */
int find_kernel(enum operation operation, enum type type, const char *variant);
