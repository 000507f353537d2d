/* What the planner, the tables, the tuner and the tests know of each operation, from scripts/routines/. */
#pragma once

#include "kernels/abi/registry.h"
#include "routine_enum.h"

/* What a row of a tuning table may limit. The last three describe a batch, so they are for fixed sizes only.
 */
enum measure { BY_M, BY_N, BY_K, BY_BATCH, BY_COLUMNS, BY_OUTPUTS, MEASURE_COUNT };

/* In place of BY_M, BY_N or BY_K. */
enum { SIZE_IS_ONE = -1, NO_SUCH_SIZE = -2 };

enum row_option { NO_OPTION, CHAINED, SPLIT, OPTION_COUNT };

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the fields are grouped by meaning */
struct operation_description {
    const char *name;
    enum operation like; /* itself, or the one whose kernel templates it shares */
    int sizes[3];        /* what its m, n and k equal. A free size equals itself. */
    unsigned options[2]; /* a bit for each that a row may have, for fixed and for variable sizes */
    bool is_triangular;  /* unless it is chained, a piece is a whole column of tiles */
    bool is_sequential;  /* and even a whole problem, since its columns depend on each other too */
    bool has_variable_sizes;
    bool is_empty_without_k; /* else k = 0 scales the output */
    bool is_tunable;

    /* Routines of which a call is one job of this operation, and that call's m, n and k among the job's. */
    enum routine examples[8];
    int example_count, example_sizes[3];
    bool example_is_transposed;
};

extern const struct operation_description operations[OPERATION_COUNT];

/* The table that ends every menu: the rows that the descriptions give with their kernels. */
extern const char rows_of_variants[];

static inline bool is_free_size(enum operation operation, enum measure measure)
{
    return operations[operation].sizes[measure] == (int)measure;
}

/* The size that one block works through alone, unless its launch is chained or split. */
static inline enum measure serial_size(enum operation operation)
{
    return operations[operation].is_triangular ? BY_M : BY_K;
}
