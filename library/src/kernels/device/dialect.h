/* The words in which kernels are written: C that also compiles as CUDA and HIP. Each back end defines them.
 *
 *   DEVICE                         opens a function that is inlined into its kernel
 *   UNROLL, ROLLED                 go before a loop
 *   STATIC_ASSERT(test, why), ALIGNED(bytes)
 *   WARP                           32 or 64 lanes; not a constant expression
 *   MATRIX_UNIT                    the device's matrix instruction; not a constant expression
 *   thread_index(), block_index(), block_count()
 *   block_sync()                   a barrier for the block
 *   warp_sync(), warp_any(test)    every lane of the warp must take part, as in the shuffles
 *   warp_uniform(x)                an int that all lanes agree on, so that a branch on it is a real one
 *   shuffle_f32, _f64, _i32        (value, lane, width): reads a lane of the caller's `width` <= 32 lanes
 *   shuffle_xor_f32, _f64, _i32    (value, mask), mask < 32
 *   HAS_WARP_MAX, warp_max(x)      the largest int among 32 lanes, where one instruction finds it
 *   copy_async(shared, global, bytes, wanted)
 *                                  starts to copy 4, 8 or 16 aligned bytes; unwanted, it stores zeros and
 *                                  reads nothing
 *   copy_async_if(shared, global, bytes, wanted)
 *                                  likewise, but unwanted it stores nothing
 *   COPIES_BLOCK                   true where each such copy waits for its load, so that it is better to load
 *                                  several elements into registers and then store them
 *   load_global(pointer)           *pointer, which is in device memory
 *   copy_commit(), copy_wait(pending)
 *                                  close a group of copies; wait until at most `pending` groups are open
 *   atomic_add, atomic_max, atomic_or
 *                                  on uint64_t in global or shared memory; they return the old value
 *   load_acquire(flag), store_release(flag, value), spin_pause()
 *                                  on uint64_t, across the device; a loop that polls must pause
 *   load_relaxed(word), store_relaxed(word, value)
 *                                  likewise, but they order no other access
 *   outlast_last_launch()          in a launch BESIDE another, waits until that one has ended
 *   fused_f32, fused_f64           (a, b, c): a b + c, rounded once
 *   sqrt_f32, sqrt_f64             correct to the last place, or nearly
 *   rsqrt_f32, rsqrt_f64           1 / sqrt(x), within two units in the last place
 *   mma_16x8x8(c, a, b), mma_8x8x4(c, a, b), mfma_f32(c, a, b), mfma_f64(c, a, b)
 *                                  c += a b across a warp, in the vendor's own lane layout
 *   mma_16bit(is_bfloat16, c, a, b), mma_8bit(c, a, b), mfma_16bit(is_bfloat16, c, a, b), mfma_8bit(c, a, b)
 *                                  likewise, where a and b are words of two or four terms each. The words lie
 *                                  as the elements of mma_16x8x8 do, or of two mfma_f32
 *   dot_8bit(a, b, c)              c + the dot product of two words of four signed bytes
 *   widen_f16(bits), narrow_f32(x) between a half in the low 16 bits and a float
 *   ASSUME_GLOBAL(pointer)         a hint that it points to device memory, not shared
 *   OPAQUE_INT(x), OPAQUE_POINTER(x)
 *                                  hints that hide a variable's value, so that the compiler steps it along
 *                                  and does not keep each of its future values in a register
 *   LOADS_FIRST()                  a hint that the loads before it all start before one is waited for
 *   MODEL_CHECK(test, fault)       a rule that only the cpu back end tests
 *   COMPUTE_NOW(x)                 a hint not to put off the arithmetic that gives x, with its inputs held
 *   flip_sign_f64(x, wanted)       negates without the FP64 unit, which the matrix instructions keep busy
 *   regroup_f64(x)                 x, moved to a new register once, and not again before each use
 *   DEFINE_ENTRY(name)             the launchable function around a template's run(arguments, shared); it is
 *                                  empty on a GPU that lacks the template's NEEDS, which saves compiling it
 *   SPILLS_SAFELY                  false for a compiler that may get a kernel wrong if it spills heavily
 *   DEVICE_PASS                    is defined while device code alone is being compiled */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum matrix_unit { NO_MATRIX_UNIT, MMA_8X8X4, MMA_16X8X8, MFMA_16X16X4 };

#if defined(__HIP__)
#include "kernels/device/hip.h"
#elif defined(__CUDACC__)
#include "kernels/device/cuda.h"
#else
#include "kernels/device/cpu.h"
#endif

/* Where a back end has nothing better. */
#ifndef OPAQUE_INT
#define OPAQUE_INT(x) ((void)0)
#define OPAQUE_POINTER(x) ((void)0)
#define LOADS_FIRST() ((void)0)
#define outlast_last_launch() ((void)0)
#define flip_sign_f64(x, wanted) ((wanted) ? -(x) : (x))
#define regroup_f64(x) (x)
#endif
#ifndef ASSUME_GLOBAL
#define ASSUME_GLOBAL(pointer) ((void)0)
#endif
#ifndef load_global
#define load_global(pointer) (*(pointer))
#define COPIES_BLOCK false
#define SPILLS_SAFELY true
#define warp_uniform(x) (x)
#endif
#ifndef HAS_WARP_MAX
#define HAS_WARP_MAX false
#define warp_max(x) (x)
#endif
#ifndef dot_8bit
DEVICE int32_t dot_8bit(uint32_t a, uint32_t b, int32_t c)
{
    int32_t sum = 0;
    UNROLL
    for (int shift = 0; shift < 32; shift += 8)
        sum += (int8_t)(a >> shift) * (int8_t)(b >> shift);
    return (int32_t)((uint32_t)c + (uint32_t)sum);
}
#endif
#ifndef load_relaxed
#define load_relaxed load_acquire
#define store_relaxed store_release
#endif
#ifndef MODEL_CHECK
#define MODEL_CHECK(test, fault) ((void)0)
#endif
#ifndef COMPUTE_NOW
#define COMPUTE_NOW(x) ((void)(x))
#endif
#ifndef copy_async_if
#define copy_async_if(shared, global, bytes, wanted) \
    ((wanted) ? copy_async(shared, global, bytes, true) : (void)0)
#endif
