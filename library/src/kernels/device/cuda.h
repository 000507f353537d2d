/* The dialect for nvcc. */
#pragma once

#define DEVICE static __device__ __forceinline__
#define UNROLL _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")
#define STATIC_ASSERT(test, why) static_assert(test, why)
#define ALIGNED(bytes) __attribute__((aligned(bytes)))
#define WARP 32
#define OPAQUE_INT(x) asm volatile("" : "+r"(x))
#define OPAQUE_POINTER(x) asm volatile("" : "+l"(x))
#define LOADS_FIRST() __syncwarp(__activemask())
#define ASSUME_GLOBAL(pointer) __builtin_assume(__isGlobal(pointer))

#ifdef __CUDA_ARCH__
#define DEVICE_PASS
#endif

#if __CUDA_ARCH__ >= 900
#define MATRIX_UNIT MMA_16X8X8
#elif __CUDA_ARCH__ >= 800
#define MATRIX_UNIT MMA_8X8X4
#else
#define MATRIX_UNIT NO_MATRIX_UNIT
#endif

#define thread_index() ((int)(threadIdx.x % 1024))
#define block_index() ((int)blockIdx.x)
#define block_count() ((int)gridDim.x)
#define block_sync() __syncthreads()
#define warp_sync() __syncwarp()
#define warp_any(test) __any_sync(~0u, test)
#define shuffle_f32(value, lane, width) __shfl_sync(~0u, value, lane, width)
#define shuffle_f64 shuffle_f32
#define shuffle_i32 shuffle_f32
#define shuffle_xor_f32(value, mask) __shfl_xor_sync(~0u, value, mask)
#define shuffle_xor_f64 shuffle_xor_f32
#define shuffle_xor_i32 shuffle_xor_f32
#define atomic_add(counter, value) ((uint64_t)atomicAdd((unsigned long long *)(counter), value))
#define atomic_max(counter, value) ((uint64_t)atomicMax((unsigned long long *)(counter), value))
#define atomic_or(counter, value) ((uint64_t)atomicOr((unsigned long long *)(counter), value))
#define spin_pause() ((void)0)
#define load_relaxed(word) (*(const volatile uint64_t *)(word))
#define store_relaxed(word, value) (*(volatile uint64_t *)(word) = (value))
#define dot_8bit(a, b, c) __dp4a((int)(a), (int)(b), c)
#define fused_f32 fmaf
#define fused_f64 fma
#define sqrt_f32 sqrtf
#define sqrt_f64 sqrt
#define rsqrt_f32 rsqrtf
#define rsqrt_f64 rsqrt

#if __CUDA_ARCH__ >= 800
#define HAS_WARP_MAX true
#define warp_max(x) __reduce_max_sync(~0u, x)
#endif

DEVICE double flip_sign_f64(double x, bool wanted)
{
    return __hiloint2double(__double2hiint(x) ^ (int)((unsigned)wanted << 31), __double2loint(x));
}

/* Grids are flat, but the assembler does not know that, so it cannot undo this move. */
DEVICE double regroup_f64(double x)
{
    return __hiloint2double(__double2hiint(x) ^ (int)blockIdx.z, __double2loint(x) ^ (int)blockIdx.z);
}

DEVICE uint64_t load_acquire(const uint64_t *flag)
{
    uint64_t value;
    asm volatile("ld.acquire.gpu.u64 %0, [%1];" : "=l"(value) : "l"(flag) : "memory");
    return value;
}

DEVICE void store_release(uint64_t *flag, uint64_t value)
{
    asm volatile("st.release.gpu.u64 [%0], %1;" ::"l"(flag), "l"(value) : "memory");
}

#if __CUDA_ARCH__ >= 800
/* The predicate stays inside the statement, or the compiler would branch around each copy. */
#define COPY(guard, form, tail)                                                                              \
    asm volatile("{ .reg .pred no; setp.eq.b32 no, %2, 0; " guard " cp.async." form                          \
                 ".shared.global [%0], [%1], " tail "; }" ::"r"((unsigned)__cvta_generic_to_shared(shared)), \
                 "l"(global), "r"(wanted))

DEVICE void copy_async(void *shared, const void *global, int bytes, unsigned wanted)
{
    if (bytes == 4) COPY("", "ca", "4, no");
    if (bytes == 8) COPY("", "ca", "8, no");
    if (bytes == 16) COPY("", "ca", "16, no");
}

#define copy_async_if copy_async_if
DEVICE void copy_async_if(void *shared, const void *global, int bytes, unsigned wanted)
{
    if (bytes == 4) COPY("@!no", "ca", "4");
    if (bytes == 8) COPY("@!no", "ca", "8");
    if (bytes == 16) COPY("@!no", "ca", "16");
}
#define copy_commit() asm volatile("cp.async.commit_group;")
#define copy_wait(pending) asm volatile("cp.async.wait_group %0;" ::"n"(pending) : "memory")
#else
DEVICE void copy_async(void *shared, const void *global, int bytes, bool wanted)
{
    if (bytes == 4) *(int *)shared = wanted ? *(const int *)global : 0;
    if (bytes == 8) *(int2 *)shared = wanted ? *(const int2 *)global : int2();
    if (bytes == 16) *(int4 *)shared = wanted ? *(const int4 *)global : int4();
}
#define copy_commit() ((void)0)
#define copy_wait(pending) ((void)0)
#endif

