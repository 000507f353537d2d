/* Instructions on half, bfloat16 and int8. */
#include <math.h>

#include "amd/wave.h"
#include "kernels/abi/half.h"

/* The sources as floats. `halves` has a bit for each that is a half, and op_sel picks the part of those that
 * name none. An inline constant is already a float. */
static void read_floats(struct wave *wave, const struct instruction *in, int halves, union row rows[3])
{
    for (int source = 0; source < in->count - 1; source++) {
        const operand *given = &in->operands[1 + source];
        operand from = *given;
        const bool is_half = halves >> source & 1 && (from.kind != CONSTANT || from.as_32_bits <= 0xffff);
        if (is_half && !from.bits) from.bits = 16, from.shift = 16 * (in->halves[0] >> source & 1);
        from.negated = from.absolute = false;
        const u32 *words = read_row(wave, &from, AS_u32, &rows[source])->u32;
        for (int lane = 0; lane < wave->lanes; lane++) {
            const f32 x = is_half ? float_of_half(words[lane]) : float_with_bits(words[lane]);
            rows[source].f32[lane] = (given->negated ? -1.0F : 1.0F) * (given->absolute ? fabsf(x) : x);
        }
    }
}

static void write_halves(struct wave *wave, operand to, int shift, union row *row)
{
    if (!to.bits) to.bits = 16, to.shift = shift;
    for (int lane = 0; lane < wave->lanes; lane++)
        row->u32[lane] = half_of_float(row->f32[lane]);
    write_row(wave, &to, AS_u32, row);
}

INSTRUCTION(v_cvt_f32_f16)
{
    union row rows[3];
    read_floats(wave, in, 1, rows);
    write_row(wave, &in->operands[0], AS_f32, rows);
}

/* CDNA clears the other half of the result. */
INSTRUCTION(v_cvt_f16_f32)
{
    union row rows[3];
    operand to = in->operands[0];
    to.keeps_rest |= wave->dispatch->program->generation > 9;
    read_floats(wave, in, 0, rows);
    write_halves(wave, to, 0, rows);
}

INSTRUCTION(v_cmp_f16)
{
    union row rows[3] = {0};
    u64 mask = 0;
    read_floats(wave, in, 3, rows);
    FOR_EACH_ACTIVE_LANE(lane)
    {
        mask |= (u64)((RELATION(rows[0].f32[lane], rows[1].f32[lane]) & in->relations) != 0) << lane;
    }
    write_mask(wave, in->operands[0].index, mask);
}

/* op_sel_hi says which sources are halves. The result is a float, or the half at `shift`. */
static void multiply_add_mixed(struct wave *wave, const struct instruction *in, int shift)
{
    union row rows[3] = {0};
    operand to = in->operands[0];
    read_floats(wave, in, in->halves[1] < 0 ? 0 : in->halves[1], rows);
    for (int lane = 0; lane < wave->lanes; lane++)
        rows[0].f32[lane] = fmaf(rows[0].f32[lane], rows[1].f32[lane], rows[2].f32[lane]);
    to.keeps_rest = true;
    if (shift < 0) write_row(wave, &to, AS_f32, rows);
    if (shift >= 0) write_halves(wave, to, shift, rows);
}

enum format { F16, BF16, I8 };

static u32 add_dot_product(enum format format, u32 a, u32 b, u32 sum)
{
    f32 (*widen)(u32) = format == F16 ? float_of_half : float_of_bfloat16;
    for (int shift = 0; shift < 32; shift += format == I8 ? 8 : 16)
        sum = format == I8 ? sum + (u32)((int8_t)(a >> shift) * (int8_t)(b >> shift))
                           : bits_of_float(fmaf(widen(a >> shift), widen(b >> shift), float_with_bits(sum)));
    return sum;
}

/* The two-operand form adds to its destination. */
INSTRUCTION(v_dot4_i32_i8)
{
    READ_ROW(a, u32, 1);
    READ_ROW(b, u32, 2);
    READ_ROW(c, u32, in->count > 3 ? 3 : 0);
    union row sums;
    for (int lane = 0; lane < wave->lanes; lane++)
        sums.u32[lane] = add_dot_product(I8, a[lane], b[lane], c[lane]);
    write_row(wave, &in->operands[0], AS_u32, &sums);
}

INSTRUCTION(v_dot4_i32_iu8)
{
    if (in->signs[0] != 3) fault(wave, "a dot product of unsigned bytes");
    v_dot4_i32_i8(wave, in);
}

/* As the MFMA of floats, with `words` registers of packed terms in place of each one. */
static void multiply_packed(struct wave *wave, const struct instruction *in, enum format format, int words)
{
    if (~read_mask(wave, EXEC)) fault(wave, "a matrix instruction with inactive lanes");
    union row sums[4], room;
    operand from = in->operands[3], to = in->operands[0];
    for (int r = 0; r < 4; r++, from.index++) {
        const u32 *old = read_row(wave, &from, AS_u32, &room)->u32;
        for (int lane = 0; lane < MAX_LANES; lane++) {
            u32 sum = old[lane];
            for (int k = 0; k < 4 * words; k++) {
                const u32 *a = wave->vectors[in->operands[1].index + k % words],
                          *b = wave->vectors[in->operands[2].index + k % words];
                sum = add_dot_product(format, a[k / words * 16 + lane / 16 * 4 + r],
                                      b[k / words * 16 + lane % 16], sum);
            }
            sums[r].u32[lane] = sum;
        }
    }
    for (int r = 0; r < 4; r++, to.index++)
        write_row(wave, &to, AS_u32, &sums[r]);
}

/* clang-format off */
INSTRUCTION(v_fma_mix_f32)              { multiply_add_mixed(wave, in, -1); }
INSTRUCTION(v_fma_mixlo_f16)            { multiply_add_mixed(wave, in, 0); }
INSTRUCTION(v_fma_mixhi_f16)            { multiply_add_mixed(wave, in, 16); }
INSTRUCTION(v_mfma_f32_16x16x16f16)     { multiply_packed(wave, in, F16, 2); }
INSTRUCTION(v_mfma_f32_16x16x16bf16_1k) { multiply_packed(wave, in, BF16, 2); }
INSTRUCTION(v_mfma_f32_16x16x8bf16)     { multiply_packed(wave, in, BF16, 1); }
INSTRUCTION(v_mfma_i32_16x16x16i8)      { multiply_packed(wave, in, I8, 1); }
INSTRUCTION(v_mfma_i32_16x16x32_i8)     { multiply_packed(wave, in, I8, 2); }
ALIAS(v_mfma_f32_16x16x16_f16,  v_mfma_f32_16x16x16f16)
ALIAS(v_mfma_f32_16x16x16_bf16, v_mfma_f32_16x16x16bf16_1k)
ALIAS(v_dot4c_i32_i8,           v_dot4_i32_i8)
/* clang-format on */
