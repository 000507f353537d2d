/* Vector instructions that have a mask of lanes, or move values between lanes. */
#include <math.h>
#include <string.h>

#include "amd/wave.h"

static void write_flags(struct wave *wave, const operand *to, const bool flags[MAX_LANES])
{
    u64 mask = 0;
    for (int lane = 0; lane < wave->lanes; lane++)
        /* NOLINTNEXTLINE(clang-analyzer-core.Undefined*): all are set */
        mask |= (u64)flags[lane] << lane;
    write_mask(wave, to->index, mask & read_mask(wave, EXEC));
}

#define COMPARE(T)                                                    \
    INSTRUCTION(v_cmp_##T)                                            \
    {                                                                 \
        READ_ROW(a, T, 1);                                            \
        READ_ROW(b, T, 2);                                            \
        bool flags[MAX_LANES];                                        \
        const int relations = in->relations;                          \
        for (int lane = 0, lanes = wave->lanes; lane < lanes; lane++) \
            flags[lane] = RELATION(a[lane], b[lane]) & relations;     \
        write_flags(wave, &in->operands[0], flags);                   \
    }

/* The second operand gets a flag from each lane. `carry` is the lane's bit of a mask that follows a and b. */
#define WITH_FLAG(mnemonic, R, A, C, result, flag)                                            \
    INSTRUCTION(mnemonic)                                                                     \
    {                                                                                         \
        READ_ROW(as, A, 2);                                                                   \
        READ_ROW(bs, A, 3);                                                                   \
        READ_ROW(cs, C, 4);                                                                   \
        const operand *last = &in->operands[4];                                               \
        const u64 carries = last->kind == SCALAR_REGISTER ? read_mask(wave, last->index) : 0; \
        union row results;                                                                    \
        bool flags[MAX_LANES];                                                                \
        for (int lane = 0, lanes = wave->lanes; lane < lanes; lane++) {                       \
            const A a = as[lane], b = bs[lane];                                               \
            const C c = cs[lane];                                                             \
            const u32 carry = carries >> lane & 1;                                            \
            const R r = results.R[lane] = (R)(result);                                        \
            (void)b, (void)c, (void)carry, (void)r;                                           \
            flags[lane] = (flag);                                                             \
        }                                                                                     \
        write_row(wave, &in->operands[0], AS_##R, &results);                                  \
        write_flags(wave, &in->operands[1], flags);                                           \
    }

/* clang-format off */
COMPARE(u32)
COMPARE(i32)
COMPARE(f32)
COMPARE(u64)
COMPARE(i64)
COMPARE(f64)
WITH_FLAG(v_addc_co_u32,    u32, u32, u32, a + b + carry,         ((u64)a + b + carry) >> 32)
WITH_FLAG(v_subb_co_u32,    u32, u32, u32, a - b - carry,         (u64)b + carry > a)
WITH_FLAG(v_subbrev_co_u32, u32, u32, u32, b - a - carry,         (u64)a + carry > b)
WITH_FLAG(v_mad_u64_u32,    u64, u32, u64, (u64)a * b + c,        r < c)
WITH_FLAG(v_mad_i64_i32,    u64, i32, i64, (u64)((i64)a * b) + c, r < (u64)c)
WITH_FLAG(v_div_scale_f32,  f32, f32, f32, a,                     false)
WITH_FLAG(v_div_scale_f64,  f64, f64, f64, a,                     false)
ALIAS(v_add_co_u32,         v_addc_co_u32)
ALIAS(v_sub_co_u32,         v_subb_co_u32)
ALIAS(v_subrev_co_u32,      v_subbrev_co_u32)
/* clang-format on */

INSTRUCTION(v_cndmask_b32)
{
    READ_ROW(a, u32, 1);
    READ_ROW(b, u32, 2);
    const u64 mask = read_mask(wave, in->operands[3].index);
    union row results;
    for (int lane = 0, lanes = wave->lanes; lane < lanes; lane++)
        results.u32[lane] = mask >> lane & 1 ? b[lane] : a[lane];
    write_row(wave, &in->operands[0], AS_u32, &results);
}

static u32 *lane_of(struct wave *wave, const operand *vector, const operand *lane)
{
    return &wave->vectors[vector->index][read_value(wave, lane, AS_u32).u32 % (u32)wave->lanes];
}

INSTRUCTION(v_readlane_b32)
{
    wave->scalars[in->operands[0].index] = *lane_of(wave, &in->operands[1], &in->operands[2]);
}

INSTRUCTION(v_writelane_b32)
{
    *lane_of(wave, &in->operands[0], &in->operands[2]) = read_value(wave, &in->operands[1], AS_u32).u32;
}

INSTRUCTION(v_readfirstlane_b32)
{
    const u64 exec = read_mask(wave, EXEC);
    wave->scalars[in->operands[0].index] =
        wave->vectors[in->operands[1].index][exec ? __builtin_ctzll(exec) : 0];
}

/* An inactive lane gives 0. */
INSTRUCTION(ds_bpermute)
{
    READ_ROW(addresses, u32, 1);
    READ_ROW(values, u32, 2);
    const u64 exec = read_mask(wave, EXEC);
    union row results;
    for (int lane = 0; lane < wave->lanes; lane++) {
        const u32 from = (addresses[lane] + (u32)in->offsets[0]) / 4 % (u32)wave->lanes;
        results.u32[lane] = exec >> from & 1 ? values[from] : 0;
    }
    write_row(wave, &in->operands[0], AS_u32, &results);
}

/* D = A B + C, 16 x 16 x 4. Lane l has A[l % 16][l / 16] and B[l / 16][l % 16], and in its register r
 * D[line][l % 16]. */
#define MFMA(mnemonic, T, multiply_add, line)                                                         \
    INSTRUCTION(mnemonic)                                                                             \
    {                                                                                                 \
        if (~read_mask(wave, EXEC)) fault(wave, "a matrix instruction with inactive lanes");          \
        READ_ROW(a, T, 1);                                                                            \
        READ_ROW(b, T, 2);                                                                            \
        const T sign = (in->signs[0] ^ in->signs[0] >> 1) & 1 ? -1 : 1;                               \
        union row results[4], room;                                                                   \
        operand from = in->operands[3], to = in->operands[0];                                         \
        from.negated = in->signs[0] & 4;                                                              \
        for (int r = 0; r < 4; r++, from.index += sizeof(T) / 4) {                                    \
            T(*d) = memcpy(results[r].T, read_row(wave, &from, AS_##T, &room)->T, sizeof room.T);     \
            for (int k = 0; k < 4; k++)                                                               \
                for (int quarter = 0; quarter < 4; quarter++)                                         \
                    for (int column = 0; column < 16; column++)                                       \
                        d[16 * quarter + column] = multiply_add(                                      \
                            sign * a[16 * k + (line)], b[16 * k + column], d[16 * quarter + column]); \
        }                                                                                             \
        for (int r = 0; r < 4; r++, to.index += sizeof(T) / 4)                                        \
            write_row(wave, &to, AS_##T, &results[r]);                                                \
    }

MFMA(v_mfma_f32_16x16x4f32, f32, fmaf, 4 * quarter + r)
MFMA(v_mfma_f64_16x16x4f64, f64, fma, 4 * r + quarter)
