/* gemm, symm and trmm for Hopper. It has the tile kernel's pieces, but the threads that multiply neither copy
 * nor meet at a barrier.
 *
 *     producers                 a ring of STAGES k-tiles         consumers
 *     TMA, by tensor maps  -->  tile/swizzled_stage.h       -->  tile/mma_consumer.h     s, d, c, z
 *     or 16-byte copies                                          tile/wgmma_consumer.h   half, bfloat16
 *     or single elements
 *
 * A consumer has REGISTERS registers, or with 0 an even share. */

enum { GROUPS = 1, MAX_M = 0, RASTER_GROUP = IS_TRIANGULAR ? 1 : 2048 / TILE_M };

#include "kernels/tile/producer.h"
#if NARROW_BYTES
enum { NEEDS = MATRIX_BF16, CONSUMERS = THREADS - PRODUCERS };
#include "kernels/tile/wgmma_consumer.h"
#else
#include "kernels/schedule/flags.h"
#include "kernels/tile/mma_consumer.h"
#endif

DEVICE void init_pipeline(struct pipeline *pipeline, const struct mapped_job *mapped)
{
    init_ring(pipeline->stages.ring, STAGES, mapped->has_maps ? 1 : 2 * PRODUCERS, CONSUMERS);
}

DEVICE void produce(struct pipeline *pipeline, struct ring_position *position,
                    const struct mapped_job *mapped, const struct piece *piece, int problem)
{
    if (TABLE_OPERATION != OP_GEMM || !mapped->has_maps)
        fill_by_threads(&pipeline->stages, position, &mapped->job, piece);
    else if (shuffle_i32(thread_index(), 0, 32) == CONSUMERS && warp_elects())
        fill_by_maps(&pipeline->stages, position, mapped, piece, problem);
}

#include "kernels/schedule/warp_specialized.h"
