/* A case's data, on the device and mirrored on the host. Set it up once, then time and verify at will. */
#pragma once

#include "run/device_context.h"
#include "run/placement.h"
#include "run/values.h"

struct buffer {
    void *memory;
    enum memory { ON_THE_HOST, ON_THE_DEVICE, PINNED } kind;
};

/* Never null, also when empty: two operands with one address would make a call in place. */
shoal_status allocate_buffer(struct buffer *buffer, enum memory kind, size_t bytes);
void free_buffer(struct buffer buffer);

enum { MAX_BUFFERS = 6 * MAX_OPERANDS + 6 };

struct operands {
    struct device_context *context;
    struct bench_case bench_case;
    struct call call; /* ready for invoke(), while this struct stays where it is */

    int count;
    struct placement placements[MAX_OPERANDS];
    double complex host_scalars[2];
    shoal_batch_plan plan;

    struct buffer buffers[MAX_BUFFERS];
    int buffer_count;
};

/* Takes a case that has passed check_case, and gives the context's handle its pointer mode and scalar
 * strides. memory_error means that the case does not fit. After a failure there is nothing to release. */
shoal_status set_up_operands(struct operands *operands, struct device_context *context,
                             const struct bench_case *bench_case, enum initialization initialization);
void release_operands(struct operands *operands);

/* Queues a copy that undoes all calls so far. */
shoal_status restore_outputs(const struct operands *operands);

/* Waits for the stream, and leaves each output in its `result`. */
shoal_status fetch_outputs(const struct operands *operands);
