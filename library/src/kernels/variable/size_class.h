/* What count_pieces and scatter_pieces share. A block takes THREADS problems at a time, one for each thread.
 *
 * To add up by class without atomics, which are slow in shared memory and would scramble the order, the
 * threads then form a grid: thread (segment, class) adds up that class's problems within that segment.
 *
 * The whole call waits for these kernels, so their short loops are unrolled to overlap the loads. */

#include "kernels/abi/serial_split_k.h"
#include "kernels/abi/size_classes.h"

typedef struct sorting arguments;

enum { SEGMENTS = THREADS / MAX_CLASSES, NO_CLASS = -1 };

struct shared_storage {
    int64_t amounts[THREADS];
    int64_t sums[2][SEGMENTS][MAX_CLASSES];
    uint64_t counted[2][MAX_CLASSES];
    int classes[THREADS];
    int shift;
};

enum { SHARED_BYTES = sizeof(struct shared_storage) };

struct sizes {
    int32_t m, n, k;
};

struct classification {
    int size_class;
    int64_t pieces;
};

DEVICE int32_t size_of(const struct extent *extent, int64_t problem)
{
    return extent->each ? extent->each[problem] : (int32_t)extent->value;
}

DEVICE struct sizes read_sizes(const struct sorting *sorting, int64_t problem)
{
    const struct sizes sizes = {size_of(&sorting->m, problem), size_of(&sorting->n, problem),
                                size_of(&sorting->k, problem)};
    return sizes;
}

DEVICE bool is_empty(const struct sorting *sorting, struct sizes sizes)
{
    return sizes.m <= 0 || sizes.n <= 0 || (sorting->empty_without_k && sizes.k <= 0);
}

/* An unused class has limits of 0, which only an empty problem meets. */
DEVICE bool meets(const struct class_limits *limits, struct sizes sizes)
{
    const uint32_t measures[3] = {(uint32_t)sizes.m, (uint32_t)sizes.n, (uint32_t)sizes.k};
    bool within = true;
    UNROLL
    for (int i = 0; i < 3; i++)
        within &= (measures[i] >= limits->least[i]) & (measures[i] <= limits->most[i]);
    return within;
}

DEVICE struct classification no_class(void)
{
    const struct classification classified = {NO_CLASS, 0};
    return classified;
}

DEVICE struct classification classify(const struct sorting *sorting, struct sizes sizes)
{
    struct classification classified = no_class();
    if (is_empty(sorting, sizes)) return classified;
    uint32_t tile_m = 1, tile_n = 1;
    UNROLL
    for (int i = MAX_CLASSES - 1; i >= 0; i--) {
        const struct class_limits *limits = &sorting->classes[i];
        if (meets(limits, sizes)) {
            classified.size_class = i;
            tile_m = limits->tile_m;
            tile_n = limits->tile_n;
        }
    }
    classified.pieces =
        (int64_t)((uint32_t)(sizes.m - 1) / tile_m + 1) * ((uint32_t)(sizes.n - 1) / tile_n + 1);
    if (sorting->sliced_classes >> classified.size_class & 1) classified.pieces *= count_slices(sizes.k);
    return classified;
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
