#include "call/call.h"

struct scalar read_scalar(enum type type, const void *scalar)
{
    const float *floats = scalar;
    const double *doubles = scalar;
    switch (type) {
    case TYPE_S: return (struct scalar){.re = floats[0]};
    case TYPE_D: return (struct scalar){.re = doubles[0]};
    case TYPE_C: return (struct scalar){.re = floats[0], .im = floats[1]};
    default: return (struct scalar){.re = doubles[0], .im = doubles[1]};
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
