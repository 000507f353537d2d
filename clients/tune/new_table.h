/* The table that is being written. It remembers its rows, so that it can take over from the tables in force
 * the rows that still matter. */
#pragma once

#include "tuning/tuning.h"

struct new_table {
    FILE *out;
    struct row *rows;
    int count;
};

shoal_status write_row(struct new_table *table, const struct row *row);

/* The operation's variable rows from the user's table, or if that has none from the device's. */
shoal_status copy_size_classes(struct new_table *table, const struct tuning *tuning, int operation,
                               unsigned types);

/* The old table's rows that can still match. Without them, what this run did not tune would fall back to the
 * built-in tables once the new table takes the old one's place. */
shoal_status copy_remaining_rows(struct new_table *table, const struct table *old);

void free_new_table(struct new_table *table);
