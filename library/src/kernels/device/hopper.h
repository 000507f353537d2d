/* More words of the dialect, for the kernels that need SM_90A. The cpu back end models them.
 *
 *   mbarrier_init(barrier, count)      a phase ends after that many arrivals, and the bytes that it expects
 *   mbarrier_arrive(barrier), mbarrier_arrive_and_expect(barrier, bytes)
 *   mbarrier_wait(barrier, parity)     until a phase of that parity has ended. For a new barrier, 1 has
 *   mbarrier_arrive_after_copies(barrier)
 *                                      arrives once the thread's asynchronous copies are done
 *   copy_chunk(shared, global, wanted) a copy_async of 16 bytes that passes by the L1 cache
 *   copy_box(shared, map, byte, line, problem, barrier)
 *                                      starts to copy a box of a tensor, swizzled, with zeros past its edges
 *   prefetch_map(map)                  spares the first copy_box a wait
 *   warp_elects()                      true in one lane of a whole warp, as the compiler knows
 *   shared_address(pointer)            swizzling goes by its bits
 *   fence_async_proxy()                orders the thread's use of shared memory with that of copy_box and
 * wgmma wgmma_16bit(is_bfloat16, n, d, a, a_is_k_major, b, b_is_k_major) 128 threads start d += a b^T. a has
 * 64 indices and b has n, both have 16 terms, and they lie as in tile/swizzled_stage.h wgmma_begin(),
 * wgmma_commit(), wgmma_wait(pending) open and close a group of them; wait until at most `pending` are open
 *   pin_register(x)                    keeps the compiler from moving a use of x across those three
 *   shrink_registers(count), grow_registers(count)
 *                                      128 threads give up registers, or take those that were given up
 *   pack_16bit(is_bfloat16, low, high) rounds two floats into a word */
#pragma once

#include "kernels/abi/mapped_job.h"
#include "kernels/device/dialect.h"

/* The 16-byte chunks of eight lines in a row are permuted, so that a walk across lines meets every bank. */
enum { SWIZZLE_BYTES = 8 * LINE_BYTES };
HOST_DEVICE int swizzled(int offset)
{
    return offset ^ (offset >> 3 & 0x70);
}

#ifdef __CUDACC__
#include "kernels/device/hopper_cuda.h"
#else
void mbarrier_init(uint64_t *barrier, int count);
void cpu_mbarrier_arrive(uint64_t *barrier, int bytes, const char *site);
void cpu_mbarrier_wait(const uint64_t *barrier, int parity, const char *site);
void cpu_copy_box(char *shared, const struct tensor_map *map, int byte, int line, int problem,
                  uint64_t *barrier, const char *site);
unsigned shared_address(const void *pointer);
void wgmma_16bit(bool is_bfloat16, int n, float *d, const char *a, bool a_is_k_major, const char *b,
                 bool b_is_k_major);
void fence_async_proxy(void);
void wgmma_commit(void);
void wgmma_wait(int pending);

#define mbarrier_arrive(barrier) cpu_mbarrier_arrive(barrier, 0, CPU_SITE)
#define mbarrier_arrive_and_expect(barrier, bytes) cpu_mbarrier_arrive(barrier, bytes, CPU_SITE)
#define mbarrier_wait(barrier, parity) cpu_mbarrier_wait(barrier, parity, CPU_SITE)
#define mbarrier_arrive_after_copies(barrier) (copy_commit(), copy_wait(0), mbarrier_arrive(barrier))
#define copy_chunk(shared, global, wanted) copy_async(shared, global, 16, wanted)
#define copy_box(shared, map, byte, line, problem, barrier) \
    cpu_copy_box(shared, map, byte, line, problem, barrier, CPU_SITE)
#define prefetch_map(map) ((void)0)
#define warp_elects() (thread_index() % 32 == 0)
#define wgmma_begin() ((void)0)
#define pin_register(x) ((void)0)
#define shrink_registers(count) ((void)0)
#define grow_registers(count) ((void)0)

DEVICE uint32_t pack_16bit(bool is_bfloat16, float low, float high)
{
    return is_bfloat16 ? bfloat16_of_float(low) | (uint32_t)bfloat16_of_float(high) << 16
                       : half_of_float(low) | (uint32_t)half_of_float(high) << 16;
}
#endif
