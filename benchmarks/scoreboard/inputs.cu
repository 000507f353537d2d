#include "inputs.h"

#include "device.h"
#include "elements.h"

static __global__ void fill_with_noise(Operand operand, size_t first_of_sequence, double scale)
{
    constexpr double FILLS_LOW_BITS =
        1.0000001234567891; /* noise has 24 bits, which would hide a sum in floats */
    const Elements elements{operand.type, operand.base};
    for (size_t i = first_index(), count = parts_in(operand); i < count; i += index_step())
        elements.set_part(i, scale * noise(first_of_sequence + i) * FILLS_LOW_BITS);
}

/* The grid's x picks the problem, and its y shares out the entries when there are few problems. */
template <class Visit> static __global__ void visit_entries(Operand square, Visit visit)
{
    const int problem = blockIdx.x;
    const size_t order = square.rows.on_device[problem];
    for (size_t i = blockIdx.y * blockDim.x + threadIdx.x; i < order * order; i += gridDim.y * blockDim.x)
        visit(matrix_of(square, problem), problem, order, i % order, i / order);
}

template <class Visit> static void for_each_entry(const Operand &square, Visit visit)
{
    const int batch = square.rows.batch;
    visit_entries<<<dim3(batch, batch < BLOCKS ? BLOCKS / batch : 1), THREADS, 0, stream()>>>(square, visit);
    check(cudaGetLastError());
}

struct MakeDefinite {
    __device__ void operator()(Elements matrix, int, size_t order, size_t row, size_t column) const
    {
        const double2 entry = matrix[row + column * order];
        const double divisor = 2 * sqrt(double(order));
        matrix.set(row + column * order, row == column ? double2{2 + entry.x / 4, 0}
                                                       : double2{entry.x / divisor, entry.y / divisor});
    }
};

struct AddIdentity {
    __device__ void operator()(Elements matrix, int, size_t order, size_t row, size_t column) const
    {
        if (row == column) matrix.set(row + row * order, cuCadd(matrix[row + row * order], {1, 0}));
    }
};

struct CopyUnused {
    Operand from;
    bool upper;

    __device__ void operator()(Elements matrix, int problem, size_t order, size_t row, size_t column) const
    {
        if (is_unused(upper, row, column))
            matrix.set(row + column * order, matrix_of(from, problem)[row + column * order]);
    }
};

struct MirrorIntoUnused {
    bool upper, conjugate;

    __device__ void operator()(Elements matrix, int, size_t order, size_t row, size_t column) const
    {
        if (!is_unused(upper, row, column)) return;
        const double2 image = matrix[column + row * order];
        matrix.set(row + column * order, conjugate ? cuConj(image) : image);
    }
};

Operand random_operand(Type type, Sizes rows, Sizes columns, Seed seed, double scale)
{
    constexpr size_t SEQUENCE_LENGTH = size_t(1) << 40;
    const Operand operand(type, rows, columns);
    fill_with_noise<<<BLOCKS, THREADS, 0, stream()>>>(operand, seed * SEQUENCE_LENGTH, scale);
    check(cudaGetLastError());
    return operand;
}

Operand definite_operand(Type type, Sizes order, Seed seed)
{
    const Operand square = random_operand(type, order, order, seed);
    for_each_entry(square, MakeDefinite{});
    return square;
}

void add_identity(const Operand &square)
{
    for_each_entry(square, AddIdentity{});
}

void copy_unused_triangle(const Operand &to, const Operand &from, Option uplo)
{
    for_each_entry(to, CopyUnused{from, uplo == UPPER});
}

void mirror_into_unused_triangle(const Operand &square, Option uplo, bool conjugate)
{
    for_each_entry(square, MirrorIntoUnused{uplo == UPPER, conjugate});
}

/* Reading leaves no dirty lines for the timed call to write back. */
static __global__ void read_zeros(float4 *zeros, size_t count)
{
    float sum = 0;
    for (size_t i = first_index(); i < count; i += index_step())
        sum += zeros[i].x;
    if (sum != 0) zeros->x = sum; /* never, but the compiler must keep the reads */
}

void evict_inputs_from_cache()
{
    constexpr size_t BYTES = 192 << 20; /* about four times an H100's L2 cache */
    static void *zeros;
    if (!zeros) {
        check(cudaMalloc(&zeros, BYTES));
        check(cudaMemset(zeros, 0, BYTES));
    }
    read_zeros<<<BLOCKS, THREADS, 0, stream()>>>(static_cast<float4 *>(zeros), BYTES / sizeof(float4));
}
