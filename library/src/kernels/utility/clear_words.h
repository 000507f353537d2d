/* Zeroes the flags and counters of the next launch. Unlike a memset, it lets that launch start early. */

#include "kernels/abi/pointers.h"

typedef struct words arguments;

enum { SHARED_BYTES = 0 };

DEVICE void run(const struct words *words, char *shared)
{
    const int index = block_index() * THREADS + thread_index();
    (void)shared;
    if (index < words->count) words->first[index] = 0;
}
