#include "new_table.h"

#include <stdlib.h>

#include "out_of_memory.h"

shoal_status write_row(struct new_table *table, const struct row *row)
{
    struct row *rows = reallocarray(table->rows, table->count + 1, sizeof *rows);
    if (!rows) return out_of_memory();
    table->rows = rows;
    table->rows[table->count++] = *row;
    print_row(row, table->out);
    fputc('\n', table->out);
    return shoal_status_success;
}

shoal_status copy_size_classes(struct new_table *table, const struct tuning *tuning, int operation,
                               unsigned types)
{
    const int before = table->count;
    for (int source = USER_TABLE; source <= DEVICE_TABLE && table->count == before; source++)
        for (int i = 0; i < tuning->tables[source].count; i++) {
            struct row row = tuning->tables[source].rows[i];
            row.types &= types;
            if (row.variable && (int)row.operation == operation && row.types) TRY(write_row(table, &row));
        }
    return shoal_status_success;
}

/* Size classes are written as a whole set, so one new class replaces all the old ones. */
static bool supersedes(const struct row *newer, const struct row *older)
{
    if (newer->operation != older->operation || newer->variable != older->variable) return false;
    for (int measure = 0; measure < MEASURE_COUNT && !older->variable; measure++)
        if (newer->limits[measure].least > older->limits[measure].least ||
            newer->limits[measure].most < older->limits[measure].most)
            return false;
    return true;
}

shoal_status copy_remaining_rows(struct new_table *table, const struct table *old)
{
    const int fresh = table->count;
    for (int i = 0; i < old->count; i++) {
        struct row row = old->rows[i];
        for (int j = 0; j < fresh; j++)
            if (supersedes(&table->rows[j], &row)) row.types &= ~table->rows[j].types;
        if (!row.types) continue;
        if (table->count == fresh) fputs("\n# From the table that was in force\n", table->out);
        TRY(write_row(table, &row));
    }
    return shoal_status_success;
}

void free_new_table(struct new_table *table)
{
    free(table->rows);
}
