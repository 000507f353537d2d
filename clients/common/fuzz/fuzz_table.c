/* No tuning table may crash the reader, and a row that it accepts must print as the same row. */
#include <string.h>

#include "fuzz/fuzz.h"
#include "tuning/table.h"

/* A registry of its own, so that the seeds outlive the library's variants. */
static const struct kernel solver = {.variant = "small", .operation = OP_TRSM, .type = TYPE_D};
static const struct kernel multiplier = {.variant = "large", .operation = OP_GEMM, .type = TYPE_Z};
const struct kernel *const kernels[] = {&solver, &multiplier};
const int kernel_count = sizeof kernels / sizeof *kernels;

static bool survives_printing(const struct row *row)
{
    char text[512] = "";
    FILE *out = fmemopen(text, sizeof text, "w");
    if (!out) abort();
    fputs(TABLE_HEADER "\n", out);
    print_row(row, out);
    fclose(out);

    struct table table;
    if (parse_table("printed", text, strlen(text), &table) != shoal_status_success) return false;
    const struct row *again = table.rows;
    const bool same = table.count == 1 && again->operation == row->operation && again->types == row->types &&
                      again->variable == row->variable && again->variant == row->variant &&
                      again->option == row->option &&
                      memcmp(again->limits, row->limits, sizeof row->limits) == 0;
    free_table(&table);
    return same;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct table table;
    if (parse_table("table", (const char *)data, size, &table) != shoal_status_success) return 0;
    for (int i = 0; i < table.count; i++)
        if (!survives_printing(&table.rows[i])) abort();
    free_table(&table);
    return 0;
}
