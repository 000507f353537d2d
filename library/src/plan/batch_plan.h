/* A batch plan: what the library has learnt about the variable-size calls that were made while it was set. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "base/hash.h"
#include "plan/host_sizes.h"
#include "plan/queue.h"

struct shoal_batch_plan_state {
    struct shoal_batch_plan_state *next; /* among those whose memory is not yet freed */
    void *runtime_context;
    atomic_bool is_destroyed;
    atomic_int holders;   /* the handles on which it is set, and the graphs that use its memory */
    pthread_mutex_t lock; /* of the set, and never held during a wait */
    struct hash_set studies;
};

/* A launch for one size class, once the sizes are known. */
struct class_launch {
    int kernel; /* in kernels[] */
    enum row_option option;
    int64_t tile_count;
    const struct size_class *list; /* on the device; null if the whole batch has equal sizes */
};

struct sorted_job {
    struct sorted_job *next;
    int position; /* among the call's jobs */
    uint64_t tuning_id;
    void *lists;
    int count;
    struct class_launch launches[MAX_CLASSES];
};

/* One routine with its options, its arrays and its count. */
struct study {
    struct study_key {
        int64_t function_and_options[8], count;
        const int32_t *arrays[MAX_EXTENTS];
    } key;
    struct sizes sizes;
    int32_t *on_device;  /* kernels read this copy, so a broken promise cannot lead them astray */
    unsigned is_uniform; /* a bit for each array */
    bool has_empty_problems;
    struct sorted_job *_Atomic jobs; /* only ever added to, at the front */
};

/* The one that is set, unless it has been destroyed. */
static inline shoal_batch_plan plan_in_use(const struct queue *queue)
{
    return queue->batch_plan && !queue->batch_plan->is_destroyed ? queue->batch_plan : NULL;
}

/* The call's study, which is made now if it is new and the stream is not being captured. It is null for a
 * call that has to run as if there were no plan. */
shoal_status find_study(struct queue *queue, const struct call *call, bool capturing, struct study **study);

/* One of the call's arrays as the study has it, for the host or for a kernel. If all its entries are equal,
 * that is one value. */
struct extent on_the_host(const struct study *study, struct extent callers);
struct extent on_the_device(const struct study *study, struct extent callers);

/* Frees all the studies, which may wait for the device. */
void forget_studies(shoal_batch_plan plan);

/* For the end of a handle: lets go of the plan that is set, and of those that its graphs have held. */
void release_batch_plans(struct queue *queue);
