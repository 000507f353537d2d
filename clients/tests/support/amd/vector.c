/* Vector arithmetic in which each lane works alone. Inactive lanes compute too, and are not written. */
#include <math.h>
#include <string.h>

#include "amd/wave.h"

/* The result, of type R, comes from up to three sources a, b and c. */
#define VECTOR(mnemonic, R, A, B, C, result)                            \
    INSTRUCTION(mnemonic)                                               \
    {                                                                   \
        READ_ROW(as, A, 1);                                             \
        READ_ROW(bs, B, 2);                                             \
        READ_ROW(cs, C, 3);                                             \
        union row results;                                              \
        for (int lane = 0, lanes = wave->lanes; lane < lanes; lane++) { \
            const A a = as[lane];                                       \
            const B b = bs[lane];                                       \
            const C c = cs[lane];                                       \
            (void)a, (void)b, (void)c;                                  \
            results.R[lane] = (R)(result);                              \
        }                                                               \
        write_row(wave, &in->operands[0], AS_##R, &results);            \
    }
#define ALIKE(mnemonic, T, result) VECTOR(mnemonic, T, T, T, T, result)
#define FLOATING(mnemonic, result) ALIKE(mnemonic##_f32, f32, result) ALIKE(mnemonic##_f64, f64, result)
#define FROM(mnemonic, R, A, result) VECTOR(mnemonic, R, A, u32, u32, result)

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define SATURATED(x, least, most) (isnan(x) ? 0 : (i64)MIN(MAX((double)(x), least), most))

static u32 low_bits(u32 count)
{
    return (1U << count % 32) - 1;
}

static i64 sign_extended(u32 bits, u32 width)
{
    return width ? (i32)(bits << (32 - width)) >> (32 - width) : 0;
}

static u32 by_truth_table(int table, u32 a, u32 b, u32 c)
{
    u32 result = 0;
    for (int row = 0; row < 8; row++)
        if (table >> row & 1) result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    return result;
}

/* Each byte of the selector picks one of eight bytes, or with 12 a zero. The sign-filling forms are unused.
 */
static u32 permuted(u64 bytes, u32 selectors)
{
    u32 result = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        const u32 selector = selectors >> shift & 0xff;
        result |= (selector < 8 ? (u32)(bytes >> 8 * selector) & 0xff : selector == 12 ? 0 : 0xff) << shift;
    }
    return result;
}

