/* Moves a thread's elements between device memory and shared memory, along an iterator that steps through
 * both. Callers lay neighbouring threads along the matrix's contiguous index, so that the accesses coalesce.
 * Bit i of a mask says whether the iterator's element i is wanted. */
#ifndef COPY_H
#define COPY_H

#include "kernels/device/element.h"

/* All in bytes, which saves a multiplication at each step. */
struct copy_iterator {
    char *global;
    int64_t global_step;
    int shared, shared_step;
};

DEVICE struct copy_iterator make_iterator(stored *global, int64_t global_step, int shared, int shared_step)
{
    const int size = (int)sizeof(number);
    const struct copy_iterator iterator = {(char *)global, global_step * (int)sizeof(stored), shared * size,
                                           shared_step * size};
    return iterator;
}

DEVICE void advance_iterator(struct copy_iterator *iterator)
{
    iterator->global += iterator->global_step;
    OPAQUE_POINTER(iterator->global);
}

/* For a count from 0 to 32. The shift is 64 bits wide, since LLVM before 20 turns `~0u >> (32 - count)` into
 * an AMD instruction that takes a width of 32 for 0. */
DEVICE unsigned low_bits(int count)
{
    return (unsigned)(((uint64_t)1 << count) - 1);
}

/* Bits begin to end - 1, for bounds up to 32. */
DEVICE unsigned mask_of(int begin, int end)
{
    return end > begin && end > 0 ? low_bits(end) & ~low_bits(begin > 0 ? begin : 0) : 0;
}

/* Loads elements `begin` to `end` - 1 into registers, with zeros for the unwanted. Each call goes on in
 * device memory where the last one stopped. */
DEVICE void copy_to_registers(struct copy_iterator *iterator, loaded *values, int begin, int end,
                              unsigned mask)
{
    UNROLL
    for (int i = begin; i < end; i++, advance_iterator(iterator))
        values[i] = load_if(mask & 1u << i, (const stored *)iterator->global);
}

DEVICE void copy_from_registers(struct copy_iterator *iterator, const number *values, int count,
                                unsigned mask)
{
    UNROLL
    for (int i = 0; i < count; i++, advance_iterator(iterator)) {
        ASSUME_GLOBAL(iterator->global);
        if (mask & 1u << i) *(number *)iterator->global = values[i];
    }
}

DEVICE void store_registers(const struct copy_iterator *iterator, number *shared, const number *values,
                            int begin, int end, unsigned mask)
{
    UNROLL
    for (int i = begin; i < end; i++)
        if (mask & 1u << i)
            *(number *)((char *)shared + iterator->shared + i * iterator->shared_step) = values[i];
}

#if !NARROW_BYTES
enum unwanted { SKIP, CLEAR };

/* Copies those elements to shared memory. */
DEVICE void copy_to_shared(struct copy_iterator *iterator, number *shared, int begin, int end, unsigned mask,
                           enum unwanted unwanted)
{
    if (COPIES_BLOCK) {
        number values[32];
        copy_to_registers(iterator, values, begin, end, mask);
        store_registers(iterator, shared, values, begin, end, unwanted == CLEAR ? ~0u : mask);
        return;
    }
    char *first = (char *)shared + iterator->shared;
    int step = iterator->shared_step;
    OPAQUE_INT(step);
    UNROLL
    for (int i = begin; i < end; i++, advance_iterator(iterator)) {
        if (unwanted == CLEAR)
            copy_async(first + i * step, iterator->global, sizeof(number), mask & 1u << i);
        else
            copy_async_if(first + i * step, iterator->global, sizeof(number), mask & 1u << i);
    }
}
#endif

/* Likewise. The elements must lie inside `shared`, wanted or not. */
DEVICE void copy_from_shared(struct copy_iterator *iterator, const number *shared, int begin, int end,
                             unsigned mask)
{
    const char *first = (const char *)shared + iterator->shared;
    int step = iterator->shared_step;
    OPAQUE_INT(step);
    UNROLL
    for (int i = begin; i < end; i++, advance_iterator(iterator)) {
        const number value = *(const number *)(first + i * step);
        ASSUME_GLOBAL(iterator->global);
        if (mask & 1u << i) *(number *)iterator->global = value;
    }
}

#endif
