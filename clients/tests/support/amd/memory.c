/* Loads, stores and atomics, each checked against the bounds of its memory. */
#include <inttypes.h>
#include <string.h>

#include "amd/wave.h"
#include "backend/cpu/controls.h"

static char *in_device_memory(struct wave *wave, u64 address, int bytes)
{
    struct dispatch *dispatch = wave->dispatch;
    struct address_range *range = dispatch->ranges;
    while (range < dispatch->ranges + KNOWN_RANGES && !(address >= range->begin && address < range->end))
        range++;
    if (range == dispatch->ranges + KNOWN_RANGES) {
        range = &dispatch->ranges[1 + dispatch->ranges_found++ % (KNOWN_RANGES - 1)];
        cpu_find_memory(address, &range->begin, &range->end);
    }
    if (address >= range->end || address + (u64)bytes > range->end)
        fault(wave, "an access of %d bytes outside the device's allocations, at %#" PRIx64, bytes, address);
    return (char *)address; /* NOLINT(performance-no-int-to-ptr) */
}

static char *in_shared_memory(struct wave *wave, u32 address, int bytes)
{
    if ((size_t)address + (size_t)bytes > wave->shared_bytes)
        fault(wave, "an access outside shared memory, at %#" PRIx32, address);
    return wave->shared + address;
}

static char *in_scratch_memory(struct wave *wave, u64 lane, u32 address, int bytes)
{
    if ((size_t)address + (size_t)bytes > wave->scratch_bytes)
        fault(wave, "an access outside scratch memory, at %#" PRIx32, address);
    return wave->scratch + lane * wave->scratch_bytes + address;
}

static void transfer(struct wave *wave, const operand *data, u64 lane, char *memory, int bytes, bool stores)
{
    u32 *word = &wave->vectors[data->index][lane];
    if (bytes < 4) {
        u32 value = stores ? *word >> data->shift : 0;
        memcpy(stores ? memory : (char *)&value, stores ? (char *)&value : memory, (size_t)bytes);
        if (data->sign_extended) value = (u32)(int8_t)value & (data->keeps_rest ? 0xffff : ~0U);
        if (!stores)
            *word = (data->keeps_rest ? *word & 0xffff0000 >> data->shift : 0) | value << data->shift;
    }
    for (; bytes >= 4; bytes -= 4, memory += 4, word += MAX_LANES)
        memcpy(stores ? memory : (char *)word, stores ? (char *)word : memory, 4);
}

/* Loads and stores retire in order on CDNA. RDNA counts its stores apart. */
static void note_access(struct wave *wave, bool returns, bool of_device_memory)
{
    if (!read_mask(wave, EXEC) || (!returns && wave->dispatch->program->generation > 9)) return;
    wave->loads_in_flight = wave->loads_in_flight << 1 | (returns && of_device_memory);
    wave->dispatch->counts.loads += returns && of_device_memory;
}

INSTRUCTION(s_waitcnt)
{
    if (!(wave->loads_in_flight >> in->loads_left)) return;
    wave->dispatch->counts.waits++;
    wave->loads_in_flight = 0;
}

/* The address is 64 bits of vector registers, or a scalar `base` plus 32 bits. */
static char *flat_address(struct wave *wave, const struct instruction *in, const operand *address,
                          const operand *base, u64 lane)
{
    const u32 *words = &wave->vectors[address->index][lane];
    const u64 upper = base->kind == ABSENT ? (u64)words[MAX_LANES] << 32 : read_value(wave, base, AS_u64).u64;
    const u64 at = upper + words[0] + (u64)(i64)in->offsets[0];
    if (at >> 32 == SHARED_APERTURE) return in_shared_memory(wave, (u32)at, in->bytes);
    if (at >> 32 == SCRATCH_APERTURE) return in_scratch_memory(wave, lane, (u32)at, in->bytes);
    return in_device_memory(wave, at, in->bytes);
}

static void access_flat(struct wave *wave, const struct instruction *in, bool stores)
{
    FOR_EACH_ACTIVE_LANE(lane)
    {
        char *memory = flat_address(wave, in, &in->operands[!stores], &in->operands[2], lane);
        transfer(wave, &in->operands[stores], lane, memory, in->bytes, stores);
    }
    note_access(wave, !stores, true);
}

