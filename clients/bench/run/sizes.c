#include "run/sizes.h"

#include <strings.h>

enum size_column find_size_column(const char *name)
{
    static const char *const names[SIZE_COLUMNS] = {"m", "n", "k", "lda", "ldb", "ldc", "incx", "incy"};
    enum size_column column = 0;
    while (column < SIZE_COLUMNS && strcasecmp(name, names[column]) != 0)
        column++;
    return column;
}
