/* The loader: copies a strip of a matrix to shared memory, one k-tile of `width` x TILE_K at a time. An index
 * is a row of `a` or a column of `b`.
 *
 * The copies move single elements. The matrix units leave issue slots to spare, and in return one kernel
 * serves every transposition, direction and alignment: the threads run along whichever dimension is
 * contiguous, and shared memory always looks the same.
 *
 * Narrow elements are packed into 32-bit words, since the matrix instructions take them so. The order of a
 * sum's terms is free, so a k-tile of words is PACKING k-tiles of elements, its planes, laid over each other.
 */
#ifndef LOADER_H
#define LOADER_H

#include "kernels/tile/copy.h"
#include "kernels/tile/mma_atom.h"

/* With one stage of shared memory, the next k-tile waits in registers. */
enum { PREFETCHES = STAGES == 1 };
enum { MOST_LOADS = (TILE_M > TILE_N ? TILE_M : TILE_N) * K_TILE_TERMS / THREADS };

STATIC_ASSERT(MOST_LOADS <= 32, "a thread's loads fit a 32-bit mask");
STATIC_ASSERT(PREFETCHES || PACKING == 1, "words are packed in registers");

/* If `by_index`, the index is contiguous, and a thread copies one index at every few k. Otherwise it copies
 * one k at every few indices. */
struct loader {
    struct copy_iterator iterator;
    int64_t rewind; /* from the end of one k-tile's copies to the start of the next's, in bytes */
    unsigned mask;  /* for a whole plane */
    bool by_index;
    loaded prefetched[PREFETCHES ? MOST_LOADS : 1];
};

DEVICE int copies_per_k_tile(int width)
{
    return width * TILE_K / THREADS;
}

/* How many of first, first + step, ... lie below the limit, for a first < step. */
DEVICE int count_below(int first, int step, int limit)
{
    return (int)((unsigned)((limit > 0 ? limit : 0) + step - 1 - first) / step);
}

/* The thread's elements among the first `k_count` of a plane. */
DEVICE unsigned mask_of_plane(const struct loader *loader, int width, int k_count)
{
    if (k_count >= TILE_K) return loader->mask;
    if (!loader->by_index) return thread_index() % TILE_K < k_count ? loader->mask : 0;
    return loader->mask & low_bits(count_below(thread_index() / width, THREADS / width, k_count));
}

/* Likewise of a k-tile. */
DEVICE unsigned mask_of_k(const struct loader *loader, int width, int k_count)
{
    if (PACKING == 1) return mask_of_plane(loader, width, k_count);
    const int copies = copies_per_k_tile(width);
    unsigned mask = 0;
    UNROLL
    for (int plane = 0; plane < PACKING; plane++)
        mask |= (mask_of_plane(loader, width, k_count - plane * TILE_K) & low_bits(copies)) << plane * copies;
    return mask;
}

/* The thread's elements of a k-tile where k - index < limit, for a limit of at most 1. That is the part
 * inside a lower triangle. */
DEVICE unsigned mask_of_triangle(const struct loader *loader, int width, int limit)
{
    const int thread = thread_index(), reach = limit + thread % width;
    const unsigned first_ks =
        low_bits(count_below(thread / width, THREADS / width, reach < TILE_K ? reach : (int)TILE_K));
    const unsigned last_indices =
        ~low_bits(count_below(thread / TILE_K, THREADS / TILE_K, thread % TILE_K - limit + 1));
    return loader->mask & (loader->by_index ? first_ks : last_indices);
}

/* The strip has `indices` of its `width`, and element (index, k) at origin[index * across + k * along].
 */
DEVICE struct loader make_loader(stored *origin, int64_t across, int64_t along, int width, int indices)
{
    const int thread = thread_index(), pitch = width + PADDING;
    struct loader loader;
    loader.by_index = across == 1 || across == -1;
    const int index = loader.by_index ? thread % width : thread / TILE_K;
    const int k = loader.by_index ? thread / width : thread % TILE_K;
    loader.iterator =
        make_iterator(origin + (index * across + k * along),
                      loader.by_index ? THREADS / width * along : THREADS / TILE_K * across,
                      k * pitch + index, loader.by_index ? THREADS / width * pitch : THREADS / TILE_K);
    loader.rewind = loader.by_index ? 0 : (TILE_K * along - width * across) * (int)sizeof(stored);
    loader.mask = !loader.by_index  ? low_bits(count_below(index, THREADS / TILE_K, indices))
                  : index < indices ? ~0u
                                    : 0;
    return loader;
}

/* From now on, each k-tile is followed by the one before it. */
DEVICE void turn_back(struct loader *loader, int64_t along)
{
    loader->rewind -= along * (2 * TILE_K * (int)sizeof(number));
}

#if NARROW_BYTES
DEVICE void load_part(struct loader *loader, number *k_tile, int width, unsigned mask, int part, int parts)
{
    const int copies = copies_per_k_tile(width);
    (void)k_tile;
    UNROLL
    for (int plane = PACKING * part / parts; plane < PACKING * (part + 1) / parts; plane++) {
        copy_to_registers(&loader->iterator, loader->prefetched, plane * copies, (plane + 1) * copies, mask);
        loader->iterator.global += loader->rewind;
    }
}

DEVICE void store_prefetched(const struct loader *loader, number *k_tile, int width)
{
    const int copies = copies_per_k_tile(width);
    number words[MOST_LOADS / PACKING];
    UNROLL
    for (int i = 0; i < copies; i++)
        words[i] = word_of(&loader->prefetched[i], copies);
    store_registers(&loader->iterator, k_tile, words, 0, copies, ~0u);
}
#else
/* Copies part `part` of `parts` of the next k-tile. What the mask leaves out is cleared. */
DEVICE void load_part(struct loader *loader, number *k_tile, int width, unsigned mask, int part, int parts)
{
    const int copies = copies_per_k_tile(width), begin = copies * part / parts,
              end = copies * (part + 1) / parts;
    if (PREFETCHES)
        copy_to_registers(&loader->iterator, loader->prefetched, begin, end, mask);
    else
        copy_to_shared(&loader->iterator, k_tile, begin, end, mask, CLEAR);
    if (part == parts - 1) loader->iterator.global += loader->rewind;
}

DEVICE void store_prefetched(const struct loader *loader, number *k_tile, int width)
{
    store_registers(&loader->iterator, k_tile, loader->prefetched, 0, copies_per_k_tile(width), ~0u);
}
#endif

DEVICE void store_k_tile(struct loader *loader, const number *k_tile, int width, int k_count)
{
    copy_from_shared(&loader->iterator, k_tile, 0, copies_per_k_tile(width),
                     mask_of_k(loader, width, k_count));
    loader->iterator.global += loader->rewind;
}

#endif
