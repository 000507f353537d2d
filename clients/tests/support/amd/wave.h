/* A wave's state, and how instructions reach their operands. */
#pragma once

#include <setjmp.h>

#include "amd/interpreter.h"
#include "amd/program.h"

typedef uint32_t u32;
typedef int32_t i32;
typedef float f32;
typedef uint64_t u64;
typedef int64_t i64;
typedef double f64;

enum { MAX_LANES = 64, KNOWN_RANGES = 16 };

struct address_range {
    uintptr_t begin, end;
};

/* What the waves of a launch share. */
struct dispatch {
    const struct program *program;
    struct address_range
        ranges[KNOWN_RANGES]; /* the arguments, then the allocations that were last reached */
    unsigned ranges_found;
    struct load_counts counts;
    jmp_buf on_fault;
};

struct wave {
    u32 vectors[VECTORS][MAX_LANES];
    u32 scalars[SCALARS];
    bool scc;
    int lanes, next_instruction;
    enum { ENDED, RUNNING, ASLEEP, AT_BARRIER } state;
    u64 loads_in_flight; /* a bit for each vector memory instruction, the latest lowest, set if it is a load
                          */
    char *shared, *scratch;
    size_t shared_bytes, scratch_bytes; /* the latter of one lane */
    struct dispatch *dispatch;
};

/* Ends the launch, with a message that names the instruction. */
_Noreturn void fault(struct wave *wave, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* A value for each lane. */
union row {
    u32 u32[MAX_LANES];
    i32 i32[MAX_LANES];
    f32 f32[MAX_LANES];
    u64 u64[MAX_LANES];
    i64 i64[MAX_LANES];
    f64 f64[MAX_LANES];
};

union value {
    u32 u32;
    i32 i32;
    f32 f32;
    u64 u64;
    i64 i64;
    f64 f64;
};

/* AS_##type says how an operand of that type is read and written. */
enum operand_type { AS_u32, AS_i32 = AS_u32, AS_f32 = AS_u32, AS_u64, AS_i64, AS_f64 };

union value read_value(const struct wave *wave, const operand *from, enum operand_type type);
void write_value(struct wave *wave, const operand *to, enum operand_type type, union value value);

/* The result is the register itself, or else `room`. A write reaches only the active lanes. */
const union row *read_row(const struct wave *wave, const operand *from, enum operand_type type,
                          union row *room);
void write_row(struct wave *wave, const operand *to, enum operand_type type, const union row *row);

/* A bit for each lane, in one scalar register or two. */
u64 read_mask(const struct wave *wave, int index);
void write_mask(struct wave *wave, int index, u64 mask);

static inline u32 reversed(u32 bits)
{
    u32 result = 0;
    for (int i = 0; i < 32; i++)
        result |= (bits >> i & 1) << (31 - i);
    return result;
}

#define FOR_EACH_ACTIVE_LANE(lane)                                                                 \
    for (u64 left = read_mask(wave, EXEC), (lane); left && ((lane) = __builtin_ctzll(left), true); \
         left &= left - 1)

/* Declares `name`, the values of the instruction's operand as that type. */
#define READ_ROW(name, type, number) \
    union row name##_room;           \
    const type *const name = read_row(wave, &in->operands[number], AS_##type, &name##_room)->type
