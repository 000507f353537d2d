/* What the referee's kernels share. None of them is timed, so one kernel serves all types, in double
 * precision. */
#pragma once

#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "operands.h"

constexpr int THREADS = 256;
constexpr int BLOCKS = 2112; /* 16 for each multiprocessor of an H100 */

/* The threads along the grid's x share out a range, from first_index() in steps of index_step(). */
inline __device__ size_t first_index()
{
    return size_t(blockIdx.x) * blockDim.x + threadIdx.x;
}

inline __device__ size_t index_step()
{
    return size_t(gridDim.x) * blockDim.x;
}

/* Uniform in [-1, 1), from a hash of the index. */
inline __device__ double noise(size_t index)
{
    size_t bits = (index + 1) * 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 31)) * 0xBF58476D1CE4E5B9;
    return (bits >> 40) * 0x1p-23 - 1;
}

/* An array of any type. A complex element counts as two parts. */
struct Elements {
    Type type;
    void *base;

    __device__ double part(size_t i) const
    {
        switch (type.precision) {
        case Precision::F16: return __half2float(static_cast<__half *>(base)[i]);
        case Precision::BF16: return __bfloat162float(static_cast<__nv_bfloat16 *>(base)[i]);
        case Precision::F32: return static_cast<float *>(base)[i];
        case Precision::F64: return static_cast<double *>(base)[i];
        default: return static_cast<int *>(base)[i];
        }
    }

    __device__ void set_part(size_t i, double value) const
    {
        switch (type.precision) {
        case Precision::F16: static_cast<__half *>(base)[i] = __float2half(value); break;
        case Precision::BF16: static_cast<__nv_bfloat16 *>(base)[i] = __float2bfloat16(value); break;
        case Precision::F32: static_cast<float *>(base)[i] = value; break;
        case Precision::F64: static_cast<double *>(base)[i] = value; break;
        default: static_cast<int *>(base)[i] = value;
        }
    }

    __device__ double2 operator[](size_t i) const
    {
        return {part(i * type.parts), type.parts == 2 ? part(2 * i + 1) : 0};
    }

    __device__ void set(size_t i, double2 value) const
    {
        set_part(i * type.parts, value.x);
        if (type.parts == 2) set_part(2 * i + 1, value.y);
    }
};

inline __device__ Elements matrix_of(const Operand &operand, int problem)
{
    return {operand.type, operand.pointers[problem]};
}

inline __device__ size_t parts_in(const Operand &operand)
{
    return operand.bytes / operand.type.bytes * operand.type.parts;
}

inline __device__ bool is_unused(bool upper, size_t row, size_t column)
{
    return upper ? row > column : row < column;
}