/* clang-format off */
ALIKE(v_mov_b32,        u32, a)
ALIKE(v_mov_b64,        u64, a)
ALIKE(v_not_b32,        u32, ~a)
ALIKE(v_bfrev_b32,      u32, reversed(a))
ALIKE(v_and_b32,        u32, a & b)
ALIKE(v_or_b32,         u32, a | b)
ALIKE(v_xor_b32,        u32, a ^ b)
ALIKE(v_or3_b32,        u32, a | b | c)
ALIKE(v_and_or_b32,     u32, (a & b) | c)
ALIKE(v_bitop3_b32,     u32, by_truth_table(in->truth_table, a, b, c))
ALIKE(v_bfi_b32,        u32, (a & b) | (~a & c))
ALIKE(v_bfe_u32,        u32, a >> b % 32 & low_bits(c))
ALIKE(v_bfe_i32,        u32, sign_extended((u32)((i32)a >> b % 32), c % 32))
ALIKE(v_bfm_b32,        u32, low_bits(a) << b % 32)
ALIKE(v_perm_b32,       u32, permuted((u64)a << 32 | b, c))
ALIKE(v_alignbit_b32,   u32, ((u64)a << 32 | b) >> c % 32)
ALIKE(v_bcnt_u32_b32,   u32, __builtin_popcount(a) + b)
ALIKE(v_ffbh_u32,       u32, a ? __builtin_clz(a) : -1)
ALIKE(v_lshlrev_b32,    u32, b << a % 32)
ALIKE(v_lshrrev_b32,    u32, b >> a % 32)
ALIKE(v_ashrrev_i32,    u32, (i32)b >> a % 32)
ALIKE(v_lshl_or_b32,    u32, a << b % 32 | c)
ALIKE(v_lshl_add_u32,   u32, (a << b % 32) + c)
ALIKE(v_add_lshl_u32,   u32, (a + b) << c % 32)
ALIKE(v_add_u32,        u32, a + b)
ALIKE(v_sub_u32,        u32, a - b)
ALIKE(v_subrev_u32,     u32, b - a)
ALIKE(v_add3_u32,       u32, a + b + c)
ALIKE(v_xad_u32,        u32, (a ^ b) + c)
ALIKE(v_mul_lo_u32,     u32, a * b)
ALIKE(v_mad_u32,        u32, a * b + c)
ALIKE(v_mul_hi_u32,     u32, (u64)a * b >> 32)
ALIKE(v_mul_hi_i32,     i32, (i64)a * b >> 32)
ALIKE(v_mul_u32_u24,    u32, (a & low_bits(24)) * (b & low_bits(24)))
ALIKE(v_mul_hi_u32_u24, u32, (u64)(a & low_bits(24)) * (b & low_bits(24)) >> 32)
ALIKE(v_mad_u32_u24,    u32, (a & low_bits(24)) * (b & low_bits(24)) + c)
ALIKE(v_mul_i32_i24,    u32, sign_extended(a, 24) * sign_extended(b, 24))
ALIKE(v_mad_i32_i24,    u32, sign_extended(a, 24) * sign_extended(b, 24) + c)
ALIKE(v_min_i32,        i32, MIN(a, b))
ALIKE(v_min_u32,        u32, MIN(a, b))
ALIKE(v_max_i32,        i32, MAX(a, b))
ALIKE(v_max_u32,        u32, MAX(a, b))
ALIKE(v_min3_u32,       u32, MIN(MIN(a, b), c))
ALIKE(v_max3_u32,       u32, MAX(MAX(a, b), c))
ALIKE(v_med3_i32,       i32, MAX(MIN(a, b), MIN(MAX(a, b), c)))
ALIKE(v_mbcnt_lo_u32_b32, u32, __builtin_popcount(a & (u32)(((u64)1 << lane) - 1)) + b)
ALIKE(v_mbcnt_hi_u32_b32, u32, __builtin_popcount(a & (u32)((((u64)1 << lane) - 1) >> 32)) + b)
VECTOR(v_lshlrev_b64,   u64, u32, u64, u32, b << a % 64)
VECTOR(v_lshrrev_b64,   u64, u32, u64, u32, b >> a % 64)
VECTOR(v_ashrrev_i64,   i64, u32, i64, u32, b >> a % 64)
VECTOR(v_lshl_add_u64,  u64, u64, u32, u64, (a << b % 8) + c)

FLOATING(v_add,         a + b)
FLOATING(v_sub,         a - b)
FLOATING(v_subrev,      b - a)
FLOATING(v_mul,         a * b)
FLOATING(v_mad,         a * b + c)
FLOATING(v_max,         fmax(a, b))
FLOATING(v_rcp,         1 / a)
ALIKE(v_rsq_f64,        f64, (1 + 0x1p-24) / sqrt(a)) /* only an estimate */
FLOATING(v_trunc,       trunc(a))
FLOATING(v_floor,       floor(a))
FLOATING(v_div_fixup,   c / b)
ALIKE(v_fma_f32,        f32, fmaf(a, b, c))
ALIKE(v_fma_f64,        f64, fma(a, b, c))
VECTOR(v_ldexp_f32,     f32, f32, i32, u32, ldexpf(a, b))
VECTOR(v_ldexp_f64,     f64, f64, i32, u32, ldexp(a, b))
FROM(v_cvt_f32_f64,     f32, f64, a)
FROM(v_cvt_f64_f32,     f64, f32, a)
FROM(v_cvt_f32_i32,     f32, i32, a)
FROM(v_cvt_f32_u32,     f32, u32, a)
FROM(v_cvt_f64_i32,     f64, i32, a)
FROM(v_cvt_f64_u32,     f64, u32, a)
FROM(v_cvt_f32_ubyte0,  f32, u32, a & 0xff)
FROM(v_cvt_i32_f32,     i32, f32, SATURATED(a, INT32_MIN, INT32_MAX))
FROM(v_cvt_i32_f64,     i32, f64, SATURATED(a, INT32_MIN, INT32_MAX))
FROM(v_cvt_u32_f32,     u32, f32, SATURATED(a, 0, UINT32_MAX))
FROM(v_cvt_u32_f64,     u32, f64, SATURATED(a, 0, UINT32_MAX))
ALIAS(v_fmamk_f32,      v_fma_f32)
ALIAS(v_fmaak_f32,      v_fma_f32)
ALIAS(v_madmk_f32,      v_mad_f32)
ALIAS(v_div_fmas_f32,   v_fma_f32)
ALIAS(v_div_fmas_f64,   v_fma_f64)
ALIAS(v_rcp_iflag_f32,  v_rcp_f32)

