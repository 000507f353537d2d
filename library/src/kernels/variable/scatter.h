/* The second pass of the counting sort: lists the pieces of each size class. A block claims room in each list
 * with one atomic, and a scan gives its problems their places. So a problem's entries are
 * consecutive and ascending, as a chained launch needs, and a block's problems keep their order. */

#include "kernels/variable/size_class.h"

STATIC_ASSERT(THREADS >= MAX_COUNTING_BLOCKS, "a thread looks at each block's fault");

enum { WRITERS = 32, ENTRIES_WRITTEN_ALONE = 4 };

DEVICE void report_fault(const struct sorting *sorting, uint64_t fault)
{
    struct size_report *report = sorting->report;
    if (report->owner != sorting->owner || report->pending == sorting->owner) return;
    const int32_t problem = (int32_t)(~fault / MAX_RULES);
    const struct rule *rule = &sorting->rules[~fault % MAX_RULES];
    report->rule = *rule;
    report->routine = sorting->routine;
    report->type = sorting->type;
    report->problem = problem;
    report->value = rule->entries[problem];
    report->bound = rule->bounds[problem];
    store_release(&report->pending, sorting->owner);
}

/* The most entries that the classes before `end` can have. */
DEVICE uint64_t room_for(const struct shared_storage *storage, int end, int shift)
{
    uint64_t entries = 0;
    UNROLL
    for (int i = 0; i < MAX_CLASSES; i++)
        if (i < end) entries += storage->counted[0][i] + (storage->counted[1][i] >> shift);
    return entries;
}

DEVICE void add_up_blocks(const struct sorting *sorting, struct shared_storage *storage)
{
    enum { LOADS_IN_FLIGHT = 4 };
    uint64_t problems = 0, further_pieces = 0;
    const uint64_t fault =
        thread_index() < sorting->counting_blocks ? sorting->counts[thread_index()].fault : 0;
    ROLLED
    for (int first = own_segment(); first < sorting->counting_blocks; first += LOADS_IN_FLIGHT * SEGMENTS) {
        UNROLL
        for (int i = 0; i < LOADS_IN_FLIGHT; i++) {
            const int block = first + i * SEGMENTS;
            problems += block < sorting->counting_blocks ? sorting->counts[block].problems[own_class()] : 0;
            further_pieces +=
                block < sorting->counting_blocks ? sorting->counts[block].further_pieces[own_class()] : 0;
        }
    }
    add_up_segments(storage, (int64_t)problems, (int64_t)further_pieces, fault);
}

DEVICE void report_to_host(const struct sorting *sorting, const struct shared_storage *storage)
{
    unsigned classes_with_work = 0;
    UNROLL
    for (int i = 0; i < MAX_CLASSES; i++)
        classes_with_work |= (unsigned)(storage->counted[0][i] > 0) << i;
    if (storage->fault) report_fault(sorting, storage->fault);
    *(volatile uint64_t *)&sorting->report->census =
        census_of(sorting->launch, storage->fault ? 0 : classes_with_work);
}

/* Returns, to a thread for each class, where the class's list starts. */
DEVICE int64_t lay_out_lists(const struct sorting *sorting, struct shared_storage *storage)
{
    if (own_segment() > 0) return 0;
    int shift = 0;
    ROLLED
    while (shift < 62 && room_for(storage, MAX_CLASSES, shift) > (uint64_t)sorting->capacity)
        shift++;
    const int64_t start = (int64_t)room_for(storage, own_class(), shift);
    if (own_class() == 0) storage->shift = shift;
    if (block_index() == 0) {
        sorting->lists[own_class()].entries = sorting->entries + start;
        sorting->lists[own_class()].shift = shift;
    }
    return start;
}

/* Replaces each published amount with the sum of those before it in its segment and class. */
DEVICE void scan_segments(struct shared_storage *storage)
{
    int64_t sum = 0;
    UNROLL
    for (int i = 0; i < MAX_CLASSES; i++) {
        const int slot = own_segment() * MAX_CLASSES + i;
        if (storage->classes[slot] != own_class()) continue;
        const int64_t amount = storage->amounts[slot];
        storage->amounts[slot] = sum;
        sum += amount;
    }
    storage->sums[0][own_segment()][own_class()] = sum;
    block_sync();
}

