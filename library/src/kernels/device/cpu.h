/* The dialect for a C compiler. backend/cpu runs each thread as a fibre, and implements what is declared
 * here. An operation that can be misused passes its place in the source along, for the message. */
#pragma once

#include <math.h>
#include <string.h>

#include "kernels/abi/half.h"

/* Forced inlining and unrolling would multiply the build time, for a back end that need not be fast. */
#define DEVICE static inline
#define UNROLL
#define ROLLED
#define STATIC_ASSERT(test, why) _Static_assert(test, why)
#define ALIGNED(bytes) __attribute__((aligned(bytes)))

#define CPU_TEXT(line) #line
#define CPU_LINE(line) CPU_TEXT(line)
#define CPU_SITE __FILE__ ":" CPU_LINE(__LINE__)

/* These never change within a thread, so the compiler may ask once. */
int cpu_warp(void) __attribute__((const));
enum matrix_unit cpu_matrix_unit(void) __attribute__((const));
int thread_index(void) __attribute__((const));
int block_index(void) __attribute__((const));
int block_count(void) __attribute__((const));
#define WARP cpu_warp()
#define MATRIX_UNIT cpu_matrix_unit()

void cpu_block_sync(const char *site);
void cpu_warp_sync(const char *site);
bool cpu_warp_any(bool test, const char *site);
#define block_sync() cpu_block_sync(CPU_SITE)
#define warp_sync() cpu_warp_sync(CPU_SITE)
#define warp_any(test) cpu_warp_any(test, CPU_SITE)

/* A double holds any float or int exactly. */
double cpu_shuffle(double value, int lane, int width, const char *site);
double cpu_shuffle_xor(double value, int mask, const char *site);
#define shuffle_f64(value, lane, width) cpu_shuffle(value, lane, width, CPU_SITE)
#define shuffle_f32(value, lane, width) ((float)shuffle_f64((float)(value), lane, width))
#define shuffle_i32(value, lane, width) ((int)shuffle_f64((int)(value), lane, width))
#define shuffle_xor_f64(value, mask) cpu_shuffle_xor(value, mask, CPU_SITE)
#define shuffle_xor_f32(value, mask) ((float)shuffle_xor_f64((float)(value), mask))
#define shuffle_xor_i32(value, mask) ((int)shuffle_xor_f64((int)(value), mask))

void cpu_mma_16x8x8(double c[4], const double a[4], const double b[2], const char *site);
void cpu_mma_8x8x4(double c[2], double a, double b, const char *site);
void cpu_mfma_f32(float c[4], float a, float b, const char *site);
void cpu_mfma_f64(double c[4], double a, double b, const char *site);
#define mma_16x8x8(c, a, b) cpu_mma_16x8x8(c, a, b, CPU_SITE)
#define mma_8x8x4(c, a, b) cpu_mma_8x8x4(c, a, b, CPU_SITE)
#define mfma_f32(c, a, b) cpu_mfma_f32(c, a, b, CPU_SITE)
#define mfma_f64(c, a, b) cpu_mfma_f64(c, a, b, CPU_SITE)

void cpu_product_16bit(enum matrix_unit unit, bool is_bfloat16, float c[4], const uint32_t *a,
                       const uint32_t b[2], const char *site);
void cpu_product_8bit(enum matrix_unit unit, int32_t c[4], const uint32_t *a, const uint32_t b[2],
                      const char *site);
#define mma_16bit(is_bfloat16, c, a, b) cpu_product_16bit(MMA_16X8X8, is_bfloat16, c, a, b, CPU_SITE)
#define mma_8bit(c, a, b) cpu_product_8bit(MMA_16X8X8, c, a, b, CPU_SITE)
#define mfma_16bit(is_bfloat16, c, a, b) cpu_product_16bit(MFMA_16X16X4, is_bfloat16, c, a, b, CPU_SITE)
#define mfma_8bit(c, a, b) cpu_product_8bit(MFMA_16X16X4, c, a, b, CPU_SITE)
#define widen_f16 float_of_half
#define narrow_f32 half_of_float

void cpu_copy_async(void *shared, const void *global, int bytes, bool wanted, const char *site);
#define copy_async(shared, global, bytes, wanted) cpu_copy_async(shared, global, bytes, wanted, CPU_SITE)
void copy_commit(void);
void copy_wait(int pending);

_Noreturn void cpu_trap(const char *fault, const char *site);

uint64_t atomic_add(uint64_t *counter, uint64_t value);
uint64_t atomic_max(uint64_t *counter, uint64_t value);
uint64_t atomic_or(uint64_t *counter, uint64_t value);
uint64_t cpu_load_acquire(const uint64_t *flag);
#define load_acquire cpu_load_acquire
void cpu_store_release(uint64_t *flag, uint64_t value);
#define store_release cpu_store_release
#define MODEL_CHECK(test, fault) ((test) ? (void)0 : cpu_trap(fault, CPU_SITE))

void cpu_spin_pause(const char *site);
#define spin_pause() cpu_spin_pause(CPU_SITE)
#define outlast_last_launch() ((void)0) /* launches never overlap */

#define fused_f32 fmaf
#define fused_f64 fma
#define sqrt_f32 sqrtf
#define sqrt_f64 sqrt
#define rsqrt_f32(x) (1 / sqrtf(x))
#define rsqrt_f64(x) (1 / sqrt(x))

#define DEFINE_ENTRY(name)                   \
    void name(const void *all, char *shared) \
    {                                        \
        run((const arguments *)all, shared); \
    }
