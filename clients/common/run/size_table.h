/* The sizes of a variable-size batch, as a file gave them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "call/operand.h"

enum size_column {
    SIZE_M,
    SIZE_N,
    SIZE_K,
    SIZE_LDA,
    SIZE_LDB,
    SIZE_LDC,
    SIZE_INCX,
    SIZE_INCY,
    SIZE_LDD,
    SIZE_COLUMNS
};

extern const char *const SIZE_COLUMN_NAMES[SIZE_COLUMNS];

struct problem_sizes {
    int32_t values[SIZE_COLUMNS];
    long line;
};

struct size_table {
    char *path;
    bool has[SIZE_COLUMNS];
    int32_t largest[SIZE_COLUMNS];
    char unknown_columns[256]; /* their headings, for a note */
    int64_t count;
    struct problem_sizes *problems;
};

/* Takes either case. SIZE_COLUMNS if there is none of that name. */
enum size_column find_size_column(const char *name);

/* The column that holds the argument, or SIZE_COLUMNS. The table may be null. */
enum size_column column_of(const struct size_table *sizes, const struct argument *argument);
