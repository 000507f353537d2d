/* Which kernel serves which shape on one device: the rows of its tables that it can run, in order. */
#pragma once

#include "backend/backend.h"
#include "tuning/table.h"

struct choice {
    int kernel; /* in kernels[] */
    const struct row *row;
    bool is_built_in;                   /* and not forced, or from the user's table */
    struct range limits[MEASURE_COUNT]; /* the row's, narrowed to what the kernel takes */
};

/* The choices for one operation and type. The first that matches wins. */
struct menu {
    const struct choice *choices;
    int count;
};

/* A menu falls through these in turn, until it reaches a row that takes any size. AMD's two
 * families have default tables of their own, which leave to `default` only the menus that they lack. */
enum source {
    FORCED_ROWS,
    USER_TABLE,
    DEVICE_ROWS_BY_HAND,
    DEVICE_TABLE,
    FAMILY_TABLE,
    DEFAULT_TABLE,
    VARIANT_ROWS,
    SOURCE_COUNT
};

struct tuning {
    uint64_t id; /* equal in two of them only if their menus are */
    struct table tables[SOURCE_COUNT];
    struct row forced[2];
    struct choice *choices; /* of all the menus */
    int choice_count;
    struct menu menus[OPERATION_COUNT][TYPE_COUNT][2]; /* for fixed and variable sizes */
};

/* `file` is the user's table. Whatever the status, free_tuning follows. */
shoal_status load_tuning(struct tuning *tuning, const struct device *device, const struct table_file *file);
void free_tuning(struct tuning *tuning);

/* Gives a copy of a tuning room for choices of its own, which prefer_row needs. */
shoal_status allocate_choices(struct tuning *tuning);

/* Puts the row ahead of every table, for fixed and variable sizes alike, in place of the last such row. Null
 * only takes that away. */
void prefer_row(struct tuning *tuning, const struct device *device, const struct row *row);

bool can_run(const struct device *device, const struct kernel *kernel, enum row_option option);

/* Fills in the measures of a batch of equal problems. */
void measure_batch(int64_t m, int64_t n, int64_t k, int64_t batch, int64_t measures[MEASURE_COUNT]);
bool within(const struct range limits[MEASURE_COUNT], const int64_t measures[MEASURE_COUNT]);

/* Null only for a trtri, getrf or getrs that the routine is to break into smaller jobs. */
const struct choice *choose(const struct menu *menu, const int64_t measures[MEASURE_COUNT]);
