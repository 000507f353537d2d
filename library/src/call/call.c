#include "call/call.h"

#include <string.h>

#include "kernels/abi/half.h"

/* The checks look at rotm's flag before they know that it is aligned. */
static float float_at(const void *host, int index)
{
    float value;
    memcpy(&value, (const char *)host + index * sizeof value, sizeof value);
    return value;
}

static double double_at(const void *host, int index)
{
    double value;
    memcpy(&value, (const char *)host + index * sizeof value, sizeof value);
    return value;
}

struct scalar read_scalar(enum type type, const void *scalar)
{
    switch (type) {
    case TYPE_S: return (struct scalar){.re = float_at(scalar, 0)};
    case TYPE_D: return (struct scalar){.re = double_at(scalar, 0)};
    case TYPE_C: return (struct scalar){.re = float_at(scalar, 0), .im = float_at(scalar, 1)};
    case TYPE_H: return (struct scalar){.re = float_of_half(((const shoal_half *)scalar)->data)};
    case TYPE_B: return (struct scalar){.re = float_of_bfloat16(((const shoal_bfloat16 *)scalar)->data)};
    case TYPE_INT32: return (struct scalar){.re = *(const int32_t *)scalar};
    default: return (struct scalar){.re = double_at(scalar, 0), .im = double_at(scalar, 1)};
    }
}

bool scalar_is(enum type type, const void *scalar, double value)
{
    if (!scalar) return false;
    const struct scalar read = read_scalar(type, scalar);
    return read.re == value && read.im == 0;
}

int32_t largest_entry(const int32_t *entries, int64_t count)
{
    int32_t most = 0;
    for (int64_t i = 0; i < count; i++)
        most = entries[i] > most ? entries[i] : most;
    return most;
}