/* The entries that the block has for a class in the segments before `end`. */
DEVICE int64_t entries_before(const struct shared_storage *storage, int end, int size_class)
{
    int64_t entries = 0;
    UNROLL
    for (int segment = 0; segment < SEGMENTS; segment++)
        if (segment < end) entries += storage->sums[0][segment][size_class];
    return entries;
}

/* Run by a thread for each class. Takes room in its list, and leaves where that starts. */
DEVICE void claim_room(struct size_class *lists, struct shared_storage *storage, int64_t list_start,
                       int64_t total)
{
    uint64_t *tile_count = (uint64_t *)&lists[own_class()].tile_count;
    const uint64_t before =
        total ? atomic_add(tile_count, (uint64_t)total << storage->shift) >> storage->shift : 0;
    storage->sums[1][0][own_class()] = list_start + (int64_t)before;
}

DEVICE void write_runs(struct entry *entries, int32_t problem, int64_t first, int64_t end, int step)
{
    ROLLED
    for (int64_t run = first; run < end; run += step) {
        const struct entry entry = {problem, (int32_t)run};
        entries[run] = entry;
    }
}

/* WRITERS lanes write a long list together. */
DEVICE void write_entries(struct entry *entries, int64_t problem, int32_t start, int32_t count)
{
    const bool is_long = count > ENTRIES_WRITTEN_ALONE;
    if (!is_long) write_runs(entries + start, (int32_t)problem, 0, count, 1);
    if (!warp_any(is_long)) return;
    const int lane = thread_index() % WRITERS;
    ROLLED
    for (int owner = 0; owner < WRITERS; owner++)
        write_runs(entries + shuffle_i32(start, owner, WRITERS), (int32_t)(problem - lane + owner), lane,
                   shuffle_i32(is_long ? count : 0, owner, WRITERS), WRITERS);
}

DEVICE void clear_result(const struct sorting *sorting, int64_t problem)
{
    ROLLED
    for (int word = 0; word < sorting->result_halfwords; word++)
        sorting->results[problem * sorting->result_halfwords + word] = 0;
}

/* The first round is prepared while count_pieces still runs, for a shift of 0. That nearly always holds, and
 * otherwise the round is repeated. */
DEVICE void run(const struct sorting *sorting, char *shared)
{
    struct shared_storage *storage = (struct shared_storage *)shared;
    int64_t first = (int64_t)block_index() * THREADS, list_start = 0;
    int shift = 0;
    ROLLED
    for (bool laid_out = false; first < sorting->count; laid_out = true) {
        const int64_t problem = first + thread_index();
        const struct classification classified = classify_problem(sorting, problem);
        const int64_t count = classified.pieces ? ((classified.pieces - 1) >> shift) + 1 : 0;
        publish(storage, classified.size_class, count);
        scan_segments(storage);
        const int64_t place = count ? entries_before(storage, own_segment(), classified.size_class) +
                                          storage->amounts[thread_index()]
                                    : 0;
        const int64_t total = own_segment() == 0 ? entries_before(storage, SEGMENTS, own_class()) : 0;
        if (!laid_out) {
            outlast_last_launch();
            add_up_blocks(sorting, storage);
            if (block_index() == 0 && thread_index() == THREADS - 1) report_to_host(sorting, storage);
            if (storage->fault) return;
            list_start = lay_out_lists(sorting, storage);
            block_sync();
            shift = storage->shift;
            if (shift > 0) continue;
        }
        if (own_segment() == 0) claim_room(sorting->lists, storage, list_start, total);
        block_sync();
        const int64_t start = count ? storage->sums[1][0][classified.size_class] + place : 0;
        write_entries(sorting->entries, problem, (int32_t)start, (int32_t)count);
        if (problem < sorting->count && classified.size_class == NO_CLASS) clear_result(sorting, problem);
        first += (int64_t)block_count() * THREADS;
    }
}
