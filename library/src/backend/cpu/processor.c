#include "backend/cpu/processor.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <time.h>

/* A block that polls for this long, while none of its threads does anything else, will never be answered. */
enum { MAX_POLLING_SECONDS = 60, POLLS_PER_YIELD = 64 };

struct processor {
    struct processor *next_idle;
    struct fibre host;
    /* One block leads for some barriers while the other stands still, so that a missing wait shows. */
    int leader, lead_left;
    unsigned dice;
    struct fault fault;
    long polls;
    time_t polling_since;
    struct block blocks[RESIDENT_BLOCKS];
};

_Thread_local struct thread *this_thread;

/* Stacks are costly to make, so processors outlive the host threads that use them. */
static pthread_mutex_t idle_lock = PTHREAD_MUTEX_INITIALIZER;
static struct processor *idle;

struct processor *acquire_processor(void)
{
    pthread_mutex_lock(&idle_lock);
    struct processor *processor = idle;
    if (processor) idle = processor->next_idle;
    pthread_mutex_unlock(&idle_lock);
    return processor ? processor : calloc(1, sizeof *processor);
}

void release_processor(struct processor *processor)
{
    pthread_mutex_lock(&idle_lock);
    processor->next_idle = idle;
    idle = processor;
    pthread_mutex_unlock(&idle_lock);
}

void reserve_processors(int count)
{
    static int reserved;
    pthread_mutex_lock(&idle_lock);
    for (struct processor *processor; reserved < count && (processor = calloc(1, sizeof *processor));
         reserved++) {
        processor->next_idle = idle;
        idle = processor;
    }
    pthread_mutex_unlock(&idle_lock);
}

static struct thread_list alone(struct thread *thread)
{
    thread->next = NULL;
    return (struct thread_list){thread, thread};
}

static struct thread_list joined(struct thread_list front, struct thread_list back)
{
    if (!front.first) return back;
    if (!back.first) return front;
    front.last->next = back.first;
    return (struct thread_list){front.first, back.last};
}

/* From 0 to 7. */
static int roll_dice(struct processor *processor)
{
    processor->dice = processor->dice * 1664525 + 1013904223;
    return (int)(processor->dice >> 29);
}

static void pass_lead(struct processor *processor, const struct block *from)
{
    processor->leader = (int)(from - processor->blocks + 1) % RESIDENT_BLOCKS;
    processor->lead_left = 1 << roll_dice(processor);
}

/* Passes from a fibre to the next ready thread, or with none to the host. */
static inline void run_next(struct processor *processor, struct fibre *from)
{
    struct thread_list *ready = &processor->blocks[processor->leader].ready;
    for (int b = 0; !ready->first && b < RESIDENT_BLOCKS; b++)
        ready = &processor->blocks[b].ready;
    struct thread *next = this_thread = ready->first;
    if (next) ready->first = next->next;
    struct fibre *to = next ? &next->fibre : &processor->host;
    if (to != from) switch_fibre(from, to);
}

_Noreturn void cpu_trap(const char *fault, const char *site)
{
    struct thread *thread = this_thread;
    struct processor *processor = thread->block->processor;
    processor->fault = (struct fault){fault, site, thread->block->index, thread->index};
    switch_fibre(&thread->fibre, &processor->host);
    __builtin_unreachable();
}

/* Returns all who wait once the last has come, and until then nobody. */
static inline struct thread_list arrive(struct barrier *barrier, struct thread *thread, const char *site)
{
    const struct thread_list nobody = {NULL, NULL};
    if (barrier->arrived && barrier->site != site) cpu_trap("threads that wait at different places", site);
    barrier->site = site;
    barrier->waiting = joined(alone(thread), barrier->arrived ? barrier->waiting : nobody);
    if (++barrier->arrived < barrier->members) return nobody;
    barrier->arrived = 0;
    return barrier->waiting;
}

