/* The first pass of a counting sort by size class: checks every entry of a variable-size call, and counts the
 * problems and pieces of each class.
 *
 * A thread takes a problem at a time, and each block stores its own counts. So nothing has to be zero
 * beforehand, and this launch can clear what the later ones need, which saves the call a memset. */

#include "kernels/variable/size_class.h"

/* Every load is issued before any is used: the launch is little more than their latency. */
DEVICE struct classification inspect(const struct sorting *sorting, int64_t problem, uint64_t *fault)
{
    const int rules = problem < sorting->count ? sorting->rule_count : 0;
    int32_t values[MAX_RULES], bounds[MAX_RULES];
    UNROLL
    for (int i = 0; i < MAX_RULES; i++) {
        values[i] = i < rules ? sorting->rules[i].entries[problem] : 0;
        bounds[i] = i < rules ? sorting->rules[i].bounds[problem] : 0;
    }
    const struct classification found = classify_problem(sorting, problem);
    UNROLL
    for (int i = 0; i < MAX_RULES; i++)
        if (!*fault && i < rules &&
            !passes(sorting->rules[i].test, values[i], bounds[i], found.size_class == NO_CLASS))
            *fault = ~(uint64_t)(problem * MAX_RULES + i);
    return found;
}

DEVICE void run(const struct sorting *sorting, char *shared)
{
    struct shared_storage *storage = (struct shared_storage *)shared;
    const int step = block_count() * THREADS;
    for (int word = block_index() * THREADS + thread_index(); word < sorting->cleared_words; word += step)
        sorting->cleared[word] = 0;

    int64_t problems = 0, pieces = 0;
    uint64_t fault = 0;
    ROLLED
    for (int64_t first = (int64_t)block_index() * THREADS; first < sorting->count; first += step) {
        const struct classification found = inspect(sorting, first + thread_index(), &fault);
        publish(storage, found.size_class, found.pieces);
        UNROLL
        for (int i = 0; i < MAX_CLASSES; i++) {
            const int slot = own_segment() * MAX_CLASSES + i;
            const bool own = storage->classes[slot] == own_class();
            const int64_t amount = storage->amounts[slot];
            problems += own;
            pieces += own ? amount : 0;
        }
        block_sync();
    }
    add_up_segments(storage, problems, pieces - problems, fault);
    struct block_counts *counts = &sorting->counts[block_index()];
    if (own_segment() < 2)
        (own_segment() ? counts->further_pieces : counts->problems)[own_class()] =
            storage->counted[own_segment()][own_class()];
    if (thread_index() == 0) counts->fault = storage->fault;
}
