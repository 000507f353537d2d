/* What count_pieces and file_pieces share. A block takes THREADS problems at a time, one for each thread.
 *
 * To add up by class without atomics, which are slow in shared memory and would scramble the order, the
 * threads then form a grid: thread (segment, class) adds up that class's problems within that segment.
 *
 * The whole call waits for these kernels, so their short loops are unrolled to overlap the loads. */

#include "kernels/filing.h"
#include "kernels/ramp.h"

typedef struct filing arguments;

enum { SEGMENTS = THREADS / MAX_CLASSES, NO_CLASS = -1 };

struct board {
    int64_t amounts[THREADS];
    int64_t sums[2][SEGMENTS][MAX_CLASSES];
    uint64_t counted[2][MAX_CLASSES];
    int classes[THREADS];
    int shift;
};

enum { SHARED_BYTES = sizeof(struct board) };

struct sizes {
    int32_t m, n, k;
};

struct share {
    int size_class;
    int64_t pieces;
};

DEVICE int32_t size_of(const struct extent *extent, int64_t problem)
{
    return extent->each ? extent->each[problem] : (int32_t)extent->value;
}

DEVICE struct sizes read_sizes(const struct filing *filing, int64_t problem)
{
    const struct sizes sizes = {size_of(&filing->m, problem), size_of(&filing->n, problem),
                                size_of(&filing->k, problem)};
    return sizes;
}

DEVICE bool is_empty(const struct filing *filing, struct sizes sizes)
{
    return sizes.m <= 0 || sizes.n <= 0 || (filing->empty_without_k && sizes.k <= 0);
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

DEVICE struct share no_share(void)
{
    const struct share share = {NO_CLASS, 0};
    return share;
}

DEVICE struct share classify(const struct filing *filing, struct sizes sizes)
{
    struct share share = no_share();
    if (is_empty(filing, sizes)) return share;
    uint32_t tile_m = 1, tile_n = 1;
    UNROLL
    for (int i = MAX_CLASSES - 1; i >= 0; i--) {
        const struct class_limits *limits = &filing->classes[i];
        if (meets(limits, sizes)) {
            share.size_class = i;
            tile_m = limits->tile_m;
            tile_n = limits->tile_n;
        }
    }
    share.pieces = (int64_t)((uint32_t)(sizes.m - 1) / tile_m + 1) * ((uint32_t)(sizes.n - 1) / tile_n + 1);
    if (filing->sliced_classes >> share.size_class & 1) share.pieces *= count_slices(sizes.k);
    return share;
}

DEVICE int own_segment(void)
{
    return thread_index() / MAX_CLASSES;
}

DEVICE int own_class(void)
{
    return thread_index() % MAX_CLASSES;
}

DEVICE void post(struct board *board, int size_class, int64_t amount)
{
    board->classes[thread_index()] = size_class;
    board->amounts[thread_index()] = amount;
    block_sync();
}
