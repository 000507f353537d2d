/* The dialect for AMD GPUs. Device code uses clang's builtins alone, so any recent clang compiles it for any
 * card, with or without ROCm. */
#pragma once

#ifdef __HIP_DEVICE_COMPILE__
#define DEVICE_PASS
#else
#include <hip/hip_runtime_api.h> /* for the host's stub of each kernel */
#endif

#define DEVICE static inline __attribute__((device, always_inline))
#define COMPUTE_NOW(x) asm volatile("" : "+v"(x) : : "memory")
#define COPIES_BLOCK true
/* Older register allocators may reload a spilled register just before a branch's lanes are switched back on.
 */
#define SPILLS_SAFELY (__clang_major__ >= 20)
#define warp_uniform(x) __builtin_amdgcn_readfirstlane(x)
/* A plain "unroll" lets clang 15 unroll an inner loop partly, before the outer one has fixed its bounds. */
#define UNROLL _Pragma("clang loop unroll(full)")
#define ROLLED _Pragma("nounroll")
#define STATIC_ASSERT(test, why) static_assert(test, why)
#define ALIGNED(bytes) __attribute__((aligned(bytes)))

#if defined(__gfx90a__) || defined(__gfx940__) || defined(__gfx941__) || defined(__gfx942__) || \
    defined(__gfx950__) || defined(__gfx9_4_generic__)
#define HAS_MFMA_F64
#endif
#if defined(__gfx908__) || defined(HAS_MFMA_F64)
#define HAS_MFMA_F32
#define MATRIX_UNIT MFMA_16X16X4
#else
#define MATRIX_UNIT NO_MATRIX_UNIT
#endif

#if defined(HAS_MFMA_F64)
#define FEATURES (CDNA_FEATURES | MATRIX_F64)
#elif defined(HAS_MFMA_F32)
#define FEATURES CDNA_FEATURES
#else
#define FEATURES AMD_CARD
#endif

#if defined(__GFX11__) || defined(__GFX12__)
#define dot_8bit(a, b, c) __builtin_amdgcn_sudot4(true, (int)(a), true, (int)(b), c, false)
#elif defined(HAS_MFMA_F32) || defined(__gfx1030__)
#define dot_8bit(a, b, c) __builtin_amdgcn_sdot4((int)(a), (int)(b), c, false)
#endif

/* New compilers name the generation and old ones the width. */
#if defined(__GFX8__) || defined(__GFX9__)
#define WARP 64
#elif defined(__GFX10__) || defined(__GFX11__) || defined(__GFX12__) || !defined(DEVICE_PASS)
#define WARP 32
#else
#define WARP __AMDGCN_WAVEFRONT_SIZE
#endif

#define thread_index() ((int)__builtin_amdgcn_workitem_id_x())
#define block_index() ((int)__builtin_amdgcn_workgroup_id_x())
#define block_count() ((int)(__builtin_amdgcn_grid_size_x() / __builtin_amdgcn_workgroup_size_x()))
#define spin_pause() __builtin_amdgcn_s_sleep(1)
#define outlast_last_launch() ((void)0) /* launches never overlap */
#define fused_f32 __builtin_fmaf
#define fused_f64 __builtin_fma

#define ATOMIC(operation, counter, value) \
    __hip_atomic_fetch_##operation(counter, (uint64_t)(value), __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT)
#define atomic_add(counter, value) ATOMIC(add, counter, value)
#define atomic_max(counter, value) ATOMIC(max, counter, value)
#define atomic_or(counter, value) ATOMIC(or, counter, value)
#define load_acquire(flag) __hip_atomic_load(flag, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_AGENT)
#define store_release(flag, value) \
    __hip_atomic_store(flag, (uint64_t)(value), __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_AGENT)

/* Older compilers turn a square root into the bare instruction, which has half the digits. So this refines
 * the estimate of 1 / sqrt(x) by Goldschmidt's iteration, clear of the subnormal range. */