void meet_warp(struct thread *thread, const char *site)
{
    struct processor *processor = thread->block->processor;
    const struct thread_list released = arrive(&thread->warp->barrier, thread, site);
    if (released.first) {
        thread->warp->turn ^= 1;
        thread->block->ready = joined(released, thread->block->ready);
    }
    run_next(processor, &thread->fibre);
}

void cpu_block_sync(const char *site)
{
    struct thread *thread = this_thread;
    struct block *block = thread->block;
    struct processor *processor = block->processor;
    const struct thread_list released = arrive(&block->barrier, thread, site);
    block->ready = joined(block->ready, released);
    if (released.first && --processor->lead_left == 0) pass_lead(processor, block);
    processor->polls = 0;
    run_next(processor, &thread->fibre);
}

void cpu_spin_pause(const char *site)
{
    struct thread *thread = this_thread;
    struct processor *processor = thread->block->processor;
    if (processor->polls++ == 0) processor->polling_since = time(NULL);
    if (processor->polls % POLLS_PER_YIELD == 0) {
        if (time(NULL) - processor->polling_since > MAX_POLLING_SECONDS) cpu_trap("an endless wait", site);
        sched_yield();
    }
    thread->block->ready = joined(thread->block->ready, alone(thread));
    pass_lead(processor, thread->block);
    run_next(processor, &thread->fibre);
}

void sleep_on(struct thread *thread, const void *address, const char *site)
{
    thread->awaited = address;
    thread->site = site;
    thread->block->asleep = joined(alone(thread), thread->block->asleep);
    run_next(thread->block->processor, &thread->fibre);
}

/* The dice say whether they go ahead of those that are ready. */
void wake_sleepers(struct block *block, const void *address)
{
    struct thread_list woken = {NULL, NULL}, others = {NULL, NULL};
    for (struct thread *thread = block->asleep.first, *next; thread; thread = next) {
        struct thread_list *list = thread->awaited == address ? &woken : &others;
        next = thread->next;
        *list = joined(*list, alone(thread));
    }
    block->asleep = others;
    block->ready =
        roll_dice(block->processor) < 4 ? joined(woken, block->ready) : joined(block->ready, woken);
    if (--block->processor->lead_left == 0) pass_lead(block->processor, block);
    block->processor->polls = 0;
}

/* Lets the other block go first, and then goes on ahead of this block's other threads. */
static void give_way(struct thread *thread)
{
    struct block *block = thread->block;
    block->ready = joined(alone(thread), block->ready);
    pass_lead(block->processor, block);
    run_next(block->processor, &thread->fibre);
}

/* Threads that look at one flag need not see the same value. */
uint64_t cpu_load_acquire(const uint64_t *flag)
{
    const uint64_t value = __atomic_load_n(flag, __ATOMIC_ACQUIRE);
    if (roll_dice(this_thread->block->processor) == 0) give_way(this_thread);
    return value;
}

/* Whoever waits for the flag goes on at once, ahead of any store that should have come before it. */
void cpu_store_release(uint64_t *flag, uint64_t value)
{
    __atomic_store_n(flag, value, __ATOMIC_RELEASE);
    give_way(this_thread);
}

/* Not inlined: its caller moves between host threads, and must not remember where this_thread is. */
__attribute__((noinline)) static void retire(struct thread *thread)
{
    thread->block->running--;
    run_next(thread->block->processor, &thread->fibre);
}

/* A fibre serves the same thread of block after block. */
static void serve_thread(struct transfer transfer)
{
    finish_switch(transfer, NULL);
    for (struct thread *thread = this_thread;;) {
        struct block *block = thread->block;
        void (*const entry)(const void *, char *) = block->grid->kernel->entry;
        entry(block->grid->arguments, block->shared);
        retire(thread);
    }
}

