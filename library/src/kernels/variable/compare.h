/* Stores `on_change` if any entry of a call's arrays differs from a batch plan's copy. A thread takes a
 * problem at a time. */

#include "kernels/abi/compare_sizes.h"

typedef struct size_comparison arguments;

enum { SHARED_BYTES = 0 };

DEVICE void run(const struct size_comparison *comparison, char *shared)
{
    (void)shared;
    const int64_t threads = (int64_t)block_count() * THREADS, count = comparison->count;
    bool differs = false;
    for (int64_t problem = (int64_t)block_index() * THREADS + thread_index(); problem < count;
         problem += threads) {
        UNROLL
        for (int i = 0; i < MAX_RULES; i++)
            if (i < comparison->arrays)
                differs |= comparison->current[i][problem] != comparison->remembered[i * count + problem];
    }
    if (differs) store_release(comparison->report, comparison->on_change);
}
