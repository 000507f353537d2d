/* What a thread does by itself: find its place, copy asynchronously, and update counters. */
#include "backend/cpu/processor.h"

int cpu_warp(void)
{
    return this_thread->block->grid->model->warp;
}

enum matrix_unit cpu_matrix_unit(void)
{
    return this_thread->block->grid->model->matrix_unit;
}

int thread_index(void)
{
    return this_thread->index;
}

int block_index(void)
{
    return this_thread->block->index;
}

int block_count(void)
{
    return this_thread->block->grid->blocks;
}

/* The three cases have constant sizes, which spares a call for every element. */
static void move(void *to, const void *from, int bytes)
{
    if (bytes == 4) memcpy(to, from, 4);
    if (bytes == 8) memcpy(to, from, 8);
    if (bytes == 16) memcpy(to, from, 16);
}

static void land_oldest(struct thread *thread, int count)
{
    static const char zeros[16];
    for (const struct open_copy *copy = thread->copies; copy < thread->copies + count; copy++)
        move(copy->to, copy->from ? copy->from : zeros, copy->bytes);
    thread->open_copies -= count;
    memmove(thread->copies, thread->copies + count, (size_t)thread->open_copies * sizeof *thread->copies);
}

/* A GPU may write at any moment until the wait, so until then the destination holds neither value. */
void cpu_copy_async(void *shared, const void *global, int bytes, bool wanted, const char *site)
{
    static const int64_t poison[2] = {-1, -1};
    struct thread *thread = this_thread;
    if (bytes != 4 && bytes != 8 && bytes != 16) cpu_trap("an asynchronous copy of an illegal size", site);
    if (((uintptr_t)shared | (wanted ? (uintptr_t)global : 0)) & (uintptr_t)(bytes - 1))
        cpu_trap("a misaligned asynchronous copy", site);
    if ((char *)shared < thread->block->shared || (char *)shared + bytes > thread->block->shared_end)
        cpu_trap("an asynchronous copy to outside shared memory", site);
    if (wanted && !global) cpu_trap("an asynchronous copy from a null pointer", site);

    if (thread->open_copies == MAX_OPEN_COPIES) land_oldest(thread, MAX_OPEN_COPIES / 2);
    move(shared, poison, bytes);
    thread->copies[thread->open_copies++] =
        (struct open_copy){shared, wanted ? global : NULL, bytes, thread->committed_groups};
}

void copy_commit(void)
{
    this_thread->committed_groups++;
}

void copy_wait(int pending)
{
    struct thread *thread = this_thread;
    int count = 0;
    while (count < thread->open_copies && thread->copies[count].group < thread->committed_groups - pending)
        count++;
    land_oldest(thread, count);
}

uint64_t atomic_add(uint64_t *counter, uint64_t value)
{
    return __atomic_fetch_add(counter, value, __ATOMIC_RELAXED);
}

uint64_t atomic_or(uint64_t *counter, uint64_t value)
{
    return __atomic_fetch_or(counter, value, __ATOMIC_RELAXED);
}

uint64_t atomic_max(uint64_t *counter, uint64_t value)
{
    uint64_t old = __atomic_load_n(counter, __ATOMIC_RELAXED);
    while (value > old &&
           !__atomic_compare_exchange_n(counter, &old, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        ;
    return old;
}
