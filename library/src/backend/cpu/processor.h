/* A processor runs blocks on one host thread, each of their threads as a fibre.
 *
 * A fibre runs until it has to wait. A warp gets as far ahead of the others as the barriers allow, and every
 * barrier reverses the order of those who met at it, so a race in a kernel shows as a wrong result. Two
 * blocks take turns, so that those that wait for each other really have to. */
#pragma once

#include "backend/cpu/device.h"
#include "backend/cpu/fibre.h"
#include "kernels/abi/registry.h"

enum { RESIDENT_BLOCKS = 2, MIN_WARP = 32, MAX_OPEN_COPIES = 256, MAX_OPEN_WGMMAS = 8 };

struct grid {
    const struct kernel *kernel;
    const struct model *model;
    const void *arguments;
    int blocks;
};

struct fault {
    const char *what, *site;
    int block, thread;
};

struct thread_list {
    struct thread *first, *last;
};

struct barrier {
    struct thread_list waiting;
    int members, arrived;
    const char *site;
};

/* What the lanes of a warp show each other. */
union exchange {
    double values[MAX_WARP];
    struct {
        double a[16][8], b[16][8]; /* [row][k] and [column][k] */
    };
};

struct warp {
    struct barrier barrier;
    /* Used in turn: a lane may post its next value while others still read the last. */
    union exchange exchanges[2];
    int turn;
};

struct open_copy {
    void *to;
    const void *from; /* null for zeros */
    int bytes, group;
};

struct wgmma {
    float *d;
    const char *operands[2];
    bool is_k_major[2], is_bfloat16;
    int n, group;
};

struct thread {
    struct fibre fibre;
    struct thread *next;
    struct block *block;
    struct warp *warp;
    int index, lane;
    int open_copies, open_wgmmas, committed_groups;
    bool has_unfenced_loads; /* as it must have made, for the operands of an mma */
    struct open_copy *copies;
    const void *awaited; /* if it sleeps */
    const char *site;
    struct wgmma *wgmmas;
};

struct block {
    struct processor *processor;
    const struct grid *grid;
    int index, running;
    char *shared, *shared_end;
    struct thread_list ready, asleep;
    struct barrier barrier;
    struct warp warps[MAX_THREADS / MIN_WARP];
    struct thread threads[MAX_THREADS];
    struct open_copy copies[MAX_THREADS][MAX_OPEN_COPIES];
    struct wgmma wgmmas[MAX_THREADS][MAX_OPEN_WGMMAS];
};

extern _Thread_local struct thread *this_thread;

/* Null if there is no memory for it. */
struct processor *acquire_processor(void);
void release_processor(struct processor *processor);
/* Readies a team's processors at once, so that the heap does not grow whenever more of them first overlap. */
void reserve_processors(int count);

/* Runs up to RESIDENT_BLOCKS blocks to their end, in an order that the seed picks. Without a fault, its
 * `what` is null. */
struct fault run_blocks(struct processor *processor, const struct grid *grid, const int *indices, int count,
                        unsigned seed);

/* Returns when every lane of the thread's warp has come to the same site. */
void meet_warp(struct thread *thread, const char *site);

/* Returns when another thread of the block has woken those that sleep on this address. */
void sleep_on(struct thread *thread, const void *address, const char *site);
void wake_sleepers(struct block *block, const void *address);
