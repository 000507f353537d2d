/* What the two ways of sorting a variable-size job share. */
#pragma once

#include "plan/batch_plan.h"
#include "plan/plan.h"

struct size_classes classes_of(const struct menu *menu);

/* Has a class's pieces counted for this kernel. */
void set_tiles(struct size_classes *classes, int index, const struct kernel *kernel, enum row_option option);

/* The order in which the classes start. */
void order_classes(const struct menu *menu, int indices[MAX_CLASSES]);

/* The most entries that the lists of a batch may have. */
int64_t entries_for(int64_t problems);

/* It waits for the stream. Whatever the status, the caller frees the job's lists. */
shoal_status sort_on_host(const struct plan *plan, enum operation operation, const struct job *original,
                          struct sorted_job *sorted);