/* Buffers hold nothing but scratch memory. Their scalar offset counts the bytes of a whole wave. */
static void access_scratch(struct wave *wave, const struct instruction *in, bool stores, bool is_buffer)
{
    const operand *data = &in->operands[stores && !is_buffer], *address = &in->operands[!stores || is_buffer];
    const u32 base =
        read_value(wave, &in->operands[in->count - 1], AS_u32).u32 / (is_buffer ? wave->lanes : 1);
    FOR_EACH_ACTIVE_LANE(lane)
    {
        const u32 own = address->kind == ABSENT ? 0 : wave->vectors[address->index][lane];
        char *memory = in_scratch_memory(wave, lane, base + own + (u32)in->offsets[0], in->bytes);
        transfer(wave, data, lane, memory, in->bytes, stores);
    }
    note_access(wave, !stores, false);
}

/* With a `scale`, there are two accesses, whose offsets count that many elements. */
static void access_shared(struct wave *wave, const struct instruction *in, bool stores, int scale)
{
    operand second = in->operands[stores ? 2 : 0];
    if (!stores) second.index += in->bytes / 4;
    const u32 unit = scale ? (u32)(scale * in->bytes) : 1;
    FOR_EACH_ACTIVE_LANE(lane)
    {
        const u32 address = wave->vectors[in->operands[!stores].index][lane];
        for (int i = 0; i < (scale ? 2 : 1); i++)
            transfer(wave, i ? &second : &in->operands[stores], lane,
                     in_shared_memory(wave, address + unit * (u32)in->offsets[i], in->bytes), in->bytes,
                     stores);
    }
}

#define ACCESS(mnemonic, access, ...)  \
    INSTRUCTION(mnemonic)              \
    {                                  \
        access(wave, in, __VA_ARGS__); \
    }

/* On 64 bits. The form that returns the old value has one more operand, in front. */
#define ATOMIC(operation, result)                                                                        \
    INSTRUCTION(global_atomic_##operation)                                                               \
    {                                                                                                    \
        const bool returns = in->count == 4;                                                             \
        if (in->bytes != 8) fault(wave, "an atomic of %d bytes", in->bytes);                             \
        READ_ROW(values, u64, returns + 1);                                                              \
        union row olds;                                                                                  \
        FOR_EACH_ACTIVE_LANE(lane)                                                                       \
        {                                                                                                \
            u64 *at =                                                                                    \
                (u64 *)flat_address(wave, in, &in->operands[returns], &in->operands[returns + 2], lane); \
            const u64 old = olds.u64[lane] = *at, value = values[lane];                                  \
            *at = (result);                                                                              \
        }                                                                                                \
        if (returns) write_row(wave, &in->operands[0], AS_u64, &olds);                                   \
        note_access(wave, returns, true);                                                                \
    }

/* clang-format off */
ACCESS(global_load,   access_flat,    false)
ACCESS(global_store,  access_flat,    true)
ACCESS(scratch_load,  access_scratch, false, false)
ACCESS(scratch_store, access_scratch, true,  false)
ACCESS(buffer_load,   access_scratch, false, true)
ACCESS(buffer_store,  access_scratch, true,  true)
ACCESS(ds_read,       access_shared,  false, 0)
ACCESS(ds_read2,      access_shared,  false, 1)
ACCESS(ds_read2st64,  access_shared,  false, 64)
ACCESS(ds_write,      access_shared,  true,  0)
ACCESS(ds_write2,     access_shared,  true,  1)
ACCESS(ds_write2st64, access_shared,  true,  64)
ATOMIC(add,  old + value)
ATOMIC(or,   old | value)
ATOMIC(umax, old > value ? old : value)
ALIAS(global_atomic_max, global_atomic_umax)
ALIAS(flat_load,         global_load)
ALIAS(flat_store,        global_store)
/* clang-format on */

INSTRUCTION(ds_max)
{
    if (in->bytes != 8) fault(wave, "an atomic of %d bytes", in->bytes);
    READ_ROW(values, u64, 1);
    FOR_EACH_ACTIVE_LANE(lane)
    {
        u64 *at = (u64 *)in_shared_memory(
            wave, wave->vectors[in->operands[0].index][lane] + (u32)in->offsets[0], 8);
        if (values[lane] > *at) *at = values[lane];
    }
}

INSTRUCTION(s_load)
{
    const u64 address = read_value(wave, &in->operands[1], AS_u64).u64 + (u64)(i64)in->offsets[0] +
                        (u64)(i64)read_value(wave, &in->operands[2], AS_i32).i32;
    u32 *to = &wave->scalars[in->operands[0].index];
    *to = 0;
    memcpy(to, in_device_memory(wave, in->bytes < 4 ? address : address & ~(u64)3, in->bytes),
           (size_t)in->bytes);
}
