/* The argument of the two kernels that sort a variable-size batch into size classes, on the device:
 *
 *   count_pieces     checks every entry of the size arrays, and counts the pieces in each size class
 *   scatter_pieces   lists them class by class, or reports the first bad entry and leaves the lists empty */
#pragma once

#include "kernels/abi/job.h"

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
    struct rule rule;
    int routine, type;
    int32_t problem, value, bound;
};

/* A problem belongs to the first class whose limits on m, n and k it meets. */
struct class_limits {
    uint32_t least[3], most[3];
    uint32_t tile_m, tile_n;
};

/* Zero when the call starts. */
struct class_counts {
    uint64_t fault; /* the complement of problem * MAX_RULES + rule, so that the first is the largest */
    uint64_t problems[MAX_CLASSES], further_pieces[MAX_CLASSES]; /* beyond each problem's first */
    struct size_class classes[MAX_CLASSES];
};

struct sorting {
    int64_t count;
    struct extent m, n, k;
    bool empty_without_k;
    int rule_count;
    struct rule rules[MAX_RULES];
    struct class_limits classes[MAX_CLASSES];
    unsigned sliced_classes; /* a bit for each that uses serial split-K */
    struct class_counts *class_counts;
    struct entry *entries;
    int64_t capacity;           /* of `entries`: at least `count` */
    struct size_report *report; /* a pending one is kept, and so is that of another owner */
    uint64_t owner;
    int routine, type;
    uint32_t *results; /* if the routine has one for each problem: those of empty problems are cleared */
    int result_words;
};
