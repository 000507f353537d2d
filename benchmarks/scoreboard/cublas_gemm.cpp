#include "cublas_gemm.h"

#include <string.h>

#include "device.h"
#include "libraries.h"

static const void *repeated_on_host(const void *value, size_t bytes, int count)
{
    char *values = static_cast<char *>(allocate_on_host(count * bytes));
    for (int i = 0; i < count; i++)
        memcpy(values + i * bytes, value, bytes);
    return values;
}

Work cublas_gemm(Layout layout, Option trans_a, Option trans_b, const Operand &a, const Operand &b,
                 const Operand &c)
{
    const std::string gemm = c.type.name + std::string("gemm");
    const Sizes m = c.rows, n = c.columns, k = trans_a == NO_TRANSPOSE ? a.columns : a.rows;
    const int batch = m.batch;
    const void *one = ONE.as(c.type);
    if (layout != VBATCHED)
        return cublas(gemm + (layout == PLAIN ? "_v2" : "Batched"))
            .in(layout, trans_a, trans_b, m, n, k, one, a, a.rows, b, b.rows, one, c, m, batch);
    if (!cublas_has(gemm + "GroupedBatched")) return nullptr;

    /* Each problem is a group of its own, and all but the matrices is given in arrays on the host. */
    const auto for_each_group = [&](int value) { return repeated_on_host(&value, sizeof value, batch); };
    const void *ones = repeated_on_host(one, c.type.bytes, batch), *group_sizes = for_each_group(1);
    return cublas(gemm + "GroupedBatched")
        .in(layout, for_each_group(trans_a.nvidia), for_each_group(trans_b.nvidia), m.on_host, n.on_host,
            k.on_host, ones, a, a.rows.on_host, b, b.rows.on_host, ones, c, m.on_host, batch, group_sizes);
}
