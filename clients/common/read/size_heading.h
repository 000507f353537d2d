/* Which column of a size file a heading names. Both give SIZE_COLUMNS for none. */
#pragma once

#include "run/size_table.h"

/* Takes ld_a, Inc X, the API's ldx, MAGMA's ldda, lda[i], and lda (elements). */
enum size_column heading(const char *cell);

/* For a cell that heading() does not take, such as "lda (bytes)" or "d_lda": the column that it may mean. */
enum size_column resembled_column(const char *cell);
