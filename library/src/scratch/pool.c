#include "scratch/pool.h"

#include <stdlib.h>

#include "backend/backend.h"
#include "base/error.h"

enum { SMALLEST_LOAN = 64 << 10, SMALLEST_REGION = 2 << 20, SPARE_LOANS = 8 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void lock_pools(void)
{
    pthread_mutex_lock(&lock);
}

static void unlock_pools(void)
{
    pthread_mutex_unlock(&lock);
}

__attribute__((constructor)) static void prepare_for_forks(void)
{
    pthread_atfork(lock_pools, unlock_pools, unlock_pools);
}

static shoal_status out_of_memory(void)
{
    fail(shoal_status_memory_error, "out of host memory");
    return shoal_status_memory_error;
}

static shoal_status add_spare(struct pool *pool)
{
    struct loan *loan = calloc(1, sizeof *loan);
    if (!loan) return out_of_memory();
    const shoal_status status = backend_create_event(&loan->last_use.event, false);
    if (status != shoal_status_success) {
        free(loan);
        return status;
    }
    loan->next = pool->spares;
    pool->spares = loan;
    return shoal_status_success;
}

static void take_back(struct pool *pool, struct loan **link)
{
    struct loan *loan = *link;
    *link = loan->next;
    loan->next = pool->spares;
    pool->spares = loan;
}

static bool has_ended(const struct loan *loan)
{
    if (loan->state == IN_A_GRAPH) return loan->graph_is_gone;
    return loan->state == QUEUED && backend_has_passed(loan->last_use.event);
}

static void take_back_ended(struct pool *pool, struct region *region)
{
    for (struct loan **link = &region->loans; *link;)
        if (has_ended(*link))
            take_back(pool, link);
        else
            link = &(*link)->next;
}

/* Puts a spare loan in the first gap that is wide enough, or returns null. */
static struct loan *lend_from(struct pool *pool, struct region *region, size_t bytes)
{
    take_back_ended(pool, region);
    char *start = region->memory;
    struct loan **link = &region->loans;
    for (; *link && (size_t)((*link)->memory - start) < bytes; link = &(*link)->next)
        start = (*link)->memory + (*link)->bytes;
    if ((size_t)(region->memory + region->bytes - start) < bytes) return NULL;

