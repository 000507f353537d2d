#include "run/size_table.h"

#include <strings.h>

const char *const SIZE_COLUMN_NAMES[SIZE_COLUMNS] = {"m",   "n",    "k",    "lda", "ldb",
                                                     "ldc", "incx", "incy", "ldd"};

enum size_column find_size_column(const char *name)
{
    enum size_column column = strcasecmp(name, "nrhs") == 0 ? SIZE_K : 0;
    if (column == SIZE_K) return column;
    while (column < SIZE_COLUMNS && strcasecmp(name, SIZE_COLUMN_NAMES[column]) != 0)
        column++;
    return column;
}

enum size_column column_of(const struct size_table *sizes, const struct argument *argument)
{
    if (!sizes || !is_extent(argument)) return SIZE_COLUMNS;
    const enum size_column column = find_size_column(size_column(argument));
    return column < SIZE_COLUMNS && sizes->has[column] ? column : SIZE_COLUMNS;
}
