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

/* Bits begin to end - 1, for bounds up to 32. */
DEVICE unsigned mask_of(int begin, int end)
{
    return end > begin && end > 0 ? ~0u >> (32 - end) & ~0u << (begin > 0 ? begin : 0) : 0;
}

enum unwanted { SKIP, CLEAR };

/* Moves elements `begin` to `end` - 1. Each call goes on in device memory where the last one stopped. */
DEVICE void fetch_walk(struct walk *walk, number *shared, int begin, int end, unsigned mask,
                       enum unwanted unwanted)
{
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
