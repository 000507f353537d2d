/* rotg and rotmg for a batch, as abi/rotations.h computes them. A thread takes a problem at a time. */

#include "kernels/abi/rotations.h"

typedef struct rotations arguments;

enum { SHARED_BYTES = 0 };

DEVICE void run(const struct rotations *all, char *shared)
{
    (void)shared;
    const int64_t threads = (int64_t)block_count() * THREADS;
    for (int64_t problem = (int64_t)block_index() * THREADS + thread_index(); problem < all->count;
         problem += threads)
        generate_rotation(all, problem);
}
