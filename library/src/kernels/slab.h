/* Streams a strip of a matrix through shared memory, DEPTH terms at a time.
 *
 * The copies move single elements. The matrix units leave issue slots to spare, and in return one kernel
 * serves every transposition, direction and alignment: the threads run along whichever index is contiguous,
 * and shared memory always looks the same. */

/* A strip's element (index, term) is at origin[index * across + term * along]. A thread's elements of a slab
 * have one index and every few terms if the index is contiguous, else one term and every few indices. */
struct feed {
    struct walk walk;
    int64_t rewind; /* from the end of one slab's walk to the start of the next, in bytes */
    bool by_index;
};

DEVICE int copies_per_slab(int width)
{
    return width * DEPTH / THREADS;
}

DEVICE struct feed open_feed(number *origin, int64_t across, int64_t along, int width)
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
    return feed;
}

/* How many of first, first + step, ... lie below the limit, for a first < step. */
DEVICE int count_below(int first, int step, int limit)
{
    return limit > 0 ? (int)((unsigned)(limit + step - 1 - first) / step) : 0;
}

/* The thread's elements among the first `indices` x `terms` of a slab, where term - index < `slant`. */
DEVICE unsigned mask_of_slab(const struct feed *feed, int width, int indices, int terms, int slant)
{
    const int thread = thread_index();
    if (feed->by_index) {
        const int index = thread % width, limit = slant + index < terms ? slant + index : terms;
        return mask_of(0, count_below(thread / width, THREADS / width, index < indices ? limit : 0));
    }
    const int first = thread / DEPTH, term = thread % DEPTH;
    return mask_of(count_below(first, THREADS / DEPTH, term - slant + 1),
                   count_below(first, THREADS / DEPTH, term < terms ? indices : 0));
}

/* Copies part `part` of `parts` of the next slab. What the mask leaves out is cleared. */
DEVICE void fetch_part(struct feed *feed, number *slab, int width, unsigned mask, int part, int parts)
{
    const int copies = copies_per_slab(width), begin = copies * part / parts;
    fetch_walk(&feed->walk, slab, copies * (part + 1) / parts - begin, mask >> begin, CLEAR);
    if (part < parts - 1) return;
    feed->walk.global += feed->rewind;
    feed->walk.shared -= copies * feed->walk.shared_step;
}
