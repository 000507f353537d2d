#include "device.h"

#include <stdexcept>
#include <string>
#include <vector>

static std::vector<void *> device_blocks, host_blocks;

void check(cudaError_t error)
{
    if (error != cudaSuccess) throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(error));
}

/* It is a blocking stream, so cudaMemcpy takes its turn with the work on it. */
cudaStream_t stream()
{
    static cudaStream_t only_stream;
    if (!only_stream) check(cudaStreamCreate(&only_stream));
    return only_stream;
}

void *allocate(size_t bytes)
{
    void *block;
    check(cudaMalloc(&block, bytes + sizeof(int))); /* MAGMA writes one slot past its arrays of sizes */
    device_blocks.push_back(block);
    return block;
}

void *upload(const void *values, size_t bytes)
{
    void *block = allocate(bytes);
    check(cudaMemcpy(block, values, bytes, cudaMemcpyHostToDevice));
    return block;
}

void *allocate_on_host(size_t bytes)
{
    return host_blocks.emplace_back(operator new(bytes));
}

void free_memory_of_case()
{
    for (void *block : device_blocks)
        check(cudaFree(block));
    for (void *block : host_blocks)
        operator delete(block);
    device_blocks.clear();
    host_blocks.clear();
}

void copy_on_device(void *to, const void *from, size_t bytes)
{
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream()));
}

void download(void *to, const void *from, size_t bytes)
{
    check(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost));
}