DEVICE double sqrt_f64(double x)
{
    const bool is_tiny = x < 0x1p-700;
    const double square = is_tiny ? x * 0x1p256 : x, estimate = __builtin_amdgcn_rsq(square);
    double root = square * estimate, half_inverse = estimate / 2;
    const double error = __builtin_fma(-root, half_inverse, 0.5);
    root = __builtin_fma(root, error, root);
    half_inverse = __builtin_fma(half_inverse, error, half_inverse);
    root = __builtin_fma(__builtin_fma(-root, root, square), half_inverse, root);
    root = __builtin_fma(__builtin_fma(-root, root, square), half_inverse, root);
    return x == 0 || x > __DBL_MAX__ ? x : is_tiny ? root * 0x1p-128 : root;
}
#define sqrt_f32(x) ((float)sqrt_f64(x))
#define rsqrt_f64(x) (1 / sqrt_f64(x))
#define rsqrt_f32(x) ((float)rsqrt_f64(x))

DEVICE void block_sync(void)
{
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

/* Lanes run in step, so this only keeps the compiler from moving accesses across. */
DEVICE void warp_sync(void)
{
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

DEVICE bool warp_any(bool test)
{
    enum { NOT_EQUAL = 33 }; /* LLVM's number for the comparison */
    return __builtin_amdgcn_uicmp(test, 0, NOT_EQUAL) != 0;
}

/* The instruction moves one word, and takes the lane as a byte offset. */
template <typename value_type> DEVICE value_type read_lane(value_type value, int lane)
{
    int words[sizeof value / 4];
    __builtin_memcpy(words, &value, sizeof value);
    UNROLL
    for (int &word : words)
        word = __builtin_amdgcn_ds_bpermute(4 * lane, word);
    __builtin_memcpy(&value, words, sizeof value);
    return value;
}

DEVICE int lane_in_group(int lane, int width)
{
    return (thread_index() & (WARP - 1) & -width) | (lane & (width - 1));
}

#define shuffle_f32(value, lane, width) read_lane<float>(value, lane_in_group(lane, width))
#define shuffle_f64(value, lane, width) read_lane<double>(value, lane_in_group(lane, width))
#define shuffle_i32(value, lane, width) read_lane<int>(value, lane_in_group(lane, width))
#define shuffle_xor_f32(value, mask) shuffle_f32(value, thread_index() ^ (mask), 32)
#define shuffle_xor_f64(value, mask) shuffle_f64(value, thread_index() ^ (mask), 32)
#define shuffle_xor_i32(value, mask) shuffle_i32(value, thread_index() ^ (mask), 32)

typedef int four_words __attribute__((ext_vector_type(4), may_alias));

/* A load through a plain pointer is a flat one, which is also waited for by every wait for shared memory. */
#ifdef DEVICE_PASS /* clang 15 refuses these builtins in the host's pass */
#define ASSUME_GLOBAL(pointer) \
    __builtin_assume(!__builtin_amdgcn_is_shared(pointer) & !__builtin_amdgcn_is_private(pointer))
#endif
#define load_global load_global
template <typename value_type> DEVICE value_type load_global(const value_type *from)
{
    typedef int words __attribute__((ext_vector_type(sizeof(value_type) / 4), may_alias));
    const words bits = *(const __attribute__((address_space(1))) words *)from;
    return __builtin_bit_cast(value_type, bits);
}

DEVICE uint16_t load_global(const uint16_t *from)
{
    return *(const __attribute__((address_space(1))) uint16_t *)from;
}

DEVICE uint8_t load_global(const uint8_t *from)
{
    return *(const __attribute__((address_space(1))) uint8_t *)from;
}

/* There is no asynchronous copy: it passes through registers, and has landed on return. */
DEVICE void copy_async(void *shared, const void *global, int bytes, bool wanted)
{
    typedef int one_word __attribute__((may_alias));
    typedef int two_words __attribute__((ext_vector_type(2), may_alias));
    if (bytes == 4) *(one_word *)shared = wanted ? *(const one_word *)global : 0;
    if (bytes == 8) *(two_words *)shared = wanted ? *(const two_words *)global : two_words(0);
    if (bytes == 16) *(four_words *)shared = wanted ? *(const four_words *)global : four_words(0);
}
#define copy_commit() ((void)0)
#define copy_wait(pending) ((void)0)

#define MFMA(element, instruction, c, a, b)                                      \
    do {                                                                         \
        typedef element sums __attribute__((ext_vector_type(4)));                \
        const sums d = instruction(a, b, sums{c[0], c[1], c[2], c[3]}, 0, 0, 0); \
        c[0] = d[0], c[1] = d[1], c[2] = d[2], c[3] = d[3];                      \
    } while (0)

DEVICE void mfma_f32(float c[4], float a, float b)
{
#ifdef HAS_MFMA_F32
    MFMA(float, __builtin_amdgcn_mfma_f32_16x16x4f32, c, a, b);
#else
    __builtin_trap();
#endif
}

DEVICE void mfma_f64(double c[4], double a, double b)
{
#ifdef HAS_MFMA_F64
    MFMA(double, __builtin_amdgcn_mfma_f64_16x16x4f64, c, a, b);
#else
    __builtin_trap();
#endif
}

typedef _Float16 four_halves __attribute__((ext_vector_type(4)));
typedef short two_shorts __attribute__((ext_vector_type(2)));
typedef short four_shorts __attribute__((ext_vector_type(4)));
#define JOINED(type, words) __builtin_bit_cast(type, words[0] | (uint64_t)words[1] << 32)

DEVICE void mfma_16bit(bool is_bfloat16, float c[4], const uint32_t a[2], const uint32_t b[2])
{
#ifdef HAS_MFMA_F32
    if (!is_bfloat16)
        MFMA(float, __builtin_amdgcn_mfma_f32_16x16x16f16, c, JOINED(four_halves, a), JOINED(four_halves, b));
#endif
#ifdef __gfx908__
    UNROLL
    for (int k = 0; k < 2; k++)
        if (is_bfloat16)
            MFMA(float, __builtin_amdgcn_mfma_f32_16x16x8bf16, c, __builtin_bit_cast(two_shorts, a[k]),
                 __builtin_bit_cast(two_shorts, b[k]));
#elif defined(HAS_MFMA_F32)
    if (is_bfloat16)
        MFMA(float, __builtin_amdgcn_mfma_f32_16x16x16bf16_1k, c, JOINED(four_shorts, a),
             JOINED(four_shorts, b));
#endif
}

DEVICE void mfma_8bit(int32_t c[4], const uint32_t a[2], const uint32_t b[2])
{
#if defined(__gfx908__) || defined(__gfx90a__)
    UNROLL
    for (int k = 0; k < 2; k++)
        MFMA(int, __builtin_amdgcn_mfma_i32_16x16x16i8, c, (int)a[k], (int)b[k]);
#elif defined(HAS_MFMA_F32)
    MFMA(int, __builtin_amdgcn_mfma_i32_16x16x32_i8, c, JOINED(long, a), JOINED(long, b));
#endif
}

DEVICE float widen_f16(uint32_t bits)
{
    return __builtin_bit_cast(_Float16, (uint16_t)bits);
}

DEVICE uint16_t narrow_f32(float x)
{
    return __builtin_bit_cast(uint16_t, (_Float16)x);
}

#define mma_16bit(is_bfloat16, c, a, b) __builtin_trap()
#define mma_8bit(c, a, b) __builtin_trap()
#define mma_16x8x8(c, a, b) __builtin_trap()
#define mma_8x8x4(c, a, b) __builtin_trap()

/* RESIDENT is tuned to NVIDIA's register file, and would only force spills here. Instead, a kernel leaves
 * registers for two waves on each SIMD wherever shared memory leaves room for them. */
#define MIN_WAVES (SHARED_BYTES * 8 * WARP <= (WARP == 64 ? 64 : 128) * 1024 * THREADS ? 2 : 1)
#define BOUNDS amdgpu_flat_work_group_size(THREADS, THREADS), amdgpu_waves_per_eu(MIN_WAVES)
#define DEFINE_ENTRY(name)                                         \
    __attribute__((global, BOUNDS)) void name(const arguments all) \
    {                                                              \
        extern __attribute__((shared)) ALIGNED(16) char shared[];  \
        if (ALL_NEEDS & ~FEATURES)                                 \
            __builtin_trap();                                      \
        else                                                       \
            run(&all, shared);                                     \
    }
