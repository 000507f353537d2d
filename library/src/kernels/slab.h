/* Streams a strip of a matrix through shared memory, DEPTH terms at a time.
 *
 * The copies move single elements. The matrix units leave issue slots to spare, and in return one kernel
 * serves every transposition, direction and alignment: the threads run along whichever index is contiguous,
 * and shared memory always looks the same. */

/* With one stage of shared memory, the next slab waits in registers. */
enum { PREFETCHES = STAGES == 1 };

/* A thread's elements of a slab have one index and every few terms if the index is contiguous, else one term
 * and every few indices. */
struct feed {
    struct walk walk;
    int64_t rewind; /* from the end of one slab's walk to the start of the next, in bytes */
    unsigned mask;  /* for a slab of DEPTH terms */
    bool by_index;
    number prefetched[PREFETCHES ? (TILE_M > TILE_N ? TILE_M : TILE_N) * DEPTH / THREADS : 1];
};

DEVICE int copies_per_slab(int width)
{
    return width * DEPTH / THREADS;
}

/* How many of first, first + step, ... lie below the limit, for a first < step. */
DEVICE int count_below(int first, int step, int limit)
{
    return (int)((unsigned)((limit > 0 ? limit : 0) + step - 1 - first) / step);
}

/* The thread's elements among the first `terms` of a slab. */
DEVICE unsigned mask_of_terms(const struct feed *feed, int width, int terms)
{
    if (terms >= DEPTH) return feed->mask;
    if (!feed->by_index) return thread_index() % DEPTH < terms ? feed->mask : 0;
    return feed->mask & low_bits(count_below(thread_index() / width, THREADS / width, terms));
}

/* The thread's elements of a slab where term - index < `slant`, for a slant of at most 1. Inside a triangle,
 * they are all inside the matrix. */
DEVICE unsigned mask_of_slant(const struct feed *feed, int width, int slant)
{
    const int thread = thread_index(), reach = slant + thread % width;
    const unsigned first_terms =
        low_bits(count_below(thread / width, THREADS / width, reach < DEPTH ? reach : (int)DEPTH));
    const unsigned last_indices =
        ~low_bits(count_below(thread / DEPTH, THREADS / DEPTH, thread % DEPTH - slant + 1));
    return feed->mask & (feed->by_index ? first_terms : last_indices);
}

/* The strip has `indices` of its `width`, and element (index, term) at origin[index * across + term * along].
 */
DEVICE struct feed open_feed(number *origin, int64_t across, int64_t along, int width, int indices)
{
    const int thread = thread_index(), pitch = width + PADDING;
    struct feed feed;
    feed.by_index = across == 1 || across == -1;
    const int index = feed.by_index ? thread % width : thread / DEPTH;
    const int term = feed.by_index ? thread / width : thread % DEPTH;
    feed.walk = make_walk(origin + (index * across + term * along),
                          feed.by_index ? THREADS / width * along : THREADS / DEPTH * across,
                          term * pitch + index, feed.by_index ? THREADS / width * pitch : THREADS / DEPTH);
    feed.rewind = feed.by_index ? 0 : (DEPTH * along - width * across) * (int)sizeof(number);
    feed.mask = !feed.by_index    ? low_bits(count_below(index, THREADS / DEPTH, indices))
                : index < indices ? ~0u
                                  : 0;
    return feed;
}

/* From now on, each slab is followed by the one before it. */
DEVICE void turn_back(struct feed *feed, int64_t along)
{
    feed->rewind -= along * (2 * DEPTH * (int)sizeof(number));
}

/* Copies part `part` of `parts` of the next slab. What the mask leaves out is cleared. */
DEVICE void fetch_part(struct feed *feed, number *slab, int width, unsigned mask, int part, int parts)
{
    const int copies = copies_per_slab(width), begin = copies * part / parts,
              end = copies * (part + 1) / parts;
    if (PREFETCHES)
        load_walk(&feed->walk, feed->prefetched, begin, end, mask);
    else
        fetch_walk(&feed->walk, slab, begin, end, mask, CLEAR);
    if (part == parts - 1) feed->walk.global += feed->rewind;
}

DEVICE void store_slab(struct feed *feed, const number *slab, int width, int terms)
{
    store_walk(&feed->walk, slab, 0, copies_per_slab(width), mask_of_terms(feed, width, terms));
    feed->walk.global += feed->rewind;
}
