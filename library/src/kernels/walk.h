/* A thread's path through the elements that it moves between device memory and shared memory. Only walks
 * know how a matrix is stored: they lay neighbouring threads along its contiguous index. Bit i of a mask
 * says whether the walk's element i is wanted. */

/* All in bytes, which saves a multiplication at each step. */
struct walk {
    char *global;
    int64_t global_step;
    int shared, shared_step;
};

DEVICE struct walk make_walk(number *global, int64_t global_step, int shared, int shared_step)
{
    const int size = (int)sizeof(number);
    const struct walk walk = {(char *)global, global_step * size, shared * size, shared_step * size};
    return walk;
}

DEVICE void step_on(struct walk *walk)
{
    walk->global += walk->global_step;
    OPAQUE_POINTER(walk->global);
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
DEVICE void load_walk(struct walk *walk, number *values, int begin, int end, unsigned mask)
{
    UNROLL
    for (int i = begin; i < end; i++, step_on(walk))
        values[i] = load_if(mask & 1u << i, (const number *)walk->global);
}

DEVICE void deposit_walk(const struct walk *walk, number *shared, const number *values, int begin, int end,
                         unsigned mask)
{
    UNROLL
    for (int i = begin; i < end; i++)
        if (mask & 1u << i) *(number *)((char *)shared + walk->shared + i * walk->shared_step) = values[i];
}

enum unwanted { SKIP, CLEAR };

/* Copies those elements to shared memory. */
DEVICE void fetch_walk(struct walk *walk, number *shared, int begin, int end, unsigned mask,
                       enum unwanted unwanted)
{
    if (COPIES_BLOCK) {
        number values[32];
        load_walk(walk, values, begin, end, mask);
        deposit_walk(walk, shared, values, begin, end, unwanted == CLEAR ? ~0u : mask);
        return;
    }
    char *first = (char *)shared + walk->shared;
    int step = walk->shared_step;
    OPAQUE_INT(step);
    UNROLL
    for (int i = begin; i < end; i++, step_on(walk)) {
        if (unwanted == CLEAR)
            copy_async(first + i * step, walk->global, sizeof(number), mask & 1u << i);
        else
            copy_async_if(first + i * step, walk->global, sizeof(number), mask & 1u << i);
    }
}

/* Likewise. The elements must lie inside `shared`, wanted or not. */
DEVICE void store_walk(struct walk *walk, const number *shared, int begin, int end, unsigned mask)
{
    const char *first = (const char *)shared + walk->shared;
    int step = walk->shared_step;
    OPAQUE_INT(step);
    UNROLL
    for (int i = begin; i < end; i++, step_on(walk)) {
        const number value = *(const number *)(first + i * step);
        ASSUME_GLOBAL(walk->global);
        if (mask & 1u << i) *(number *)walk->global = value;
    }
}