DEVICE void mma_16x8x8(double c[4], const double a[4], const double b[2])
{
#if __CUDA_ARCH__ >= 900
    asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
        "{%0,%1,%2,%3};"
        : "+d"(c[0]), "+d"(c[1]), "+d"(c[2]), "+d"(c[3])
        : "d"(a[0]), "d"(a[1]), "d"(a[2]), "d"(a[3]), "d"(b[0]), "d"(b[1]));
#endif
}

DEVICE void mma_8x8x4(double c[2], double a, double b)
{
#if __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
        : "+d"(c[0]), "+d"(c[1])
        : "d"(a), "d"(b));
#endif
}

/* D = A B + C, with four accumulators of that kind of register, and the operands' registers from %4 on. */
#define MMA(form, kind, operands, ...)                                          \
    asm("mma.sync.aligned." form " {%0,%1,%2,%3}, " operands ", {%0,%1,%2,%3};" \
        : kind(c[0]), kind(c[1]), kind(c[2]), kind(c[3])                        \
        : __VA_ARGS__)
#define MMA_OF_8_WORDS(form, kind)                                                                   \
    MMA(form, kind, "{%4,%5,%6,%7}, {%8,%9}", "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), \
        "r"(b[1]))

/* Turing has only shapes of a half or a quarter of the size. */
DEVICE void mma_16bit(bool is_bfloat16, float c[4], const uint32_t a[4], const uint32_t b[2])
{
#if __CUDA_ARCH__ >= 800
    if (is_bfloat16) MMA_OF_8_WORDS("m16n8k16.row.col.f32.bf16.bf16.f32", "+f");
    if (!is_bfloat16) MMA_OF_8_WORDS("m16n8k16.row.col.f32.f16.f16.f32", "+f");
#elif __CUDA_ARCH__ >= 750
    UNROLL
    for (int k = 0; k < 2; k++)
        MMA("m16n8k8.row.col.f32.f16.f16.f32", "+f", "{%4,%5}, {%6}", "r"(a[2 * k]), "r"(a[2 * k + 1]),
            "r"(b[k]));
#endif
}

DEVICE void mma_8bit(int32_t c[4], const uint32_t a[4], const uint32_t b[2])
{
#if __CUDA_ARCH__ >= 800
    MMA_OF_8_WORDS("m16n8k32.row.col.s32.s8.s8.s32", "+r");
#elif __CUDA_ARCH__ >= 750
    UNROLL
    for (int i = 0; i < 4; i++)
        asm("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0,%1}, {%2}, {%3}, {%0,%1};"
            : "+r"(c[i % 2 * 2]), "+r"(c[i % 2 * 2 + 1])
            : "r"(a[i]), "r"(b[i / 2]));
#endif
}

DEVICE float widen_f16(uint32_t bits)
{
    float x;
    asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"((uint16_t)bits));
    return x;
}

DEVICE uint16_t narrow_f32(float x)
{
    uint16_t bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
    return bits;
}

#define mfma_16bit(is_bfloat16, c, a, b) __trap()
#define mfma_8bit(c, a, b) __trap()
#define mfma_f32(c, a, b) __trap()
#define mfma_f64(c, a, b) __trap()

/* Programmatic dependent launch: the next launch may start once this one admits it, and must itself wait.
 * A kernel waits first and admits afterwards, so it never overlaps the work before its predecessor. One that
 * is launched BESIDE its predecessor waits last instead, so that the stream's later work waits for both. */
#if __CUDA_ARCH__ >= 900
#define admit_next_launch() asm volatile("griddepcontrol.launch_dependents;")
#define outlast_last_launch() asm volatile("griddepcontrol.wait;" ::: "memory")
#else
#define admit_next_launch() ((void)0)
#define outlast_last_launch() ((void)0)
#endif

/* The address is hidden, or each use would derive it again from a slow special register. */
DEVICE char *shared_memory(void)
{
    extern __shared__ ALIGNED(16) char shared[];
    unsigned address = (unsigned)__cvta_generic_to_shared(shared);
    OPAQUE_INT(address);
    return (char *)__builtin_assume_aligned(__cvta_shared_to_generic(address), 16);
}

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
#define FEATURES (AMPERE_FEATURES | SM_90A)
#elif __CUDA_ARCH__ >= 800
#define FEATURES AMPERE_FEATURES
#elif __CUDA_ARCH__ >= 750
#define FEATURES MATRIX_F16
#else
#define FEATURES 0
#endif

/* RESIDENT is chosen for the large cards, and may not exceed what a smaller one's processor holds. */
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900
#define MAX_RESIDENT (THREADS <= 64 ? 32 : 2048 / THREADS)
#else
#define MAX_RESIDENT (THREADS <= 64 ? 16 : 1024 / THREADS)
#endif
#define BOUNDS __launch_bounds__(THREADS, RESIDENT < MAX_RESIDENT ? RESIDENT : MAX_RESIDENT)

#define DEFINE_ENTRY(name)                                                             \
    __global__ BOUNDS void name(bool is_beside, const __grid_constant__ arguments all) \
    {                                                                                  \
        if (!is_beside) outlast_last_launch();                                         \
        admit_next_launch();                                                           \
        if (ALL_NEEDS & ~FEATURES)                                                     \
            __trap();                                                                  \
        else                                                                           \
            run(&all, shared_memory());                                                \
        if (!IS_COMPACT && block_index() == 0) outlast_last_launch();                  \
    }
