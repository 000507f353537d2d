#include "amd/wave.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/error.h"

void fault(struct wave *wave, const char *format, ...)
{
    const struct instruction *in = &wave->dispatch->program->instructions[wave->next_instruction - 1];
    char cause[128];
    va_list values;
    va_start(values, format);
    vsnprintf(cause, sizeof cause, format, values);
    va_end(values);
    fail(shoal_status_internal_error, "%s, in \"%s\" at %#llx", cause, in->text,
         (unsigned long long)in->address);
    longjmp(wave->dispatch->on_fault, 1);
}

u64 read_mask(const struct wave *wave, int index)
{
    return wave->scalars[index] | (wave->lanes == 64 ? (u64)wave->scalars[index + 1] << 32 : 0);
}

void write_mask(struct wave *wave, int index, u64 mask)
{
    write_value(wave, &(operand){.index = index}, wave->lanes == 64 ? AS_u64 : AS_u32,
                (union value){.u64 = mask});
}

static u64 with_sign_modifiers(const operand *from, u64 bits, u64 sign)
{
    return (from->absolute ? bits & ~sign : bits) ^ (from->negated ? sign : 0);
}

static u32 modified_word(const operand *from, u32 word)
{
    if (from->bits) {
        word = word >> from->shift << (32 - from->bits);
        word = from->sign_extended ? (u32)((i32)word >> (32 - from->bits)) : word >> (32 - from->bits);
    }
    return (u32)with_sign_modifiers(from, word, (u64)1 << 31);
}

union value read_value(const struct wave *wave, const operand *from, enum operand_type type)
{
    const bool in_register = from->kind == SCALAR_REGISTER;
    const u32 *words = &wave->scalars[in_register ? from->index : 0];
    if (type == AS_u32)
        return (union value){.u64 = modified_word(from, in_register ? *words : from->as_32_bits)};
    const u64 constant = type == AS_u64 ? from->as_u64 : type == AS_i64 ? from->as_i64 : from->as_f64;
    const u64 bits = in_register ? words[0] | (u64)words[1] << 32 : constant;
    return (union value){.u64 = with_sign_modifiers(from, bits, (u64)1 << 63)};
}

void write_value(struct wave *wave, const operand *to, enum operand_type type, union value value)
{
    if (to->index == NO_REGISTER) return;
    wave->scalars[to->index] = value.u32;
    if (type != AS_u32) wave->scalars[to->index + 1] = (u32)(value.u64 >> 32);
}

const union row *read_row(const struct wave *wave, const operand *from, enum operand_type type,
                          union row *room)
{
    const int lanes = wave->lanes;
    if (from->kind == ABSENT) return room;
    if (from->kind != VECTOR_REGISTER) {
        const union value value = read_value(wave, from, type);
        for (int lane = 0; type == AS_u32 && lane < lanes; lane++)
            room->u32[lane] = value.u32;
        for (int lane = 0; type != AS_u32 && lane < lanes; lane++)
            room->u64[lane] = value.u64;
        return room;
    }
    const operand copy = *from; /* which the stores below cannot change */
    const u32 *low = wave->vectors[copy.index], *high = low + MAX_LANES;
    if (type == AS_u32 && !copy.bits && !copy.negated && !copy.absolute) return (const union row *)low;
    for (int lane = 0; type == AS_u32 && lane < lanes; lane++)
        room->u32[lane] = modified_word(&copy, low[lane]);
    for (int lane = 0; type != AS_u32 && lane < lanes; lane++)
        room->u64[lane] = with_sign_modifiers(&copy, low[lane] | (u64)high[lane] << 32, (u64)1 << 63);
    return room;
}

/* All ones for each active lane. Selecting by it, in place of branching, lets the loops be vectorized. */
static void spread_exec(const struct wave *wave, u32 *active)
{
    for (int first = 0; first < wave->lanes; first += 32) {
        const u32 bits = wave->scalars[EXEC + first / 32];
        for (int lane = 0; lane < 32; lane++)
            active[first + lane] = -(bits >> lane & 1);
    }
}

static void merge_words(u32 *to, u32 value, u32 bits)
{
    *to = (*to & ~bits) | (value & bits);
}

void write_row(struct wave *wave, const operand *to, enum operand_type type, const union row *row)
{
    if (to->kind == SCALAR_REGISTER) { /* a scalar instruction that computes as a vector one does */
        write_value(wave, to, type, (union value){.u64 = type == AS_u32 ? row->u32[0] : row->u64[0]});
        return;
    }
    const int lanes = wave->lanes, shift = to->shift;
    const u32 part = to->bits ? ((1U << to->bits) - 1) << shift : ~0U, changed = to->keeps_rest ? part : ~0U;
    u32 active[MAX_LANES], *low = wave->vectors[to->index], *high = low + MAX_LANES;
    spread_exec(wave, active);
    for (int lane = 0; type == AS_u32 && lane < lanes; lane++)
        merge_words(&low[lane], row->u32[lane] << shift & part, active[lane] & changed);
    for (int lane = 0; type != AS_u32 && lane < lanes; lane++) {
        merge_words(&low[lane], (u32)row->u64[lane], active[lane]);
        merge_words(&high[lane], (u32)(row->u64[lane] >> 32), active[lane]);
    }
}
