/* Lists the pieces of each size class, once count_pieces has counted them. A problem's entries are
 * consecutive and ascending, as a chained launch needs, and a block's problems keep their order. */

#include "kernels/classify.h"

enum { TEAM = 32, ENTRIES_WRITTEN_ALONE = 4 };

DEVICE void report_fault(const struct filing *filing, uint64_t fault)
{
    struct size_report *report = filing->report;
    if (report->owner != filing->owner || report->pending == filing->owner) return;
    const int32_t problem = (int32_t)(~fault / MAX_RULES);
    const struct rule *rule = &filing->rules[~fault % MAX_RULES];
    report->rule = *rule;
    report->routine = filing->routine;
    report->type = filing->type;
    report->problem = problem;
    report->value = rule->entries[problem];
    report->bound = rule->bounds[problem];
    store_release(&report->pending, filing->owner);
}

/* The most entries that the classes before `end` can have. */
DEVICE uint64_t room_for(const struct board *board, int end, int shift)
{
    uint64_t entries = 0;
    UNROLL
    for (int i = 0; i < MAX_CLASSES; i++)
        if (i < end) entries += board->counted[0][i] + (board->counted[1][i] >> shift);
    return entries;
}

/* Returns, to a thread for each class, where the class's list starts. */
DEVICE int64_t lay_out_lists(const struct filing *filing, struct board *board)
{
    if (own_segment() == 0) {
        board->counted[0][own_class()] = filing->ledger->problems[own_class()];
        board->counted[1][own_class()] = filing->ledger->further_pieces[own_class()];
    }
    block_sync();
    if (own_segment() > 0) return 0;
    int shift = 0;
    ROLLED
    while (shift < 62 && room_for(board, MAX_CLASSES, shift) > (uint64_t)filing->capacity)
        shift++;
    const int64_t start = (int64_t)room_for(board, own_class(), shift);
    if (own_class() == 0) board->shift = shift;
    if (block_index() == 0) {
        filing->ledger->classes[own_class()].entries = filing->entries + start;
        filing->ledger->classes[own_class()].shift = shift;
    }
    return start;
}

/* Replaces each posted amount with the sum of those before it in its segment and class. */
DEVICE void scan_segments(struct board *board)
{
    int64_t sum = 0;
    UNROLL
    for (int i = 0; i < MAX_CLASSES; i++) {
        const int slot = own_segment() * MAX_CLASSES + i;
        if (board->classes[slot] != own_class()) continue;
        const int64_t amount = board->amounts[slot];
        board->amounts[slot] = sum;
        sum += amount;
    }
    board->sums[0][own_segment()][own_class()] = sum;
    block_sync();
}

/* The entries that the block has for a class in the segments before `end`. */
DEVICE int64_t entries_before(const struct board *board, int end, int size_class)
{
    int64_t entries = 0;
    UNROLL
    for (int segment = 0; segment < SEGMENTS; segment++)
        if (segment < end) entries += board->sums[0][segment][size_class];
    return entries;
}

/* Run by a thread for each class. Takes room in its list, and leaves where that starts. */
DEVICE void claim_room(struct ledger *ledger, struct board *board, int64_t list_start, int64_t total)
{
    uint64_t *items = (uint64_t *)&ledger->classes[own_class()].items;
    const uint64_t before = total ? atomic_add(items, (uint64_t)total << board->shift) >> board->shift : 0;
    board->sums[1][0][own_class()] = list_start + (int64_t)before;
}

DEVICE void write_runs(struct entry *entries, int32_t problem, int64_t first, int64_t end, int step)
{
    ROLLED
    for (int64_t run = first; run < end; run += step) {
        const struct entry entry = {problem, (int32_t)run};
        entries[run] = entry;
    }
}

/* A team of lanes writes a long list together. */
DEVICE void write_entries(struct entry *entries, int64_t problem, int32_t start, int32_t count)
{
    const bool is_long = count > ENTRIES_WRITTEN_ALONE;
    if (!is_long) write_runs(entries + start, (int32_t)problem, 0, count, 1);
    if (!warp_any(is_long)) return;
    const int lane = thread_index() % TEAM;
    ROLLED
    for (int owner = 0; owner < TEAM; owner++)
        write_runs(entries + shuffle_i32(start, owner, TEAM), (int32_t)(problem - lane + owner), lane,
                   shuffle_i32(is_long ? count : 0, owner, TEAM), TEAM);
}

/* The first round is prepared while count_pieces still runs, in the hope that the shift is 0. */
DEVICE void run(const struct filing *filing, char *shared)
{
    struct board *board = (struct board *)shared;
    int64_t first = (int64_t)block_index() * THREADS, list_start = 0;
    int shift = 0;
    ROLLED
    for (bool laid_out = false; first < filing->count; laid_out = true) {
        const int64_t problem = first + thread_index();
        const struct share share =
            problem < filing->count ? classify(filing, read_sizes(filing, problem)) : no_share();
        const int64_t count = share.pieces ? ((share.pieces - 1) >> shift) + 1 : 0;
        post(board, share.size_class, count);
        scan_segments(board);
        const int64_t place =
            count ? entries_before(board, own_segment(), share.size_class) + board->amounts[thread_index()]
                  : 0;
        const int64_t total = own_segment() == 0 ? entries_before(board, SEGMENTS, own_class()) : 0;
        if (!laid_out) {
            outlast_last_launch();
            const uint64_t fault = filing->ledger->fault;
            list_start = lay_out_lists(filing, board);
            if (fault && block_index() == 0 && thread_index() == 0) report_fault(filing, fault);
            if (fault) return;
            block_sync();
            shift = board->shift;
            if (shift > 0) continue;
        }
        if (own_segment() == 0) claim_room(filing->ledger, board, list_start, total);
        block_sync();
        const int64_t start = count ? board->sums[1][0][share.size_class] + place : 0;
        write_entries(filing->entries, problem, (int32_t)start, (int32_t)count);
        first += (int64_t)block_count() * THREADS;
    }
}
