/* The argument of the two kernels that sort a variable-size batch into size classes, on the device:
 *
 *   count_pieces     checks every entry of the size arrays, and counts the pieces in each size class
 *   scatter_pieces   lists them class by class, or reports the first bad entry and leaves the lists empty */
#pragma once

#include "kernels/abi/job.h"
#include "kernels/abi/serial_split_k.h"

enum { MAX_CLASSES = 16, MAX_RULES = 8 };

enum test { NOT_NEGATIVE, NOT_ZERO, AT_LEAST, EQUAL_TO };

/* What each entry of an array must pass. Only NOT_NEGATIVE applies to an empty problem. */
struct rule {
    const int32_t *entries, *bounds;
    enum test test;
    const char *name, *bound_name; /* in host memory: the device only passes them on */
};

HOST_DEVICE bool passes(enum test test, int32_t value, int32_t bound, bool is_empty)
{
    if (test == NOT_NEGATIVE) return value >= 0;
    return is_empty || (test == NOT_ZERO ? value != 0 : test == AT_LEAST ? value >= bound : value == bound);
}

/* The first bad entry, in pinned memory. A new handle may take over this memory while a graph of the old one
 * can still run, so a kernel writes only if the owner is its own. */
struct size_report {
    uint64_t owner;
    uint64_t pending; /* the owner, once there is something to report; written last */
    uint64_t census;
    struct rule rule;
    int routine, type;
    int32_t problem, value, bound;
};

/* A problem belongs to the first class whose limits on m, n and k it meets. An unused class has limits of 0.
 */
struct class_limits {
    uint32_t least[3], most[3];
    uint32_t tile_m, tile_n;
};

struct size_classes {
    struct class_limits limits[MAX_CLASSES];
    unsigned serially_split; /* a bit for each class */
    bool is_gemm, empty_without_k;
};

struct sizes_of_problem {
    int32_t m, n, k;
};

enum { NO_CLASS = -1 }; /* of an empty problem */
struct classification {
    int size_class;
    int64_t pieces;
};

HOST_DEVICE struct classification classify(const struct size_classes *classes, struct sizes_of_problem sizes)
{
    struct classification found = {NO_CLASS, 0};
    if (sizes.m <= 0 || sizes.n <= 0 || (classes->empty_without_k && sizes.k <= 0)) return found;
    const uint32_t m = (uint32_t)sizes.m, n = (uint32_t)sizes.n, k = (uint32_t)sizes.k;
    uint32_t tile_m = 1, tile_n = 1;
    for (int i = MAX_CLASSES - 1; i >= 0; i--) {
        const struct class_limits *limits = &classes->limits[i];
        if ((m >= limits->least[0]) & (m <= limits->most[0]) & (n >= limits->least[1]) &
            (n <= limits->most[1]) & (k >= limits->least[2]) & (k <= limits->most[2])) {
            found.size_class = i;
            tile_m = limits->tile_m;
            tile_n = limits->tile_n;
        }
    }
    found.pieces = (int64_t)((m - 1) / tile_m + 1) * ((n - 1) / tile_n + 1);
    if (classes->serially_split >> found.size_class & 1)
        found.pieces *= count_slices(slicing_of(classes->is_gemm, found.pieces, sizes.k), sizes.k);
    return found;
}

/* What one block of count_pieces has found. */
enum { MAX_COUNTING_BLOCKS = 256 };
struct block_counts {
    uint64_t problems[MAX_CLASSES], further_pieces[MAX_CLASSES]; /* beyond each problem's first */
    uint64_t fault; /* the complement of problem * MAX_RULES + rule, so that the first is the largest */
};

/* Tells the host which classes have work, so that it can stop launching the others. It is one word of pinned
 * memory: a number for the launch, and below it a bit for each class. */
HOST_DEVICE uint64_t census_of(uint64_t launch, unsigned classes_with_work)
{
    return launch << MAX_CLASSES | classes_with_work;
}

struct sorting {
    int64_t count;
    struct extent m, n, k;
    int rule_count, counting_blocks;
    struct rule rules[MAX_RULES];
    struct size_classes classes;

    uint64_t *cleared; /* by count_pieces: the lists' heads, the work counters and the flags */
    int cleared_words;
    struct block_counts *counts;
    struct size_class *lists;
    struct entry *entries;
    int64_t capacity; /* of `entries`: at least `count` */

    struct size_report *report; /* a pending one is kept, and so is that of another owner */
    uint64_t owner, launch;
    int routine, type;
    uint16_t *results; /* if the routine has one for each problem: those of empty problems are cleared */
    int result_halfwords;
};
