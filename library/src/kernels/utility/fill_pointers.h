/* array[i] = origins[i] + first + i step + the offset of a corner. A thread takes a pointer at a time. */

#include "kernels/abi/pointers.h"

typedef struct pointer_series arguments;

enum { SHARED_BYTES = 0 };

DEVICE void run(const struct pointer_series *series, char *shared)
{
    (void)shared;
    const int64_t threads = (int64_t)block_count() * THREADS;
    for (int64_t i = (int64_t)block_index() * THREADS + thread_index(); i < series->count; i += threads) {
        const int64_t corner = (series->rows ? series->rows[i] : 0) +
                               (series->columns ? (int64_t)series->columns[i] * series->ld[i] : 0);
        series->array[i] = (series->origins ? series->origins[i] : 0) + series->first +
                           (uintptr_t)i * series->step + (uintptr_t)corner * series->element_bytes;
    }
}
