#include "operands.h"

#include <algorithm>
#include <random>

#include "case.h"
#include "device.h"

template <class SizeOf> static Sizes make_sizes(int batch, SizeOf size_of)
{
    const size_t bytes = batch * sizeof(int);
    int *sizes = static_cast<int *>(allocate_on_host(bytes));
    for (int i = 0; i < batch; i++)
        sizes[i] = size_of(i);
    return {batch, sizes, static_cast<int *>(upload(sizes, bytes))};
}

int Sizes::largest() const
{
    return *std::max_element(on_host, on_host + batch);
}

Sizes equal_sizes(int batch, int size)
{
    return make_sizes(batch, [&](int) { return size; });
}

Sizes smaller_of(Sizes first, Sizes second)
{
    return make_sizes(first.batch, [&](int i) { return std::min(first.on_host[i], second.on_host[i]); });
}

/* The stored times of MAGMA hold for these very sizes, so the seed and the order of draws must stay. */
static Sizes draw_sizes(const Case &test, bool of_m)
{
    constexpr int SEED = 1, LARGE_ONE_IN = 100, SHRINKAGE = 16;
    const int bound = of_m ? test.m : test.n;
    if (test.layout != VBATCHED) return equal_sizes(test.batch, bound);
    const bool skewed = test.last_word == "skewed";
    std::mt19937 random(SEED);
    return make_sizes(test.batch, [&](int i) {
        const auto for_m = random(), for_n = random();
        const bool small = skewed && i % LARGE_ONE_IN != 0;
        return 1 + (of_m ? for_m : for_n) % (small ? std::max(1, bound / SHRINKAGE) : bound);
    });
}

Sizes draw_m(const Case &test)
{
    return draw_sizes(test, true);
}

Sizes draw_n(const Case &test)
{
    return draw_sizes(test, false);
}

Operand::Operand(Type type, Sizes rows, Sizes columns) : type(type), rows(rows), columns(columns)
{
    const size_t batch = rows.batch;
    double total = 0;
    for (size_t i = 0; i < batch; i++)
        total += rows[i] * columns[i] * type.bytes;
    if (total > 0x1p53) check(cudaErrorMemoryAllocation); /* below that, the sum is exact */
    bytes = total;
    base = static_cast<char *>(allocate(bytes));

    pointers_on_host = static_cast<char **>(allocate_on_host((batch + 1) * sizeof(char *)));
    pointers_on_host[0] = base;
    for (size_t i = 0; i < batch; i++)
        pointers_on_host[i + 1] = pointers_on_host[i] + type.bytes * rows.on_host[i] * columns.on_host[i];
    pointers = static_cast<char **>(upload(pointers_on_host, batch * sizeof(char *)));
}

Operand Operand::clone() const
{
    const Operand copy(type, rows, columns);
    copy_on_device(copy.base, base, bytes);
    return copy;
}

Operand unset_operand(Type type, Sizes rows, Sizes columns)
{
    const Operand operand(type, rows, columns);
    check(cudaMemsetAsync(operand.base, 0xff, operand.bytes, stream()));
    return operand;
}
