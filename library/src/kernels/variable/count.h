/* The first pass of a counting sort by size class: checks every entry of a variable-size call, and counts the
 * problems and pieces of each class. A thread takes a problem at a time, and a block adds up as size_class.h
 * describes, so that it needs few atomics. */

#include "kernels/variable/size_class.h"

/* Every load is issued before any is used: the launch is little more than their latency. */
DEVICE struct classification inspect(const struct sorting *sorting, int64_t problem, uint64_t *fault)
{
    const struct sizes sizes = read_sizes(sorting, problem);
    int32_t values[MAX_RULES], bounds[MAX_RULES];
    UNROLL
    for (int i = 0; i < MAX_RULES; i++) {
        values[i] = i < sorting->rule_count ? sorting->rules[i].entries[problem] : 0;
        bounds[i] = i < sorting->rule_count ? sorting->rules[i].bounds[problem] : 0;
    }
    UNROLL
    for (int i = 0; i < MAX_RULES; i++)
        if (!*fault && !passes(sorting->rules[i].test, values[i], bounds[i], is_empty(sorting, sizes)))
            *fault = ~(uint64_t)(problem * MAX_RULES + i);
    return classify(sorting, sizes);
}

DEVICE void add_to_counts(struct class_counts *class_counts, struct shared_storage *storage, int64_t problems,
                          int64_t pieces)
{
    storage->sums[0][own_segment()][own_class()] = problems;
    storage->sums[1][own_segment()][own_class()] = pieces - problems;
    block_sync();
    if (own_segment() >= 2) return;
    int64_t total = 0;
    UNROLL
    for (int segment = 0; segment < SEGMENTS; segment++)
        total += storage->sums[own_segment()][segment][own_class()];
    uint64_t *counters = own_segment() == 0 ? class_counts->problems : class_counts->further_pieces;
    if (total > 0) atomic_add(&counters[own_class()], (uint64_t)total);
}

DEVICE void run(const struct sorting *sorting, char *shared)
{
    struct shared_storage *storage = (struct shared_storage *)shared;
    int64_t problems = 0, pieces = 0;
    uint64_t fault = 0;
    const int64_t step = (int64_t)block_count() * THREADS;
    ROLLED
    for (int64_t first = (int64_t)block_index() * THREADS; first < sorting->count; first += step) {
        const int64_t problem = first + thread_index();
        const struct classification classified =
            problem < sorting->count ? inspect(sorting, problem, &fault) : no_class();
        publish(storage, classified.size_class, classified.pieces);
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
    if (fault) atomic_max(&sorting->class_counts->fault, fault);
    add_to_counts(sorting->class_counts, storage, problems, pieces);
}