/* RDNA 4's scalar unit has these too. */
ALIAS(s_add_f32,        v_add_f32)
ALIAS(s_sub_f32,        v_sub_f32)
ALIAS(s_mul_f32,        v_mul_f32)
ALIAS(s_fma_f32,        v_fma_f32)
ALIAS(s_fmamk_f32,      v_fma_f32)
ALIAS(s_trunc_f32,      v_trunc_f32)
ALIAS(s_cvt_f32_i32,    v_cvt_f32_i32)
ALIAS(s_cvt_f32_u32,    v_cvt_f32_u32)
ALIAS(s_cvt_u32_f32,    v_cvt_u32_f32)
/* clang-format on */

/* One half of a 64-bit source of a packed instruction, for its low or high result. */
static const f32 *read_half(struct wave *wave, const struct instruction *in, int source, int half,
                            bool negated, union row *room)
{
    operand from = in->operands[1 + source];
    from.negated = negated;
    if (half && from.kind == CONSTANT)
        from.as_32_bits = (i64)from.as_u64 < 0 && (i64)from.as_u64 >= -16 ? ~0U : 0;
    if (half && from.kind != CONSTANT) from.index++;
    return read_row(wave, &from, AS_f32, room)->f32;
}

static void write_halves(struct wave *wave, const struct instruction *in, const union row results[2])
{
    operand to = in->operands[0];
    for (int half = 0; half < 2; half++, to.index++)
        write_row(wave, &to, AS_f32, &results[half]);
}

#define PACKED(mnemonic, result)                                                                            \
    INSTRUCTION(mnemonic)                                                                                   \
    {                                                                                                       \
        union row results[2], rooms[3];                                                                     \
        for (int half = 0; half < 2; half++) {                                                              \
            const f32 *sources[3];                                                                          \
            for (int i = 0; i < 3; i++)                                                                     \
                sources[i] =                                                                                \
                    read_half(wave, in, i, in->halves[half] >> i & 1, in->signs[half] >> i & 1, &rooms[i]); \
            const f32 *a = sources[0], *b = sources[1], *c = sources[2];                                    \
            (void)c;                                                                                        \
            for (int lane = 0; lane < MAX_LANES; lane++)                                                    \
                results[half].f32[lane] = (result);                                                         \
        }                                                                                                   \
        write_halves(wave, in, results);                                                                    \
    }

/* clang-format off */
PACKED(v_pk_add_f32, a[lane] + b[lane])
PACKED(v_pk_mul_f32, a[lane] * b[lane])
PACKED(v_pk_fma_f32, fmaf(a[lane], b[lane], c[lane]))
/* clang-format on */

INSTRUCTION(v_pk_mov_b32)
{
    union row results[2], room;
    for (int half = 0; half < 2; half++)
        memcpy(results[half].f32, read_half(wave, in, half, in->halves[0] >> half & 1, false, &room),
               sizeof room.f32);
    write_halves(wave, in, results);
}
