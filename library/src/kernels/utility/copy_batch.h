/* to[p] = from[p], for each problem p. Neighbouring threads take neighbouring words. */

#include "kernels/abi/pointers.h"

typedef struct batch_copy arguments;

enum { SHARED_BYTES = 0 };

DEVICE void run(const struct batch_copy *copy, char *shared)
{
    (void)shared;
    const int64_t threads = (int64_t)block_count() * THREADS,
                  words = copy->rows * copy->columns * copy->count;
    for (int64_t i = (int64_t)block_index() * THREADS + thread_index(); i < words; i += threads) {
        const int64_t row = i % copy->rows, line = i / copy->rows;
        const int64_t column = line % copy->columns, problem = line / copy->columns;
        copy->to[problem][row + column * copy->to_ld] = copy->from[problem][row + column * copy->from_ld];
    }
}
