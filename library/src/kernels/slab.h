/* Streams a strip of a matrix through shared memory, DEPTH terms at a time.
 *
 * The copies move single elements. The matrix units leave issue slots to spare, and in return one kernel
 * serves every transposition, direction and alignment: the threads run along whichever index is contiguous,
 * and shared memory always looks the same. */

/* A thread's share of each slab: elements (index, term), (index + index_step, term + term_step), and so on.
 */
struct feed {
    const number *next;
    int64_t copy_step, slab_step;
    int index, term, index_step, term_step;
};

/* The strip is `width` wide, and its element (index, term) is at origin[index * across + term * along]. */
DEVICE struct feed open_feed(const number *origin, int64_t across, int64_t along, int width)
{
    const bool by_index = across == 1 || across == -1;
    struct feed feed;
    feed.index = by_index ? thread_index() % width : thread_index() / DEPTH;
    feed.term = by_index ? thread_index() / width : thread_index() % DEPTH;
    feed.index_step = by_index ? 0 : THREADS / DEPTH;
    feed.term_step = by_index ? THREADS / width : 0;
    feed.next = origin + (feed.index * across + feed.term * along);
    feed.copy_step = feed.index_step * across + feed.term_step * along;
    feed.slab_step = DEPTH * along;
    return feed;
}

/* Copies part `part` of `parts` of a slab that is wanted whole. */
DEVICE void fetch_whole(struct feed *feed, number *slab, int width, int part, int parts)
{
    const int pitch = width + PADDING, copies = width * DEPTH / THREADS;
    const int step = feed->term_step * pitch + feed->index_step;
    number *to = &slab[feed->term * pitch + feed->index];
    UNROLL
    for (int copy = copies * part / parts; copy < copies * (part + 1) / parts; copy++) {
        copy_async(&to[copy * step], feed->next, sizeof(number), true);
        feed->next += feed->copy_step;
    }
    if (part == parts - 1) feed->next += feed->slab_step - copies * feed->copy_step;
}

/* Copies the first `indices` x `terms` of a slab where term - index < `slant`, and clears the rest. */
DEVICE void fetch_part(struct feed *feed, number *slab, int width, int indices, int terms, int slant)
{
    const int pitch = width + PADDING, copies = width * DEPTH / THREADS;
    const number *from = feed->next;
    UNROLL
    for (int copy = 0; copy < copies; copy++, from += feed->copy_step) {
        const int index = feed->index + copy * feed->index_step, term = feed->term + copy * feed->term_step;
        const bool wanted = index < indices && term < terms && (slant >= DEPTH || term - index < slant);
        copy_async(&slab[term * pitch + index], from, sizeof(number), wanted);
    }
    feed->next += feed->slab_step;
}
