/* A small generator that gives the same numbers everywhere, so that a seed names a case for good. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct random {
    uint64_t state;
};

/* SplitMix64 */
static inline uint64_t random_bits(struct random *random)
{
    uint64_t bits = random->state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

static inline int random_below(struct random *random, int64_t limit)
{
    return (int)(random_bits(random) % (uint64_t)limit);
}

static inline bool one_in(struct random *random, int count)
{
    return random_below(random, count) == 0;
}

/* From -1 to 1. */
static inline double random_real(struct random *random)
{
    return (double)(random_bits(random) >> 11) * 0x1p-52 - 1;
}

#define RANDOM_OF(random, array) ((array)[random_below(random, sizeof(array) / sizeof *(array))])
