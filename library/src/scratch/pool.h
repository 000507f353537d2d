/* The scratch memory of a device, which all its handles share. It is lent to one stream or graph at a time,
 * so that no stream has to wait for another. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include <shoal/shoal.h>

/* The most scratch that a fixed-size call takes. The partial sums of one wave of blocks come out of the
 * registers, so it is a register file for each processor. */
enum { RESERVED_BYTES_PER_PROCESSOR = 256 << 10 };

enum { SCRATCH_ALIGNMENT = 64 };

/* Who last used some memory: it is free for that stream at once, and for others when the event has passed. */
struct last_use {
    uint64_t stream; /* from backend_stream_id */
    void *event;
};

struct loan {
    struct loan *next; /* by address */
    char *memory;
    size_t bytes;
    struct last_use last_use;
    enum { IN_A_CALL, QUEUED, IN_A_GRAPH } state;
    atomic_bool graph_is_gone;
    const void *borrower;
};

struct region {
    struct region *next;
    char *memory;
    size_t bytes;
    struct loan *loans;
};

struct pool {
    struct region reserve; /* allocated ahead of need; the other regions follow it */
    struct loan *spares;   /* with their events */
};

/* Whatever the status, close_pool may follow. */
shoal_status open_pool(struct pool *pool, size_t reserved_bytes);
void close_pool(struct pool *pool);

/* Lends uncleared memory to the work that is queued on the stream until end_loan(). Neither waits. */
shoal_status lend_to_stream(struct pool *pool, size_t bytes, void *stream, uint64_t stream_id,
                            struct loan **loan);
shoal_status end_loan(struct loan *loan, void *stream);

/* Lends it to the graph that the stream is capturing. Where the runtime does not say when a graph is gone,
 * the loan lasts until end_graph_loans() for that borrower. */
shoal_status lend_to_graph(struct pool *pool, size_t bytes, void *stream, const void *borrower,
                           void **memory);
void end_graph_loans(struct pool *pool, const void *borrower);

/* Frees what no graph holds, beyond the reserve. No call may be in progress. It may wait for the device. */
void trim_pool(struct pool *pool);
