/* The words of hopper.h, for nvcc. */
#pragma once

#define shared_address(pointer) ((unsigned)__cvta_generic_to_shared(pointer))
#define ON_BARRIER(instruction, barrier, value) \
    asm volatile(instruction ::"r"(shared_address(barrier)), "r"(value) : "memory")

#define mbarrier_init(barrier, count) ON_BARRIER("mbarrier.init.shared.b64 [%0], %1;", barrier, (int)(count))
#define mbarrier_arrive(barrier) ON_BARRIER("mbarrier.arrive.shared.b64 _, [%0];", barrier, 0)
#define mbarrier_arrive_and_expect(barrier, bytes) \
    ON_BARRIER("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;", barrier, (int)(bytes))
#define mbarrier_arrive_after_copies(barrier) \
    ON_BARRIER("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];", barrier, 0)
#define mbarrier_wait(barrier, parity)                                                            \
    ON_BARRIER("{ .reg .pred ended; again: mbarrier.try_wait.parity.shared.b64 ended, [%0], %1; " \
               "@!ended bra again; }",                                                            \
               barrier, parity)

DEVICE void copy_chunk(void *shared, const void *global, unsigned wanted)
{
    asm volatile(
        "{ .reg .pred no; setp.eq.b32 no, %2, 0; cp.async.cg.shared.global [%0], [%1], 16, no; }" ::"r"(
            shared_address(shared)),
        "l"(global), "r"(wanted));
}

DEVICE void copy_box(char *shared, const struct tensor_map *map, int byte, int line, int problem,
                     uint64_t *barrier)
{
    asm volatile("cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes "
                 "[%0], [%1, {%2, %3, %4}], [%5];" ::"r"(shared_address(shared)),
                 "l"(map), "r"(byte), "r"(line), "r"(problem), "r"(shared_address(barrier))
                 : "memory");
}

DEVICE void prefetch_map(const struct tensor_map *map)
{
    asm volatile("prefetch.tensormap [%0];" ::"l"(map));
}

DEVICE bool warp_elects(void)
{
    int is_elected;
    asm volatile("{ .reg .pred yes; elect.sync _|yes, ~0; selp.s32 %0, 1, 0, yes; }" : "=r"(is_elected));
    return is_elected;
}

#define fence_async_proxy() asm volatile("fence.proxy.async.shared::cta;" ::: "memory")
#define shrink_registers(count) asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"((int)(count)))
#define grow_registers(count) asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"((int)(count)))
#define wgmma_begin() asm volatile("wgmma.fence.sync.aligned;" ::: "memory")
#define wgmma_commit() asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory")
#define wgmma_wait(pending) asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(pending) : "memory")
#define pin_register(x) asm volatile("" : "+f"(x)::"memory")

/* In units of 16 bytes: where the operand starts, the steps to its next 64 indices and to its next 8 lines.
 * Then the swizzling. */
DEVICE uint64_t matrix_descriptor(const char *shared)
{
    return shared_address(shared) / 16 | (uint64_t)(64 * LINE_BYTES / 16) << 16 |
           (uint64_t)(SWIZZLE_BYTES / 16) << 32 | (uint64_t)1 << 62;
}

/* The instruction names each accumulator, and takes its type and transpositions as literals. */
#define TEN(tens)                                                                                  \
    ",%" #tens "0,%" #tens "1,%" #tens "2,%" #tens "3,%" #tens "4,%" #tens "5,%" #tens "6,%" #tens \
    "7,%" #tens "8,%" #tens "9"
#define NAMES_32 "%0,%1,%2,%3,%4,%5,%6,%7,%8,%9" TEN(1) TEN(2) ",%30,%31"
#define NAMES_64 NAMES_32 ",%32,%33,%34,%35,%36,%37,%38,%39" TEN(4) TEN(5) ",%60,%61,%62,%63"
#define NAMES_128                                                    \
    NAMES_64 ",%64,%65,%66,%67,%68,%69" TEN(7) TEN(8) TEN(9) TEN(10) \
        TEN(11) ",%120,%121,%122,%123,%124,%125,%126,%127"
#define SUMS_4(i) "+f"(d[i]), "+f"(d[i + 1]), "+f"(d[i + 2]), "+f"(d[i + 3])
#define SUMS_16(i) SUMS_4(i), SUMS_4(i + 4), SUMS_4(i + 8), SUMS_4(i + 12)
#define SUMS_32(i) SUMS_16(i), SUMS_16(i + 16)
#define SUMS_64(i) SUMS_32(i), SUMS_32(i + 32)
#define SUMS_128(i) SUMS_64(i), SUMS_64(i + 64)
#define WGMMA(columns, sums, descriptors, type, transposes)                                              \
    asm volatile("wgmma.mma_async.sync.aligned.m64n" #columns "k16.f32." type "." type " {" NAMES_##sums \
                 "}, " descriptors ", 1, 1, 1, " transposes ";"                                          \
                 : SUMS_##sums(0)                                                                        \
                 : "l"(matrix_descriptor(a)), "l"(matrix_descriptor(b)))
#define WGMMA_OF_TYPE(...)                                         \
    if (a_is_k_major && b_is_k_major) WGMMA(__VA_ARGS__, "0, 0");  \
    if (a_is_k_major && !b_is_k_major) WGMMA(__VA_ARGS__, "0, 1"); \
    if (!a_is_k_major && b_is_k_major) WGMMA(__VA_ARGS__, "1, 0"); \
    if (!a_is_k_major && !b_is_k_major) WGMMA(__VA_ARGS__, "1, 1")
#define WGMMA_OF_SHAPE(columns, ...)                 \
    if (n == columns && is_bfloat16) {               \
        WGMMA_OF_TYPE(columns, __VA_ARGS__, "bf16"); \
    }                                                \
    if (n == columns && !is_bfloat16) {              \
        WGMMA_OF_TYPE(columns, __VA_ARGS__, "f16");  \
    }

DEVICE void wgmma_16bit(bool is_bfloat16, int n, float *d, const char *a, bool a_is_k_major, const char *b,
                        bool b_is_k_major)
{
    WGMMA_OF_SHAPE(64, 32, "%32, %33");
    WGMMA_OF_SHAPE(128, 64, "%64, %65");
    WGMMA_OF_SHAPE(256, 128, "%128, %129");
}

DEVICE uint32_t pack_16bit(bool is_bfloat16, float low, float high)
{
    uint32_t word;
    if (is_bfloat16) asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(word) : "f"(high), "f"(low));
    if (!is_bfloat16) asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(word) : "f"(high), "f"(low));
    return word;
}
