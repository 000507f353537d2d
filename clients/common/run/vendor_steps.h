/* The vendor's calls that do a case's work, made ready with all that they need, so that only they are timed.
 */
#pragma once

#include "run/operands.h"
#include "run/vendor_library.h"

/* How a batch is split into calls. Where the vendor has both, the earlier is likely to be the faster. */
enum vendor_way { PLAIN_CALL, STRIDED_CALL, BATCHED_CALL, GROUPED_CALL, CALL_FOR_EACH_SIZE, LOOP, WAY_COUNT };

struct vendor_calls {
    struct vendor *vendor;
    const struct operands *operands;

    /* The problems that are not empty, with those of equal sizes together. */
    struct listed_problem {
        int32_t sizes[MAX_EXTENTS];
        int64_t index;
    } * problems;
    int64_t problem_count, size_count;

    enum vendor_way way;
    bool by_solves;     /* triangular solves take the place of a routine of the solver */
    char functions[96]; /* their names, joined by + */

    struct vendor_step {
        const struct vendor_library *library;
        void *address;
        word arguments[VENDOR_WORDS];
    } * steps;
    int64_t count, capacity;

    /* In the order of `problems`, each operand's array of pointers, or its pivots or results back to back.
     * The last points at the first operand as it was set up. */
    char *arrays[MAX_OPERANDS + 1];

    /* What NVIDIA's routines take and ours do not. */
    char *workspace, *device_info;
    size_t workspace_bytes;
    int host_info;
    _Alignas(16) double complex one; /* as a cuDoubleComplex is */

    struct vendor_buffer {
        struct buffer buffer;
        struct vendor_buffer *next;
    } * buffers;
};

shoal_status add_step(struct vendor_calls *calls, struct vendor_function function,
                      const word arguments[VENDOR_WORDS]);
/* Between buffers on the device. */
shoal_status add_copy_step(struct vendor_calls *calls, void *to, const void *from, size_t bytes);

/* These last until the steps are cleared. */
shoal_status add_buffer(struct vendor_calls *calls, enum memory kind, size_t bytes, char **memory);
/* It has at least that size from now on, and earlier steps keep the one that they have. */
shoal_status grow_workspace(struct vendor_calls *calls, size_t bytes);

/* Between any two kinds of memory, and waits. */
shoal_status copy_now(const struct vendor_calls *calls, void *to, const void *from, size_t bytes);

shoal_status queue_steps(const struct vendor_calls *calls);
void clear_steps(struct vendor_calls *calls);