    struct loan *loan = pool->spares;
    pool->spares = loan->next;
    *loan =
        (struct loan){.next = *link, .memory = start, .bytes = bytes, .last_use.event = loan->last_use.event};
    return *link = loan;
}

/* Tries `first` and the regions after it, and then a new one. A region stays, since freeing it would wait. */
static shoal_status lend_or_grow(struct pool *pool, struct region *first, size_t bytes, struct loan **loan)
{
    for (struct region *region = first; region; region = region->next)
        if ((*loan = lend_from(pool, region, bytes))) return shoal_status_success;
    struct region *region = malloc(sizeof *region);
    if (!region) return out_of_memory();
    *region = (struct region){.next = pool->reserve.next,
                              .bytes = bytes < SMALLEST_REGION ? SMALLEST_REGION : bytes};
    const shoal_status status = backend_malloc((void **)&region->memory, region->bytes);
    if (status != shoal_status_success) {
        free(region);
        return status;
    }
    pool->reserve.next = region;
    *loan = lend_from(pool, region, bytes);
    return shoal_status_success;
}

static struct loan *find_own_loan(struct pool *pool, size_t bytes, uint64_t stream_id)
{
    for (struct region *region = &pool->reserve; region; region = region->next)
        for (struct loan *loan = region->loans; loan; loan = loan->next)
            if (loan->state == QUEUED && loan->last_use.stream == stream_id && loan->bytes >= bytes)
                return loan;
    return NULL;
}

/* The last resort on a full device: the stream takes the whole reserve, behind the work that has it now. */
static shoal_status queue_for_reserve(struct pool *pool, void *stream, struct loan **loan)
{
    struct region *reserve = &pool->reserve;
    for (const struct loan *each = reserve->loans; each; each = each->next)
        if (each->state != QUEUED) return shoal_status_memory_error;
    for (const struct loan *each = reserve->loans; each; each = each->next)
        TRY(backend_stream_wait(stream, each->last_use.event));
    while (reserve->loans)
        take_back(pool, &reserve->loans);
    *loan = lend_from(pool, reserve, reserve->bytes);
    return shoal_status_success;
}

static size_t round_up(size_t bytes, size_t unit)
{
    return (bytes + unit - 1) / unit * unit;
}

/* A stream keeps the loans that it outgrows until their work is done, so sizes come in few steps. */
static size_t size_of_loan(size_t bytes)
{
    size_t unit = SMALLEST_LOAN;
    while (unit * 4 < bytes)
        unit *= 2;
    return round_up(bytes, unit);
}

static shoal_status find_room(struct pool *pool, size_t bytes, void *stream, uint64_t stream_id,
                              struct loan **loan)
{
    if ((*loan = find_own_loan(pool, bytes, stream_id))) return shoal_status_success;
    if (!pool->spares) TRY(add_spare(pool));
    const shoal_status status = lend_or_grow(pool, &pool->reserve, size_of_loan(bytes), loan);
    if (status != shoal_status_memory_error || bytes > pool->reserve.bytes) return status;
    return queue_for_reserve(pool, stream, loan);
}

shoal_status lend_to_stream(struct pool *pool, size_t bytes, void *stream, uint64_t stream_id,
                            struct loan **loan)
{
    lock_pools();
    const shoal_status status = find_room(pool, bytes, stream, stream_id, loan);
    if (status == shoal_status_success) {
        (*loan)->state = IN_A_CALL;
        (*loan)->last_use.stream = stream_id;
    }
    unlock_pools();
    return status;
}

/* If the event cannot be recorded, nobody can tell when the memory is free, and it stays lent. */
shoal_status end_loan(struct loan *loan, void *stream)
{
    TRY(backend_record(loan->last_use.event, stream));
    lock_pools();
    loan->state = QUEUED;
    unlock_pools();
    return shoal_status_success;
}

/* The runtime calls this in a thread of its own. */
static void note_graph_is_gone(void *loan)
{
    ((struct loan *)loan)->graph_is_gone = true;
}

/* A graph may live long, so it takes from the reserve only when the device is full. */
static shoal_status find_room_for_graph(struct pool *pool, size_t bytes, struct loan **loan)
{
    if (!pool->spares) TRY(add_spare(pool));
    const shoal_status status = lend_or_grow(pool, pool->reserve.next, bytes, loan);
    if (status == shoal_status_success || !(*loan = lend_from(pool, &pool->reserve, bytes))) return status;
    return shoal_status_success;
}

shoal_status lend_to_graph(struct pool *pool, size_t bytes, void *stream, const void *borrower, void **memory)
{
    struct loan *loan = NULL;
    lock_pools();
    const shoal_status status = find_room_for_graph(pool, round_up(bytes, SCRATCH_ALIGNMENT), &loan);
    if (status == shoal_status_success) {
        loan->state = IN_A_GRAPH;
        loan->borrower = backend_tie_to_graph(stream, note_graph_is_gone, loan) ? NULL : borrower;
        *memory = loan->memory;
    }
    unlock_pools();
    return status;
}

/* With `ends`, it also ends them. */
static bool has_graph_loans(struct pool *pool, const void *borrower, bool ends)
{
    bool found = false;
    lock_pools();
    for (struct region *region = &pool->reserve; region; region = region->next)
        for (struct loan *loan = region->loans; loan; loan = loan->next) {
            if (loan->borrower != borrower || loan->graph_is_gone) continue;
            found = true;
            loan->graph_is_gone = ends;
        }
    unlock_pools();
    return found;
}

void end_graph_loans(struct pool *pool, const void *borrower)
{
    if (!has_graph_loans(pool, borrower, false)) return;
    backend_synchronize_device();
    has_graph_loans(pool, borrower, true);
}

static bool serves_a_graph(const struct region *region)
{
    const struct loan *loan = region->loans;
    while (loan && (loan->state != IN_A_GRAPH || loan->graph_is_gone))
        loan = loan->next;
    return loan;
}

static void empty_region(struct pool *pool, struct region *region)
{
    backend_free(region->memory);
    while (region->loans)
        take_back(pool, &region->loans);
}

void trim_pool(struct pool *pool)
{
    lock_pools();
    for (struct region **link = &pool->reserve.next, *region; (region = *link);) {
        if (serves_a_graph(region)) {
            link = &region->next;
            continue;
        }
        *link = region->next;
        empty_region(pool, region);
        free(region);
    }
    unlock_pools();
}

shoal_status open_pool(struct pool *pool, size_t reserved_bytes)
{
    *pool = (struct pool){.reserve.bytes = reserved_bytes};
    TRY(backend_malloc((void **)&pool->reserve.memory, reserved_bytes));
    for (int i = 0; i < SPARE_LOANS; i++)
        TRY(add_spare(pool));
    return shoal_status_success;
}

void close_pool(struct pool *pool)
{
    trim_pool(pool);
    empty_region(pool, &pool->reserve);
    for (struct loan *next; pool->spares; pool->spares = next) {
        next = pool->spares->next;
        backend_destroy_event(pool->spares->last_use.event);
        free(pool->spares);
    }
}