static bool prepare_thread(struct block *block, int index)
{
    const int width = block->grid->model->warp, threads = block->grid->kernel->threads;
    struct thread *thread = &block->threads[index];
    thread->block = block;
    thread->warp = &block->warps[index / width];
    thread->index = index;
    thread->lane = index % width;
    thread->open_copies = thread->open_wgmmas = thread->committed_groups = 0;
    thread->has_unfenced_loads = false;
    if (thread->lane == 0)
        thread->warp->barrier =
            (struct barrier){.members = threads - index < width ? threads - index : width};
    thread->copies = block->copies[index];
    thread->wgmmas = block->wgmmas[index];
    return thread->fibre.context || reset_fibre(&thread->fibre, serve_thread);
}

static bool prepare_block(struct block *block, unsigned seed)
{
    const struct kernel *kernel = block->grid->kernel;
    if (!block->shared_end) {
        char *memory = cpu_map_guarded(MAX_SHARED_BYTES);
        if (!memory) return false;
        block->shared_end = memory + MAX_SHARED_BYTES;
    }
    /* It ends at the guard page, so that an overrun stops the program. */
    block->shared = block->shared_end - (size_t)(kernel->shared_bytes + 15) / 16 * 16;
    memset(block->shared, POISON, (size_t)kernel->shared_bytes);
    block->barrier = (struct barrier){.members = kernel->threads};
    block->running = kernel->threads;
    block->asleep.first = NULL;

    struct thread_list *ready = &block->ready;
    for (int i = 0; i < kernel->threads; i++) {
        const int index = (int)((i + seed / 2) % (unsigned)kernel->threads);
        if (!prepare_thread(block, index)) return false;
        const struct thread_list thread = alone(&block->threads[index]);
        *ready = seed % 2 ? joined(thread, *ready) : joined(*ready, thread);
    }
    return true;
}

/* With nobody ready, a thread that has not ended is waiting for one that will not come. */
static struct fault find_deadlock(const struct block *block)
{
    const struct thread *sleeper = block->asleep.first;
    if (sleeper)
        return (struct fault){"a phase that never ends", sleeper->site, block->index, sleeper->index};
    const struct barrier *barrier = &block->barrier;
    for (int i = 0; i < block->grid->kernel->threads; i++)
        if (block->threads[i].warp->barrier.arrived) barrier = &block->threads[i].warp->barrier;
    const int thread = barrier->arrived ? barrier->waiting.first->index : 0;
    return (struct fault){barrier == &block->barrier ? "a barrier that only some threads reach"
                                                     : "a warp operation that only some lanes reach",
                          barrier->site, block->index, thread};
}

/* After a fault, fibres stand in the middle of a kernel. */
static void abandon_fibres(struct processor *processor)
{
    for (int b = 0; b < RESIDENT_BLOCKS; b++)
        for (int i = 0; i < MAX_THREADS; i++)
            processor->blocks[b].threads[i].fibre.context = NULL;
}

struct fault run_blocks(struct processor *processor, const struct grid *grid, const int *indices, int count,
                        unsigned seed)
{
    for (int b = 0; b < RESIDENT_BLOCKS; b++)
        processor->blocks[b].ready.first = NULL;
    processor->leader = 0;
    processor->lead_left = 1; /* each block draws a ticket before either runs ahead */
    processor->dice = seed * 2654435761U;
    processor->fault.what = NULL;
    processor->polls = 0;
    for (int b = 0; b < count; b++) {
        struct block *block = &processor->blocks[b];
        block->processor = processor;
        block->grid = grid;
        block->index = indices[b];
        if (!prepare_block(block, seed))
            return (struct fault){"no host memory for its threads", "its start", block->index, 0};
    }
    run_next(processor, &processor->host);
    for (int b = 0; b < count && !processor->fault.what; b++)
        if (processor->blocks[b].running) processor->fault = find_deadlock(&processor->blocks[b]);
    if (processor->fault.what) abandon_fibres(processor);
    return processor->fault;
}
