/* What count_pieces and scatter_pieces share. A block takes THREADS problems at a time, one for each thread.
 *
 * To add up by class without atomics, which are slow in shared memory and would scramble the order, the
 * threads then form a grid: thread (segment, class) adds up that class's problems within that segment.
 *
 * The whole call waits for these kernels, so their short loops are unrolled to overlap the loads. */

#include "kernels/abi/size_classes.h"

typedef struct sorting arguments;

enum { SEGMENTS = THREADS / MAX_CLASSES };

struct shared_storage {
    int64_t amounts[THREADS];
    int64_t sums[3][SEGMENTS][MAX_CLASSES];
    uint64_t counted[2][MAX_CLASSES], fault;
    int classes[THREADS];
    int shift;
};

enum { SHARED_BYTES = sizeof(struct shared_storage) };

DEVICE int32_t size_of(const struct extent *extent, int64_t problem)
{
    return extent->each ? extent->each[problem] : (int32_t)extent->value;
}

DEVICE struct classification classify_problem(const struct sorting *sorting, int64_t problem)
{
    struct sizes_of_problem sizes = {0, 0, 0};
    if (problem < sorting->count) {
        sizes.m = size_of(&sorting->m, problem);
        sizes.n = size_of(&sorting->n, problem);
        sizes.k = size_of(&sorting->k, problem);
    }
    return classify(&sorting->classes, sizes);
}

DEVICE int own_segment(void)
{
    return thread_index() / MAX_CLASSES;
}

DEVICE int own_class(void)
{
    return thread_index() % MAX_CLASSES;
}

DEVICE void publish(struct shared_storage *storage, int size_class, int64_t amount)
{
    storage->classes[thread_index()] = size_class;
    storage->amounts[thread_index()] = amount;
    block_sync();
}

/* Adds up two amounts over the segments of each class, into `counted`, and takes the largest fault. */
DEVICE void add_up_segments(struct shared_storage *storage, int64_t first, int64_t second, uint64_t fault)
{
    storage->sums[1][own_segment()][own_class()] = second;
    storage->sums[2][own_segment()][own_class()] = first;
    if (thread_index() == 0) storage->fault = 0;
    block_sync();
    if (fault) atomic_max(&storage->fault, fault);
    if (own_segment() < 2) {
        int64_t total = 0;
        UNROLL
        for (int segment = 0; segment < SEGMENTS; segment++)
            total += storage->sums[2 - own_segment()][segment][own_class()];
        storage->counted[own_segment()][own_class()] = (uint64_t)total;
    }
    block_sync();
}
