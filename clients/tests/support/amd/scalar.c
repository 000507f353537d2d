/* Scalar arithmetic and the flow of control. */
#include "amd/wave.h"

/* The result `r` comes from the sources a and b, and `d`, the destination's old value. SCC is set last. */
#define SCALAR(mnemonic, R, A, B, result, condition)                        \
    INSTRUCTION(mnemonic)                                                   \
    {                                                                       \
        const R d = read_value(wave, &in->operands[0], AS_##R).R;           \
        const A a = read_value(wave, &in->operands[1], AS_##A).A;           \
        const B b = read_value(wave, &in->operands[2], AS_##B).B;           \
        const bool scc = wave->scc;                                         \
        const R r = (result);                                               \
        (void)d, (void)a, (void)b, (void)scc;                               \
        write_value(wave, &in->operands[0], AS_##R, (union value){.R = r}); \
        wave->scc = (condition);                                            \
    }
#define BITWISE(mnemonic, result)                         \
    SCALAR(mnemonic##_b32, u32, u32, u32, result, r != 0) \
    SCALAR(mnemonic##_b64, u64, u64, u64, result, r != 0)

/* `field` has the offset in its low bits and the width in its upper half. */
static u64 extract(u64 bits, u32 field, int size, bool is_signed)
{
    const int offset = (int)field & (size - 1), asked = (int)(field >> 16 & 127);
    const int width = asked < size - offset ? asked : size - offset;
    if (width == 0) return 0;
    bits = bits >> offset << (64 - width);
    return is_signed ? (u64)((i64)bits >> (64 - width)) : bits >> (64 - width);
}

/* clang-format off */
BITWISE(s_and,   a & b)
BITWISE(s_or,    a | b)
BITWISE(s_xor,   a ^ b)
BITWISE(s_andn2, a & ~b)
BITWISE(s_orn2,  a | ~b)
BITWISE(s_nor,   ~(a | b))
BITWISE(s_xnor,  ~(a ^ b))
BITWISE(s_not,   ~a)
SCALAR(s_mov_b32,       u32, u32, u32, a,                        scc)
SCALAR(s_mov_b64,       u64, u64, u32, a,                        scc)
SCALAR(s_movk_i32,      i32, u32, u32, (int16_t)a,               scc)
SCALAR(s_sext_i32_i16,  i32, u32, u32, (int16_t)a,               scc)
SCALAR(s_cselect_b32,   u32, u32, u32, scc ? a : b,              scc)
SCALAR(s_cselect_b64,   u64, u64, u64, scc ? a : b,              scc)
SCALAR(s_add_u32,       u32, u32, u32, a + b,                    r < a)
SCALAR(s_sub_u32,       u32, u32, u32, a - b,                    b > a)
SCALAR(s_addc_u32,      u32, u32, u32, a + b + scc,              ((u64)a + b + scc) >> 32)
SCALAR(s_subb_u32,      u32, u32, u32, a - b - scc,              (u64)b + scc > a)
SCALAR(s_add_i32,       i32, i32, i32, (i32)((i64)a + b),        r != (i64)a + b)
SCALAR(s_sub_i32,       i32, i32, i32, (i32)((i64)a - b),        r != (i64)a - b)
SCALAR(s_addk_i32,      i32, u32, u32, (i32)((i64)d + (int16_t)a), r != (i64)d + (int16_t)a)
SCALAR(s_add_u64,       u64, u64, u64, a + b,                    scc)
SCALAR(s_sub_u64,       u64, u64, u64, a - b,                    scc)
SCALAR(s_mul_u64,       u64, u64, u64, a * b,                    scc)
SCALAR(s_mul_i32,       u32, u32, u32, a * b,                    scc)
SCALAR(s_mulk_i32,      u32, u32, u32, d * (u32)(int16_t)a,      scc)
SCALAR(s_mul_hi_u32,    u32, u32, u32, (u32)((u64)a * b >> 32),  scc)
SCALAR(s_mul_hi_i32,    i32, i32, i32, (i32)((i64)a * b >> 32),  scc)
SCALAR(s_abs_i32,       u32, i32, u32, a < 0 ? -(u32)a : (u32)a, r != 0)
SCALAR(s_min_i32,       i32, i32, i32, a < b ? a : b,            a < b)
SCALAR(s_min_u32,       u32, u32, u32, a < b ? a : b,            a < b)
SCALAR(s_max_i32,       i32, i32, i32, a >= b ? a : b,           a >= b)
SCALAR(s_max_u32,       u32, u32, u32, a >= b ? a : b,           a >= b)
SCALAR(s_lshl_b32,      u32, u32, u32, a << b % 32,              r != 0)
SCALAR(s_lshl_b64,      u64, u64, u32, a << b % 64,              r != 0)
SCALAR(s_lshr_b32,      u32, u32, u32, a >> b % 32,              r != 0)
SCALAR(s_lshr_b64,      u64, u64, u32, a >> b % 64,              r != 0)
SCALAR(s_ashr_i32,      i32, i32, u32, a >> b % 32,              r != 0)
SCALAR(s_ashr_i64,      i64, i64, u32, a >> b % 64,              r != 0)
SCALAR(s_lshl1_add_u32, u32, u32, u32, (a << 1) + b,             (((u64)a << 1) + b) >> 32)
SCALAR(s_lshl2_add_u32, u32, u32, u32, (a << 2) + b,             (((u64)a << 2) + b) >> 32)
SCALAR(s_lshl3_add_u32, u32, u32, u32, (a << 3) + b,             (((u64)a << 3) + b) >> 32)
SCALAR(s_lshl4_add_u32, u32, u32, u32, (a << 4) + b,             (((u64)a << 4) + b) >> 32)
SCALAR(s_bfe_u32,       u32, u32, u32, (u32)extract(a, b, 32, false), r != 0)
SCALAR(s_bfe_i32,       u32, u32, u32, (u32)extract(a, b, 32, true),  r != 0)
SCALAR(s_bfe_u64,       u64, u64, u32, extract(a, b, 64, false), r != 0)
SCALAR(s_bfe_i64,       u64, u64, u32, extract(a, b, 64, true),  r != 0)
SCALAR(s_bfm_b32,       u32, u32, u32, ((1U << a % 32) - 1) << b % 32, scc)
SCALAR(s_brev_b32,      u32, u32, u32, reversed(a),              scc)
SCALAR(s_bitset0_b32,   u32, u32, u32, d & ~(1U << a % 32),      scc)
SCALAR(s_bitset1_b32,   u32, u32, u32, d | 1U << a % 32,         scc)
SCALAR(s_bcnt1_i32_b32, i32, u32, u32, __builtin_popcount(a),    r != 0)
SCALAR(s_bcnt1_i32_b64, i32, u64, u32, __builtin_popcountll(a),  r != 0)
SCALAR(s_ff1_i32_b32,   i32, u32, u32, a ? __builtin_ctz(a) : -1,   scc)
SCALAR(s_ff1_i32_b64,   i32, u64, u32, a ? __builtin_ctzll(a) : -1, scc)
SCALAR(s_flbit_i32_b32, i32, u32, u32, a ? __builtin_clz(a) : -1,   scc)
SCALAR(s_getpc_b64,     u64, u32, u32, in->address + 4,          scc)
/* clang-format on */

/* Sets SCC from two sources. */
#define CONDITION(mnemonic, T, condition)                         \
    INSTRUCTION(mnemonic)                                         \
    {                                                             \
        const T a = read_value(wave, &in->operands[0], AS_##T).T; \
        const T b = read_value(wave, &in->operands[1], AS_##T).T; \
        wave->scc = (condition);                                  \
    }

/* Saves EXEC, and makes the new one from the old and the source. */
#define SAVE_EXEC(mnemonic, mask)                                                                  \
    INSTRUCTION(mnemonic##_b32)                                                                    \
    {                                                                                              \
        const u64 exec = read_mask(wave, EXEC);                                                    \
        const u64 a = read_value(wave, &in->operands[1], wave->lanes == 64 ? AS_u64 : AS_u32).u64; \
        write_mask(wave, in->operands[0].index, exec);                                             \
        write_mask(wave, EXEC, mask);                                                              \
        wave->scc = read_mask(wave, EXEC) != 0;                                                    \
    }                                                                                              \
    ALIAS(mnemonic##_b64, mnemonic##_b32)

#define BRANCH(mnemonic, condition)                         \
    INSTRUCTION(mnemonic)                                   \
    {                                                       \
        if (condition) wave->next_instruction = in->target; \
    }

#define PAUSE(mnemonic, new_state) \
    INSTRUCTION(mnemonic)          \
    {                              \
        wave->state = new_state;   \
    }

/* clang-format off */
CONDITION(s_cmp_u32,     u32, RELATION(a, b) & in->relations)
CONDITION(s_cmp_i32,     i32, RELATION(a, b) & in->relations)
CONDITION(s_cmp_u64,     u64, RELATION(a, b) & in->relations)
CONDITION(s_cmp_f32,     f32, RELATION(a, b) & in->relations)
CONDITION(s_bitcmp0_b32, u32, !(a >> b % 32 & 1))
CONDITION(s_bitcmp1_b32, u32, a >> b % 32 & 1)
SAVE_EXEC(s_and_saveexec,   a & exec)
SAVE_EXEC(s_or_saveexec,    a | exec)
SAVE_EXEC(s_xor_saveexec,   a ^ exec)
SAVE_EXEC(s_andn2_saveexec, a & ~exec)
BRANCH(s_branch,         true)
BRANCH(s_cbranch_scc0,   !wave->scc)
BRANCH(s_cbranch_scc1,   wave->scc)
BRANCH(s_cbranch_vccz,   !read_mask(wave, VCC))
BRANCH(s_cbranch_vccnz,  read_mask(wave, VCC))
BRANCH(s_cbranch_execz,  !read_mask(wave, EXEC))
BRANCH(s_cbranch_execnz, read_mask(wave, EXEC))
PAUSE(s_nop,          RUNNING)
PAUSE(s_sleep,        ASLEEP)
PAUSE(s_barrier,      AT_BARRIER)
PAUSE(s_barrier_wait, AT_BARRIER)
PAUSE(s_endpgm,       ENDED)
/* clang-format on */

INSTRUCTION(s_setpc_b64)
{
    wave->next_instruction =
        instruction_at(wave->dispatch->program, read_value(wave, in->operands, AS_u64).u64);
}
