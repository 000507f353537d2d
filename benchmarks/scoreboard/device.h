/* The one stream that every library works on, and memory that lasts until the end of a case. */
#pragma once

#include <cuda_runtime_api.h>

void check(cudaError_t error); /* throws */
cudaStream_t stream();

void *allocate(size_t bytes);
void *upload(const void *values, size_t bytes);
void *allocate_on_host(size_t bytes);
void free_memory_of_case();

void copy_on_device(void *to, const void *from, size_t bytes);
void download(void *to, const void *from, size_t bytes); /* waits for the stream */
