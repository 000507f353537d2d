/* Checks every entry of a variable-size call, and counts the problems and pieces of each size class. */

#include "kernels/classify.h"

/* Every load is issued before any is used: the launch is little more than their latency. */
DEVICE struct share inspect(const struct filing *filing, int64_t problem, uint64_t *fault)
{
    const struct sizes sizes = read_sizes(filing, problem);
    int32_t values[MAX_RULES], bounds[MAX_RULES];
    UNROLL
    for (int i = 0; i < MAX_RULES; i++) {
        values[i] = i < filing->rule_count ? filing->rules[i].entries[problem] : 0;
        bounds[i] = i < filing->rule_count ? filing->rules[i].bounds[problem] : 0;
    }
    UNROLL
    for (int i = 0; i < MAX_RULES; i++)
        if (!*fault && !PASSES(filing->rules[i].test, values[i], bounds[i], is_empty(filing, sizes)))
            *fault = ~(uint64_t)(problem * MAX_RULES + i);
    return classify(filing, sizes);
}

DEVICE void add_to_ledger(struct ledger *ledger, struct board *board, int64_t problems, int64_t pieces)
{
    board->sums[0][own_segment()][own_class()] = problems;
    board->sums[1][own_segment()][own_class()] = pieces - problems;
    block_sync();
    if (own_segment() >= 2) return;
    int64_t total = 0;
    UNROLL
    for (int segment = 0; segment < SEGMENTS; segment++)
        total += board->sums[own_segment()][segment][own_class()];
    uint64_t *counters = own_segment() == 0 ? ledger->problems : ledger->further_pieces;
    if (total > 0) atomic_add(&counters[own_class()], (uint64_t)total);
}

DEVICE void run(const struct filing *filing, char *shared)
{
    struct board *board = (struct board *)shared;
    int64_t problems = 0, pieces = 0;
    uint64_t fault = 0;
    const int64_t step = (int64_t)block_count() * THREADS;
    ROLLED
    for (int64_t first = (int64_t)block_index() * THREADS; first < filing->count; first += step) {
        const int64_t problem = first + thread_index();
        const struct share share = problem < filing->count ? inspect(filing, problem, &fault) : no_share();
        post(board, share.size_class, share.pieces);
        UNROLL
        for (int i = 0; i < MAX_CLASSES; i++) {
            const int slot = own_segment() * MAX_CLASSES + i;
            const bool own = board->classes[slot] == own_class();
            const int64_t amount = board->amounts[slot];
            problems += own;
            pieces += own ? amount : 0;
        }
        block_sync();
    }
    if (fault) atomic_max(&filing->ledger->fault, fault);
    add_to_ledger(filing->ledger, board, problems, pieces);
}
