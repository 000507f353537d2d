/* A ring of slots in shared memory, which one side fills and the other empties. Each slot has a barrier for
 * either event, so neither side ever waits for a whole block. */
#ifndef RING_H
#define RING_H

#include "kernels/device/hopper.h"

struct slot_barriers {
    uint64_t full, empty;
};

/* Each thread keeps its own. */
struct ring_position {
    int slot, lap; /* the parity of the lap */
};

DEVICE void init_ring(struct slot_barriers *ring, int slots, int fillers, int emptiers)
{
    for (int slot = 0; slot < slots; slot++) {
        mbarrier_init(&ring[slot].full, fillers);
        mbarrier_init(&ring[slot].empty, emptiers);
    }
}

DEVICE void advance(struct ring_position *position, int slots)
{
    if (++position->slot < slots) return;
    position->slot = 0;
    position->lap ^= 1;
}

DEVICE void wait_until_empty(struct slot_barriers *ring, struct ring_position position)
{
    mbarrier_wait(&ring[position.slot].empty, position.lap ^ 1);
}

DEVICE void wait_until_full(struct slot_barriers *ring, struct ring_position position)
{
    mbarrier_wait(&ring[position.slot].full, position.lap);
}

#endif
